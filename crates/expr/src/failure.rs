//! An error on its way out of the evaluator.

use tfvalues_source::{Diagnostic, Severity, Span, Text};

use crate::near_miss::NearMiss;
use crate::rules::{EVALUATION_LIMIT, INVALID_EXPRESSION};
use crate::{NumberError, Value};

pub(crate) type Outcome<T> = Result<T, Failure>;

#[derive(Debug)]
pub(crate) struct Failure {
    pub diagnostic: Box<Diagnostic>,
    /// Neither `try` nor an untaken arm hides it.
    pub fatal: bool,
    pub near_miss: Option<Box<NearMiss>>,
}

impl Failure {
    pub fn invalid(span: Span, message: impl Into<Text>) -> Failure {
        Diagnostic::new(&INVALID_EXPRESSION, message).at(span, "").into()
    }

    /// Terraform has no such limit, so a fallback in its place would be a wrong answer.
    pub fn limit(span: Span, message: impl Into<Text>) -> Failure {
        Failure { fatal: true, ..Diagnostic::new(&EVALUATION_LIMIT, message).at(span, "").into() }
    }

    /// The parser's objection to a text that a function reads. Short of an error, it is one of our limits.
    pub fn of_syntax(diagnostic: Diagnostic) -> Failure {
        Failure { fatal: diagnostic.severity < Severity::Error, ..diagnostic.into() }
    }

    pub fn of_arithmetic(error: NumberError, span: Span) -> Failure {
        match error {
            NumberError::OutOfRange => Failure::limit(span, error.to_string()),
            _ => Failure::invalid(span, error.to_string()),
        }
    }

    pub fn amended(mut self, amend: impl FnOnce(Diagnostic) -> Diagnostic) -> Failure {
        *self.diagnostic = amend(*self.diagnostic);
        self
    }

    /// Points to where the offending value was written.
    pub fn about(self, value: &Value) -> Failure {
        let (written, here) = (value.mark.origin.blame(), self.diagnostic.label.span);
        let failure = self.guessed_if(value.summary().guess);
        if here.contains(written) {
            return failure;
        }
        failure.amended(|diagnostic| diagnostic.related(written, "the value comes from here"))
    }

    /// Masks its prose, which may name parts of something secret that is no longer traced.
    pub fn concealed_if(mut self, secret: bool) -> Failure {
        let Diagnostic { message, label, related, notes, help, .. } = &mut *self.diagnostic;
        let labels = related.iter_mut().chain([label]).map(|label| &mut label.message);
        for text in labels.chain(notes).chain(help).chain([message]).filter(|text| secret && !text.is_empty())
        {
            *text = text.with_secret(true);
        }
        self
    }

    /// What rests on a guess proves no error.
    pub fn guessed_if(self, guess: bool) -> Failure {
        if guess && !self.fatal {
            self.amended(|diagnostic| diagnostic.at_most(Severity::Note))
        } else {
            self
        }
    }

    pub fn is_guess(&self) -> bool {
        self.diagnostic.severity == Severity::Note
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Failure {
        Box::new(diagnostic).into()
    }
}

impl From<Box<Diagnostic>> for Failure {
    fn from(diagnostic: Box<Diagnostic>) -> Failure {
        Failure { diagnostic, fatal: false, near_miss: None }
    }
}

/// Lets a fatal failure through, and hands any other to the caller to weigh.
pub(crate) fn caught<T>(outcome: Outcome<T>) -> Outcome<Outcome<T>> {
    match outcome {
        Err(failure) if failure.fatal => Err(failure),
        other => Ok(other),
    }
}
