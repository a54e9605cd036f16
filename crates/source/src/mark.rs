//! What every value knows about itself.

use crate::{Origin, Span, Step};

#[derive(Clone, Debug, Default)]
pub struct Mark {
    pub origin: Origin,
    /// Never printed without `--show-sensitive`.
    pub secret: bool,
    /// It rests on a guess, such as a branch on an unknown, so it can prove no error.
    pub guess: bool,
}

impl Mark {
    pub const NONE: Mark = Mark { origin: Origin::NONE, secret: false, guess: false };

    #[inline]
    pub fn at(span: Span) -> Mark {
        Mark { origin: Origin::at(span), secret: false, guess: false }
    }

    #[inline]
    pub fn span(&self) -> Span {
        self.origin.span
    }

    /// This mark, one hop further.
    pub fn through(&self, step: Step) -> Mark {
        Mark { origin: self.origin.through(step), secret: self.secret, guess: self.guess }
    }

    /// The mark of a member taken out of a container. Containers pass on their hops and flags only
    /// then, so that naming a large object costs no walk over it.
    pub fn within(&self, container: &Mark) -> Mark {
        Mark {
            origin: self.origin.within(&container.origin),
            secret: self.secret || container.secret,
            guess: self.guess || container.guess,
        }
    }

    /// Whether [`Mark::within`] has any hop or flag to take from this mark.
    #[inline]
    pub fn passes_on(&self) -> bool {
        self.secret || self.guess || self.origin.has_steps()
    }

    /// The mark of a result computed from several inputs: all their flags, and the origin best to blame.
    pub fn merged<'a>(inputs: impl IntoIterator<Item = &'a Mark>) -> Mark {
        let (mut best, mut secret, mut guess) = (None::<&Origin>, false, false);
        for input in inputs {
            secret |= input.secret;
            guess |= input.guess;
            if best.is_none_or(|origin| input.span().blame_rank() < origin.span.blame_rank()) {
                best = Some(&input.origin);
            }
        }
        Mark { origin: best.cloned().unwrap_or_default(), secret, guess }
    }

    /// Whether the two differ in nothing but their spans.
    #[inline]
    pub(crate) fn is_like(&self, other: &Mark) -> bool {
        self.secret == other.secret && self.guess == other.guess && self.origin.has_trail_of(&other.origin)
    }
}
