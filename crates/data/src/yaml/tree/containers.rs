//! Reads the members of lists and maps.

use foldhash::HashSet;
use libyaml_safer::{EventData, ScalarStyle};
use tfvalues_source::{Segment, Text, Unknown};

use super::{Keep, Parent, Reader};
use crate::document::add_causes;
use crate::yaml::events::Event;
use crate::yaml::{Dialect, resolve};
use crate::{DecodeError, Map, Node, Value};

impl Reader<'_> {
    /// Takes the fragments that belong to the container which `end` closes.
    fn close(&mut self, end: &Event) -> Option<Unknown> {
        let (column, is_shared) = match self.parents.as_slice() {
            [.., Parent { closing: Some(_), .. }] => {
                self.content_end = end.range.end;
                (0, false)
            }
            [.., outer, own] => (own.column, own.column == outer.column),
            _ => (0, false),
        };
        // A list need not be indented below its key, so what follows it may be the map's as well.
        let shared = self.fragments.front().filter(|next| is_shared && next.column == column).cloned();
        let (unknown, _) = self.take_fragments(end.range.start, column)?;
        if let Some(shared) = shared {
            self.fragments.push_front(shared);
        }
        Some(unknown)
    }

    pub(super) fn list(&mut self, column: usize, keep: Keep<'_>) -> Result<Value, DecodeError> {
        let keep = keep.below();
        let (mut items, mut spliced) = (Vec::new(), None);
        loop {
            let event = self.events.next()?;
            if event.data == EventData::SequenceEnd {
                add_causes(&mut spliced, self.close(&event));
                return Ok(spliced.map_or(Value::List(items), Value::Unknown));
            }
            if self.fragments.front().is_some_and(|next| next.column <= column) {
                add_causes(
                    &mut spliced,
                    self.take_fragments(event.range.start, 0).map(|(unknown, _)| unknown),
                );
            }
            let known_duplicates = self.duplicates.count();
            let item = self.value(event, keep)?;
            self.duplicates.nest(known_duplicates, || Segment::Index(items.len()));
            if keep != Keep::Nothing {
                items.push(item);
            }
        }
    }

    pub(super) fn map(&mut self, keep: Keep<'_>) -> Result<Value, DecodeError> {
        let (mut map, mut merged_keys) = (Map::new(), HashSet::default());
        loop {
            let event = self.events.next()?;
            if event.data == EventData::MappingEnd {
                add_causes(&mut map.open, self.close(&event));
                return Ok(Value::Map(map));
            }
            if let Some((unknown, _)) = self.take_fragments(event.range.start, 0) {
                add_causes(&mut map.open, Some(unknown));
            }
            if self.is_merge_key(&event) {
                self.merge(&mut map, &mut merged_keys)?;
            } else if let Some((key, node)) = self.entry(event, keep)? {
                if key.has_holes() {
                    add_causes(&mut map.open, key.unknown());
                    continue;
                }
                let overrides_merged = !merged_keys.is_empty() && merged_keys.remove(&key);
                if let Some(replaced) = map.insert(key.clone(), node).filter(|_| !overrides_merged) {
                    self.duplicates.add(replaced, key);
                }
            }
        }
    }

    /// The entry that starts with `event`, if it is to be kept.
    fn entry(&mut self, event: Event, keep: Keep<'_>) -> Result<Option<(Text, Node)>, DecodeError> {
        let start = event.range.start;
        let key = match (self.dialect, &event.data) {
            (Dialect::Terraform, EventData::Alias { .. }) => Node::default(),
            (Dialect::Terraform, _) => self.unanchored(event, keep.below())?,
            _ => self.node(event, keep.below())?,
        };
        let key = match key.value {
            Value::Bool(_) if keep == Keep::Nothing => None,
            _ => Some(resolve::as_key(key, self.dialect).map_err(|message| self.error(start, message))?),
        };
        let key = key.filter(|key| match keep {
            Keep::Keys(keys) => keys.contains(&key.as_str()) || key.has_holes(),
            _ => keep == Keep::All,
        });
        let (event, known_duplicates) = (self.events.next()?, self.duplicates.count());
        let node = self.value(event, if key.is_some() { Keep::All } else { Keep::Nothing })?;
        let Some(key) = key else { return Ok(None) };
        self.duplicates.nest(known_duplicates, || Segment::Key(key.as_str().into()));
        Ok(Some((key, node)))
    }

    fn is_merge_key(&self, event: &Event) -> bool {
        let EventData::Scalar { value, style, tag, .. } = &event.data else { return false };
        let is_bare = *style == ScalarStyle::Plain || self.dialect == Dialect::Terraform;
        value == "<<" && tag.as_ref().map_or(is_bare, |tag| tag.ends_with(":merge"))
    }

    /// Applies `<<` where it stands, so that it overrides the keys before it, as go-yaml v2 does.
    fn merge(&mut self, map: &mut Map, merged_keys: &mut HashSet<Text>) -> Result<(), DecodeError> {
        let event = self.events.next()?;
        let start = event.range.start;
        let may_be_list =
            self.dialect != Dialect::Terraform && !matches!(event.data, EventData::Alias { .. });
        let sources = match self.value(event, Keep::All)? {
            Node { value: Value::List(items), .. } if may_be_list => items,
            single => vec![single],
        };
        for source in sources.into_iter().rev() {
            add_causes(&mut map.open, source.own_unknown());
            match source.value {
                Value::Map(source) => source.entries.into_iter().for_each(|(key, node)| {
                    merged_keys.insert(key.clone());
                    map.insert(key, node);
                }),
                Value::Unknown(_) => {}
                _ => return Err(self.error(start, "map merge requires map or sequence of maps as the value")),
            }
        }
        Ok(())
    }
}
