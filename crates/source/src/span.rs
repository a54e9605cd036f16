//! Byte ranges in source files.

use std::ops::Range;

/// Whose text a file is, in the order in which we prefer to blame it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FileKind {
    /// The user's own file. The only kind that a fix may edit.
    Config,
    /// Text that is no file: a `-var` argument, a `TF_VAR_` variable, an `eval` expression.
    Argument,
    /// Part of a module that Terraform downloaded.
    Installed,
    /// Part of a chart.
    Chart,
}

/// A file in [`Sources`](crate::Sources). It carries its kind, so blame needs no look-up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);

impl FileId {
    pub const NONE: FileId = FileId(0);
    const KINDS: [FileKind; 4] = [FileKind::Config, FileKind::Argument, FileKind::Installed, FileKind::Chart];

    pub(crate) fn new(index: usize, kind: FileKind) -> FileId {
        FileId((index as u32 + 1) << 2 | kind as u32)
    }

    pub(crate) fn index(self) -> Option<usize> {
        (self.0 as usize >> 2).checked_sub(1)
    }

    pub fn kind(self) -> Option<FileKind> {
        self.index().map(|_| Self::KINDS[self.0 as usize & 3])
    }
}

/// A byte range in a file. The default is [`Span::NONE`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The place of something that was written nowhere.
    pub const NONE: Span = Span { file: FileId::NONE, start: 0, end: 0 };

    #[inline]
    pub fn new(file: FileId, range: Range<usize>) -> Span {
        Span { file, start: range.start as u32, end: range.end as u32 }
    }

    #[inline]
    pub fn is_none(self) -> bool {
        self.file == FileId::NONE
    }

    pub fn or(self, fallback: Span) -> Span {
        if self.is_none() { fallback } else { self }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The part of this span at `range`, counted from its start.
    #[inline]
    pub fn part(self, range: Range<usize>) -> Span {
        let at = |offset: usize| self.start.saturating_add(offset as u32).min(self.end);
        Span { file: self.file, start: at(range.start), end: at(range.end) }
    }

    /// The smallest span that covers both. Across files it is `self`.
    pub fn to(self, other: Span) -> Span {
        if self.file != other.file {
            return self.or(other);
        }
        Span { file: self.file, start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn contains(self, inner: Span) -> bool {
        !self.is_none() && self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }

    /// Whether the Terraform side wrote this, as opposed to a chart or nobody.
    #[inline]
    pub fn is_supplied(self) -> bool {
        self.blame_rank() < FileKind::Chart as u8
    }

    /// Lower is a better place to blame.
    #[inline]
    pub fn blame_rank(self) -> u8 {
        self.file.kind().map_or(u8::MAX, |kind| kind as u8)
    }
}
