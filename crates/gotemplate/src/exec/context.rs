//! What functions may know of the execution around them.

use tfvalues_source::{Mark, Span, Unknown};

use crate::limits::{MAX_BYTES_MADE, refusal};
use crate::{Result, Value};

/// More guesses or guessed errors than this in one file tell the reader nothing new.
pub(super) const MAX_REPORTED: usize = 100;

/// What random numbers, the clock, keys and `lookup` give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// What `helm template` gives: real randomness, time and keys, and a `lookup` that finds nothing.
    Real,
    /// Quick stand-ins that are the same in every run, marked as guesses.
    StandIn,
}

/// A choice that was made without knowing.
#[derive(Clone, Debug)]
pub struct Guess {
    /// The condition or call that chose.
    pub span: Span,
    /// The value that it chose by.
    pub mark: Mark,
    /// Why that is unknown, or `None` if it was itself a guess.
    pub unknown: Option<Unknown>,
}

pub struct Context {
    pub mode: Mode,
    /// Whether the code being run is reached only through a guess.
    pub guessing: bool,
    /// The function call being made.
    pub call: Span,
    /// The name that the function was called by.
    pub function: &'static str,
    pub(super) guesses: Vec<Guess>,
    /// Counts every guess, also those that are not reported.
    pub(super) guess_count: usize,
    bytes_made: usize,
}

impl Context {
    pub(super) fn new(mode: Mode) -> Context {
        Context {
            mode,
            guessing: false,
            call: Span::NONE,
            function: "",
            guesses: Vec::new(),
            guess_count: 0,
            bytes_made: 0,
        }
    }

    /// Records that the choice at `span` was made by a value that is not certain.
    pub fn guess(&mut self, span: Span, by: &Value) {
        self.guess_count += 1;
        if self.guesses.len() < MAX_REPORTED && !self.guesses.iter().any(|guess| guess.span == span) {
            self.guesses.push(Guess { span, mark: by.whole_mark(), unknown: by.own_unknown() });
        }
    }

    /// Counts work towards the limit.
    #[inline]
    pub fn charge(&mut self, bytes: usize) -> Result<()> {
        self.bytes_made = self.bytes_made.saturating_add(bytes);
        if self.bytes_made > MAX_BYTES_MADE {
            return Err(refusal(format_args!(
                "the templates work through more than {} MiB",
                MAX_BYTES_MADE >> 20
            )));
        }
        Ok(())
    }
}
