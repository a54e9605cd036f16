//! Works out what a text was meant to be, guided by the declared type, and proves that it converts.
//!
//! `layers` removes what is wrapped around a value, `loose` translates other notations into HCL, and
//! `mend` corrects HCL that parses. They call one another, since a string may hold another value.

mod calls;
mod cause;
mod layers;
mod loose;
mod mend;
mod shape;
mod silent;
mod spelling;

use std::cell::Cell;

pub(crate) use cause::{Cause, Doubt};
pub(crate) use layers::{is_block_yaml, unquoted};
pub(crate) use mend::{Slip, SlipKind};
pub(crate) use shape::{as_spelt, fits, fits_whole};
pub(crate) use spelling::closest;
use tfvalues_data::yaml;
use tfvalues_expr::{Type, Value};
use tfvalues_hcl::{Expr, parse_expression};
use tfvalues_source::{Edit, FileId, Safety, Span, Text, apply_edits};

use crate::assignment::Syntax;

const MAX_LAYERS: usize = 10;
/// All attempts at one value may read this much text between them.
const MAX_REPAIR_BYTES: usize = 1 << 20;

/// A value as it was probably meant.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    /// Its HCL, which keeps as much of the user's layout as it can.
    pub hcl: String,
    /// Not yet converted.
    pub value: Value,
    /// Outermost first.
    pub causes: Vec<Cause>,
}

type Outcome = Result<Reading, Doubt>;

impl Reading {
    pub fn of(value: Value, cause: Cause) -> Reading {
        Reading { hcl: value.to_hcl_line().as_str().to_owned(), value, causes: vec![cause] }
    }

    pub fn safety(&self) -> Safety {
        self.causes.iter().map(|cause| cause.safety()).max().unwrap_or(Safety::Safe)
    }

    fn after(mut self, causes: &[Cause]) -> Reading {
        self.causes.splice(0..0, causes.iter().copied());
        self
    }
}

pub(crate) struct Repairer<'a> {
    /// The variable's name.
    name: &'a str,
    layers: Cell<usize>,
    budget: Cell<usize>,
}

/// Parses text that is in no file, with spans that are offsets into it.
pub(crate) fn parse_scratch(hcl: &str) -> Option<Expr> {
    // A heredoc's closing word counts only before a line break.
    let line = format!("{hcl}\n");
    let parsed = parse_expression(&Text::written(line.as_str(), Span::new(FileId::NONE, 0..line.len())));
    parsed.diagnostics.is_empty().then_some(parsed.value)
}

impl<'a> Repairer<'a> {
    pub fn new(name: &'a str) -> Repairer<'a> {
        Repairer { name, layers: Cell::new(0), budget: Cell::new(MAX_REPAIR_BYTES) }
    }

    /// The one plausible reading of `text` that converts to `ty`.
    pub fn read(&self, text: &str, ty: &Type) -> Outcome {
        if self.layers.get() >= MAX_LAYERS {
            return Err(Doubt::Unreadable);
        }
        self.spend(text.len())?;
        self.layers.update(|layers| layers + 1);
        let outcome = self.try_readings(text, ty);
        self.layers.update(|layers| layers - 1);
        outcome
    }

    fn spend(&self, bytes: usize) -> Result<(), Doubt> {
        self.budget.set(self.budget.get().checked_sub(bytes).ok_or(Doubt::Unreadable)?);
        Ok(())
    }

    fn try_readings(&self, text: &str, ty: &Type) -> Outcome {
        let trimmed = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        if trimmed.is_empty() {
            return Err(Doubt::Empty);
        }
        if trimmed != text {
            let pad = |mut reading: Reading| {
                reading.causes.extend(reading.causes.is_empty().then_some(Cause::Padding));
                reading
            };
            return self.try_readings(trimmed, ty).map(pad);
        }
        let peeled = || {
            let (inner, cause) = layers::peel(text, ty, self.name).ok_or(Doubt::Unreadable)?;
            Ok(self.read(&inner, ty)?.after(&[cause]))
        };
        let translated = || {
            let (hcl, causes) = loose::translate(text, ty)?;
            Ok(self.as_hcl(&hcl, ty)?.after(&causes))
        };
        let attempts: [&dyn Fn() -> Outcome; 4] =
            [&|| self.as_yaml(text, ty), &|| self.as_hcl(text, ty), &peeled, &translated];
        for attempt in attempts {
            match attempt() {
                Err(Doubt::Unreadable) => {}
                decided => return decided,
            }
        }
        Err(Doubt::Unreadable)
    }

    fn as_hcl(&self, hcl: &str, ty: &Type) -> Outcome {
        let expr = parse_scratch(hcl).ok_or(Doubt::Unreadable)?;
        let survey = self.survey(&expr, ty, Syntax::Native);
        let value = survey.value?;
        if survey.slips.iter().any(|slip| matches!(slip.kind, SlipKind::RepeatedKey { .. })) {
            return Err(Doubt::Unreadable);
        }
        let mended = || survey.slips.iter().filter_map(|slip| Some((slip.span, slip.meant.as_ref()?)));
        let edits: Vec<_> = mended().map(|(span, meant)| Edit::replace(span, meant.hcl.as_str())).collect();
        let causes: Vec<_> = mended().flat_map(|(_, meant)| meant.causes.clone()).collect();
        if survey.slips.iter().any(Slip::is_misplaced) {
            return Ok(Reading::of(value, Cause::Shape).after(&causes));
        }
        Ok(Reading { hcl: apply_edits(hcl, &edits).ok_or(Doubt::Unreadable)?, value, causes })
    }

    fn as_yaml(&self, text: &str, ty: &Type) -> Outcome {
        if ty.is_primitive() || !layers::is_block_yaml(text) {
            return Err(Doubt::Unreadable);
        }
        let document = yaml::decode(&text.into(), yaml::Dialect::Terraform).map_err(|_| Doubt::Unreadable)?;
        let value = shape::as_spelt(&Value::from_node(&document.root), ty);
        Ok(self.as_hcl(value.to_hcl(0).as_str(), ty)?.after(&[Cause::Yaml]))
    }
}
