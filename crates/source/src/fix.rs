//! Edits that a finding proposes.

use crate::{Span, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// It cannot change what was meant. `--fix` applies it.
    Safe,
    /// It rests on our reading of what was meant. It needs `--unsafe-fixes` too.
    Unsafe,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub replacement: Text,
}

impl Edit {
    pub fn replace(span: Span, replacement: impl Into<Text>) -> Edit {
        Edit { span, replacement: replacement.into() }
    }

    pub fn delete(span: Span) -> Edit {
        Edit::replace(span, "")
    }

    pub fn insert_before(span: Span, text: impl Into<Text>) -> Edit {
        Edit::replace(Span { end: span.start, ..span }, text)
    }

    pub fn insert_after(span: Span, text: impl Into<Text>) -> Edit {
        Edit::replace(Span { start: span.end, ..span }, text)
    }
}

#[derive(Clone, Debug)]
pub struct Fix {
    /// What it does, as an order: "move it to `values`".
    pub title: Text,
    pub safety: Safety,
    pub edits: Vec<Edit>,
    /// A digest of the values that its release must get afterwards, where they can be told in advance.
    pub expected: Option<u64>,
}

impl Fix {
    pub fn new(safety: Safety, title: impl Into<Text>, edits: impl IntoIterator<Item = Edit>) -> Fix {
        Fix { title: title.into(), safety, edits: edits.into_iter().collect(), expected: None }
    }
}

/// Splices one file's edits into its text, or gives `None` if they overlap or do not fit it.
pub fn apply_edits<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> Option<String> {
    let mut edits: Vec<&Edit> = edits.into_iter().collect();
    edits.sort_by_key(|edit| edit.span);
    let (mut edited, mut done) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        edited.push_str(text.get(done..edit.span.start as usize)?);
        edited.push_str(edit.replacement.known()?);
        done = edit.span.end as usize;
    }
    edited.push_str(text.get(done..)?);
    Some(edited)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::FileId;

    #[test]
    fn edits_apply_in_any_order_but_never_overlap() {
        let edit = |range, text| Edit::replace(Span::new(FileId::NONE, range), text);
        assert_eq!(apply_edits("a = 1", &[edit(4..5, "2"), edit(0..1, "bb")]).unwrap(), "bb = 2");
        assert_eq!(apply_edits("a = 1", &[edit(0..3, ""), edit(2..5, "")]), None);
    }
}
