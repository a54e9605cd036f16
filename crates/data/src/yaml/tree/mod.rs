//! Builds traced trees from the parser's events.

mod containers;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;

use foldhash::HashMap;
use libyaml_safer::{EventData, MappingStyle, ScalarStyle, SequenceStyle};
use tfvalues_source::{Mark, Text, Unknown, text};

use super::events::{self, Event, Events};
use super::fragments::{self, Fragment};
use super::scalar::Scalar;
use super::{Dialect, resolve};
use crate::document::{Duplicates, add_causes, container_mark};
use crate::{DecodeError, Document, MAX_DEPTH, Node, Value};

/// How many nodes anchors and aliases may copy in all. A long string counts as several.
const MAX_COPIED_NODES: usize = 400_000;
const BYTES_PER_NODE: usize = 100;
/// Each repair costs another parse.
const MAX_REPAIRS: usize = 100;

/// Runs `job` on a reader of `text`, again if libyaml trips over something that go-yaml accepts.
pub(super) fn read<T>(
    text: &Text,
    dialect: Dialect,
    job: impl Fn(&mut Reader<'_>) -> Result<T, DecodeError>,
) -> Result<T, DecodeError> {
    let fragments = fragments::find(text);
    let mut input = Cow::Borrowed(text.as_str());
    let comments = fragments.iter().map(|fragment| (fragment.range.start, '#'));
    comments.chain(events::inner_boms(text.as_str())).for_each(|swap| swap_character(&mut input, swap));
    let mut repairs = 0;
    loop {
        let error = match job(&mut Reader::new(text, &input, dialect, fragments.clone())) {
            Ok(result) => return Ok(result),
            Err(error) => error,
        };
        match events::repair(&input, &error) {
            None => return Err(error),
            Some(_) if repairs == MAX_REPAIRS => {
                let message = format!("more than {MAX_REPAIRS} stray `\\'` or `:` are not supported");
                return Err(DecodeError::limit(text, error.offset, message));
            }
            Some(swap) => swap_character(&mut input, swap),
        }
        repairs += 1;
    }
}

/// Swaps a character for another of the same length, so that every offset still holds.
fn swap_character(input: &mut Cow<'_, str>, (offset, replacement): (usize, char)) {
    let range = offset..offset + replacement.len_utf8();
    if input.get(range.clone()).is_some() {
        input.to_mut().replace_range(range, replacement.encode_utf8(&mut [0; 4]));
    }
}

/// How much of a node the caller needs. The rest is only checked.
#[derive(Clone, Copy, PartialEq)]
enum Keep<'k> {
    All,
    Keys(&'k [&'k str]),
    Nothing,
}

impl Keep<'_> {
    /// How much is needed of a key or a list's item.
    fn below(self) -> Self {
        if self == Keep::Nothing { self } else { Keep::All }
    }
}

struct Parent {
    column: usize,
    /// For a list or map in brackets, the one that ends it.
    closing: Option<char>,
}

struct Anchor {
    node: Node,
    size: usize,
    height: usize,
}

pub(super) struct Reader<'a> {
    text: &'a Text,
    input: &'a str,
    dialect: Dialect,
    events: Events<'a>,
    /// Those that no node has taken yet.
    fragments: VecDeque<Fragment>,
    /// `None` while the anchored node is being read.
    anchors: HashMap<String, Option<Anchor>>,
    copied: usize,
    duplicates: Duplicates,
    /// The lists and maps around the node being read.
    parents: Vec<Parent>,
    /// Where the last scalar, alias or bracket ended.
    content_end: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a Text, input: &'a str, dialect: Dialect, fragments: VecDeque<Fragment>) -> Reader<'a> {
        Reader {
            text,
            input,
            dialect,
            events: Events::new(text, input),
            fragments,
            anchors: HashMap::default(),
            copied: 0,
            duplicates: Duplicates::default(),
            parents: Vec::new(),
            content_end: 0,
        }
    }

    /// The next document, with only the top-level `keys` if any are given.
    pub fn document(&mut self, keys: Option<&[&str]>) -> Result<Option<Document>, DecodeError> {
        let root = match self.root_event()? {
            Some(event) => {
                let root = self.value(event, keys.map_or(Keep::All, Keep::Keys))?;
                self.events.next()?;
                root
            }
            None => match self.take_fragments(usize::MAX, 0) {
                Some((unknown, mark)) => Node::new(Value::Unknown(unknown), mark),
                None => return Ok(None),
            },
        };
        Ok(Some(Document { root, duplicates: std::mem::take(&mut self.duplicates.0), next_document: None }))
    }

    fn root_event(&mut self) -> Result<Option<Event>, DecodeError> {
        loop {
            let event = self.events.next()?;
            match event.data {
                EventData::StreamEnd => return Ok(None),
                EventData::DocumentStart { version_directive: Some(version), .. } if version.minor != 1 => {
                    return Err(self.error(event.range.start, "found incompatible YAML document"));
                }
                EventData::StreamStart { .. }
                | EventData::DocumentStart { .. }
                | EventData::DocumentEnd { .. } => {}
                _ => return Ok(Some(event)),
            }
        }
    }

    /// Where the first thing after the documents read so far starts.
    pub fn unread(&mut self) -> Option<Mark> {
        let start = loop {
            match self.root_event() {
                Ok(None) => return None,
                Ok(Some(event))
                    if event.range.is_empty() && matches!(event.data, EventData::Scalar { .. }) => {}
                Ok(Some(event)) => break event.range.start,
                Err(error) => break error.offset,
            }
        };
        let line = self.input.get(start..)?.lines().next()?;
        Some(container_mark(self.text, start..start + line.len()))
    }

    pub fn expect_end(&mut self) -> Result<(), DecodeError> {
        match self.root_event()? {
            Some(event) => Err(self.error(event.range.start, "unexpected extra content after value")),
            None => Ok(()),
        }
    }

    pub fn error_here(&self, message: &str) -> DecodeError {
        self.error(self.events.position, message)
    }

    fn error(&self, offset: usize, message: impl Into<Text>) -> DecodeError {
        DecodeError::new(self.text, offset, message)
    }

    /// Takes the fragments that start before `offset`, as long as they are indented by `column`.
    fn take_fragments(&mut self, offset: usize, column: usize) -> Option<(Unknown, Mark)> {
        let mut taken: Option<(Unknown, Mark)> = None;
        while let Some(next) =
            self.fragments.pop_front_if(|next| next.range.start < offset && next.column >= column)
        {
            let hole = self.text.slice(next.range);
            let unknown = hole.unknown()?;
            taken = Some(match taken {
                Some((earlier, mark)) => (earlier.and(&unknown), mark),
                None => (unknown, hole.mark()),
            });
        }
        taken
    }

    /// The fragment that stands in place of the value left out at `offset`.
    fn fragment_for_empty(&mut self, offset: usize) -> Option<(Unknown, Mark)> {
        let next = self.fragments.front()?.range.clone();
        if !fragments::is_blank(self.input.get(offset..next.start)?) {
            return None;
        }
        // One that is not indented below the parent may also add to that, so it is left for it.
        let hole = self.text.slice(next.clone());
        self.take_fragments(next.end, self.parents.last().map_or(0, |parent| parent.column + 1));
        Some((hole.unknown()?, hole.mark()))
    }

    /// A member of a list or map, or a document's root.
    fn value(&mut self, event: Event, keep: Keep<'_>) -> Result<Node, DecodeError> {
        let Range { start, end } = event.range;
        let is_left_out = start == end && matches!(event.data, EventData::Scalar { .. });
        let mut spliced = self.take_fragments(start, 0);
        if is_left_out && spliced.is_none() {
            spliced = self.fragment_for_empty(end);
        }
        let mut node = self.node(event, keep)?;
        match (spliced, &mut node.value) {
            (Some((unknown, _)), Value::Map(map)) => add_causes(&mut map.open, Some(unknown)),
            (Some((unknown, mark)), _) => node = Node::new(Value::Unknown(unknown), mark),
            (None, _) => {}
        }
        resolve::as_value(node, self.dialect).map_err(|message| self.error(start, message))
    }

    fn node(&mut self, mut event: Event, keep: Keep<'_>) -> Result<Node, DecodeError> {
        let start = event.range.start;
        let anchor = match &mut event.data {
            EventData::Scalar { anchor: name @ Some(_), .. } => {
                event.range.start = after_properties(self.input, &event.range);
                name.take()
            }
            EventData::SequenceStart { anchor, .. } | EventData::MappingStart { anchor, .. } => anchor.take(),
            _ => None,
        };
        let Some(name) = anchor else { return self.unanchored(event, keep) };
        self.anchors.insert(name.clone(), None);
        let node = self.unanchored(event, Keep::All)?;
        let (size, height) = measure(&node);
        self.count_copy(size, start)?;
        self.anchors.insert(name, Some(Anchor { node: node.clone(), size, height }));
        Ok(node)
    }

    fn unanchored(&mut self, event: Event, keep: Keep<'_>) -> Result<Node, DecodeError> {
        let (tag, kind, closing) = match &event.data {
            EventData::Alias { anchor } => return self.alias(anchor, event.range.clone()),
            EventData::Scalar { tag, value, style, .. } => {
                let start = if tag.is_some() {
                    after_properties(self.input, &event.range)
                } else {
                    event.range.start
                };
                return self.scalar(
                    &Scalar { value, style: *style, range: start..event.range.end },
                    tag.as_deref(),
                    keep,
                );
            }
            EventData::SequenceStart { tag, style, .. } => {
                (tag, "seq", (*style == SequenceStyle::Flow).then_some(']'))
            }
            EventData::MappingStart { tag, style, .. } => {
                (tag, "map", (*style == MappingStyle::Flow).then_some('}'))
            }
            _ => return Err(self.error(event.range.start, "did not find expected node content")),
        };
        let start = event.range.start;
        if self.dialect == Dialect::Terraform {
            resolve::terraform_tag(tag.as_deref(), &[kind]).map_err(|message| self.error(start, message))?;
        }
        if self.parents.len() == MAX_DEPTH {
            return Err(DecodeError::too_deep(self.text, start));
        }
        self.parents.push(Parent { column: event.column, closing });
        let value = if kind == "seq" { self.list(event.column, keep)? } else { self.map(keep)? };
        self.parents.pop();
        let mark = if keep == Keep::Nothing {
            Mark::NONE
        } else {
            container_mark(self.text, start..self.content_end)
        };
        Ok(Node::new(value, mark))
    }

    fn scalar(
        &mut self,
        scalar: &Scalar<'_>,
        tag: Option<&str>,
        keep: Keep<'_>,
    ) -> Result<Node, DecodeError> {
        if let Some(offset) = scalar.escaped_slash(self.input) {
            return Err(self.error(offset, "found unknown escape character"));
        }
        if let Some(closing) = self.parents.last().and_then(|parent| parent.closing)
            && let Some(offset) = scalar.bare_question_mark(self.input)
        {
            return Err(self.error(offset, format!("did not find expected ',' or '{closing}'")));
        }
        self.content_end = scalar.range.end;
        // One inside quotes or a block scalar is just a hole in the string.
        self.take_fragments(scalar.range.end, 0);
        // Terraform reads an empty block scalar as null.
        let is_plain = scalar.style == ScalarStyle::Plain
            || (scalar.is_block() && scalar.value.is_empty() && self.dialect == Dialect::Terraform);
        if keep == Keep::Nothing && tag.is_none() {
            // Any valid key will do in place of a string.
            let value = is_plain.then(|| resolve::plain(scalar.value, self.dialect)).flatten();
            return Ok(Node::new(value.unwrap_or(Value::Bool(true)), Mark::NONE));
        }
        resolve::scalar(scalar.trace(self.text, self.input), is_plain, tag, self.dialect)
            .map_err(|message| self.error(scalar.range.start, message))
    }

    fn alias(&mut self, name: &str, range: Range<usize>) -> Result<Node, DecodeError> {
        self.content_end = range.end;
        let written = || self.text.slice(range.start + 1..range.end);
        let (node, size) = match self.anchors.get(name) {
            None => return Err(self.error(range.start, text!["unknown anchor '", written(), "' referenced"])),
            Some(None) => {
                return Err(self.error(range.start, text!["anchor '", written(), "' value contains itself"]));
            }
            Some(Some(anchor)) if self.parents.len() + anchor.height > MAX_DEPTH => {
                return Err(DecodeError::too_deep(self.text, range.start));
            }
            Some(Some(anchor)) => (anchor.node.clone(), anchor.size),
        };
        self.count_copy(size, range.start).map(|()| node)
    }

    fn count_copy(&mut self, size: usize, offset: usize) -> Result<(), DecodeError> {
        self.copied += size;
        if self.copied > MAX_COPIED_NODES {
            return Err(DecodeError::limit(self.text, offset, "document contains excessive aliasing"));
        }
        Ok(())
    }
}

/// Where a scalar starts, after its anchor and tag.
fn after_properties(input: &str, range: &Range<usize>) -> usize {
    let end = range.end.min(input.len());
    let mut rest = input.get(range.start..end).unwrap_or_default();
    while rest.starts_with(['&', '!', '#']) {
        let in_comment = rest.starts_with('#');
        rest =
            rest.trim_start_matches(|c: char| c != '\n' && (in_comment || !c.is_whitespace())).trim_start();
    }
    end - rest.len()
}

/// The size and the height of a tree.
fn measure(node: &Node) -> (usize, usize) {
    let add =
        |(size, height): (usize, usize), (more, below): (usize, usize)| (size + more, height.max(below + 1));
    match &node.value {
        Value::String(text) => (1 + text.len() / BYTES_PER_NODE, 0),
        Value::List(items) => items.iter().map(measure).fold((1, 1), add),
        Value::Map(map) => {
            let keys: usize = map.entries.keys().map(|key| key.len() / BYTES_PER_NODE).sum();
            map.entries.values().map(measure).fold((1 + keys, 1), add)
        }
        _ => (1, 0),
    }
}
