//! What a container knows of everything below it, so that no operation has to walk a value to ask.

use tfvalues_source::{Mark, Origin, Text};

use crate::value::Entries;
use crate::{Kind, Type, Value};

/// What one value costs in memory, in bytes, apart from its text.
pub(crate) const VALUE_WEIGHT: usize = 64;

/// Terraform's own marks. They cover whole values, where [`Mark::secret`] covers only what must be masked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Taint {
    pub sensitive: bool,
    pub ephemeral: bool,
}

impl Taint {
    pub fn or(self, other: Taint) -> Taint {
        Taint { sensitive: self.sensitive || other.sensitive, ephemeral: self.ephemeral || other.ephemeral }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Summary {
    pub unknown: bool,
    /// Something in it is unknown down to its type.
    pub untyped: bool,
    pub secret: bool,
    pub guess: bool,
    pub taint: Taint,
    pub depth: usize,
    /// Its size in bytes if nothing in it were shared.
    pub weight: usize,
}

impl Summary {
    pub fn of_items(items: &[Value]) -> Summary {
        items.iter().fold(Summary::default(), Summary::holding)
    }

    pub fn of_entries(entries: &Entries, open: bool) -> Summary {
        let mut summary = Summary { unknown: open, untyped: open, ..Summary::default() };
        for (key, value) in entries {
            summary = summary.holding(value);
            summary.secret |= key.has_secret();
            summary.weight = summary.weight.saturating_add(key.len());
        }
        summary
    }

    fn holding(self, member: &Value) -> Summary {
        let member = member.summary();
        Summary {
            unknown: self.unknown || member.unknown,
            untyped: self.untyped || member.untyped,
            secret: self.secret || member.secret,
            guess: self.guess || member.guess,
            taint: self.taint.or(member.taint),
            depth: self.depth.max(member.depth + 1),
            weight: self.weight.saturating_add(member.weight),
        }
    }
}

/// Each range of a text costs about as much as a value.
pub(crate) fn text_weight(text: &Text) -> usize {
    text.len() + VALUE_WEIGHT * text.pieces().count()
}

impl Value {
    pub(crate) fn summary(&self) -> Summary {
        let none = Summary::default();
        let below = match &self.kind {
            Kind::Sequence(sequence) => sequence.summary,
            Kind::Mapping(mapping) => mapping.summary,
            Kind::String(text) => Summary { unknown: text.has_holes(), weight: text_weight(text), ..none },
            Kind::Unknown(_, ty) => Summary { unknown: true, untyped: ty.contains(Type::is_any), ..none },
            _ => none,
        };
        Summary {
            secret: below.secret || self.mark.secret,
            guess: below.guess || self.mark.guess,
            taint: below.taint.or(self.own_taint()),
            weight: below.weight.saturating_add(VALUE_WEIGHT),
            ..below
        }
    }

    /// The marks that Terraform has on this very value, leaving its members aside.
    pub(crate) fn own_taint(&self) -> Taint {
        Taint { sensitive: self.taint.sensitive || self.mark.secret, ..self.taint }
    }

    /// This result of an operation on `input`, with the flags of that but not its origin.
    pub(crate) fn resting_on(self, input: &Value) -> Value {
        self.flagged(&input.mark).tainted(input.own_taint())
    }

    pub(crate) fn flagged(self, flags: &Mark) -> Value {
        if flags.secret || flags.guess {
            self.inheriting(&Mark { origin: Origin::NONE, ..*flags })
        } else {
            self
        }
    }

    pub(crate) fn guessed_if(self, guess: bool) -> Value {
        self.flagged(&Mark { guess, ..Mark::NONE })
    }

    /// Its mark with the flags of everything in it: the mark of a result computed from all of it.
    pub fn whole_mark(&self) -> Mark {
        let Summary { secret, guess, .. } = self.summary();
        Mark { origin: self.mark.origin.clone(), secret, guess }
    }
}
