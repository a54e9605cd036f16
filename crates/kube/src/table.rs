//! The built-in kinds and their types, read on first use from `data/types.txt`.

use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use foldhash::HashMap;

use crate::{Availability, Target};

static TABLE: LazyLock<Table> = LazyLock::new(|| Table::parse(include_str!("../data/types.txt")));

pub(crate) const OBJECT_META: Type = Type::Struct("meta.v1.ObjectMeta");

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Type {
    Any,
    String,
    Boolean,
    Int32,
    Int64,
    Number,
    Bytes,
    Time,
    Quantity,
    IntOrString,
    /// These two hold the spelling of their members' type.
    List(&'static str),
    Map(&'static str),
    Struct(&'static str),
}

/// The versions that have a kind or a field.
pub(crate) struct Minors(pub RangeInclusive<u32>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    Namespace,
    Cluster,
}

pub(crate) struct Kind {
    pub api_version: &'static str,
    pub name: &'static str,
    pub scope: Scope,
    pub definition: Type,
    pub minors: Minors,
}

pub(crate) struct Member {
    pub name: &'static str,
    spelling: &'static str,
    pub minors: Minors,
    values: &'static str,
}

#[derive(Default)]
struct Table {
    kinds: Vec<Kind>,
    /// Each struct's members stand together, sorted by name.
    members: Vec<Member>,
    structs: HashMap<&'static str, Range<usize>>,
}

pub(crate) fn kinds() -> &'static [Kind] {
    &TABLE.kinds
}

impl Table {
    fn parse(text: &'static str) -> Table {
        let mut table = Table::default();
        let mut sections = text.split("\ntype ");
        let head = sections.next().unwrap_or_default();
        table.kinds.extend(head.lines().filter_map(|line| Kind::parse(line.strip_prefix("kind ")?)));
        for mut lines in sections.map(str::lines) {
            let (name, start) = (lines.next().unwrap_or_default(), table.members.len());
            table.members.extend(lines.filter_map(Member::parse));
            table.structs.insert(name, start..table.members.len());
        }
        table
    }
}

impl Kind {
    fn parse(line: &'static str) -> Option<Kind> {
        let mut words = line.split(' ');
        Some(Kind {
            api_version: words.next()?,
            name: words.next()?,
            scope: if words.next()? == "namespaced" { Scope::Namespace } else { Scope::Cluster },
            definition: Type::Struct(words.next()?),
            minors: Minors::parse(words.next()),
        })
    }
}

impl Member {
    fn parse(line: &'static str) -> Option<Member> {
        let (line, values) = line.split_once('=').unwrap_or((line, ""));
        let mut words = line.split_ascii_whitespace();
        Some(Member {
            name: words.next()?,
            spelling: words.next()?,
            minors: Minors::parse(words.next()),
            values,
        })
    }

    pub fn definition(&self) -> Type {
        Type::named(self.spelling)
    }

    /// The values that OpenAPI lists for it. The server does not always insist on them.
    pub fn values(&self) -> Vec<&'static str> {
        self.values.split_terminator('|').collect()
    }
}

impl Minors {
    fn parse(range: Option<&str>) -> Minors {
        let bounds = range.and_then(|range| range.split_once('-'));
        let minors = bounds.and_then(|(first, last)| Some(first.parse().ok()?..=last.parse().ok()?));
        Minors(minors.unwrap_or(Target::OLDEST..=Target::NEWEST))
    }

    pub fn availability(&self, target: Target) -> Availability {
        Availability::over(target.known_minors(), |minor| self.0.contains(&minor))
    }
}

impl Type {
    pub fn named(spelling: &'static str) -> Type {
        match (spelling, spelling.split_at_checked(2)) {
            (_, Some(("[]", item))) => Type::List(item),
            (_, Some(("{}", member))) => Type::Map(member),
            ("any", _) => Type::Any,
            ("string", _) => Type::String,
            ("boolean", _) => Type::Boolean,
            ("int32", _) => Type::Int32,
            ("int64", _) => Type::Int64,
            ("number", _) => Type::Number,
            ("bytes", _) => Type::Bytes,
            ("time", _) => Type::Time,
            ("quantity", _) => Type::Quantity,
            ("int-or-string", _) => Type::IntOrString,
            _ => Type::Struct(spelling),
        }
    }

    /// A struct's name as the API reference has it: `Affinity`.
    pub fn title(self) -> Option<&'static str> {
        if let Type::Struct(name) = self { name.rsplit('.').next() } else { None }
    }

    pub fn members(self) -> &'static [Member] {
        let Type::Struct(name) = self else { return &[] };
        TABLE.structs.get(name).and_then(|range| TABLE.members.get(range.clone())).unwrap_or_default()
    }

    pub fn member(self, name: &str) -> Option<&'static Member> {
        let members = self.members();
        members.get(members.binary_search_by_key(&name, |member| member.name).ok()?)
    }
}
