//! `fmt.Sprintf`: reads the verbs of a format, and complains in the output as Go does.

use tfvalues_source::{Text, TextBuilder};

use super::Spec;
use super::value::Printer;
use crate::{Result, Value};

/// Go takes a larger width or precision for a mistake.
const MAX_WIDTH: usize = 1_000_000;

struct Scanner<'a> {
    rest: &'a str,
    arguments: &'a [Value],
    next: usize,
    /// Some verb has named its argument, so unused ones are not reported.
    reordered: bool,
    bad_index: bool,
}

pub fn printf(format: &Text, arguments: &[Value]) -> Result<Text> {
    let mut out = TextBuilder::new();
    let mut printer = Printer::new(&mut out);
    let mut scanner =
        Scanner { rest: format.as_str(), arguments, next: 0, reordered: false, bad_index: false };
    loop {
        let start = format.len() - scanner.rest.len();
        let (literal, verb) =
            scanner.rest.split_once('%').map_or((scanner.rest, None), |(a, b)| (a, Some(b)));
        printer.out.push_slice(format, start..start + literal.len());
        let Some(verb) = verb else { break };
        scanner.rest = verb;
        scanner.verb(&mut printer)?;
    }
    if !scanner.reordered && scanner.next < arguments.len() && !format.has_holes() {
        extra(&mut printer, &arguments[scanner.next..])?;
    }
    Ok(out.finish())
}

fn extra(printer: &mut Printer<'_>, unused: &[Value]) -> Result<()> {
    for (position, argument) in unused.iter().enumerate() {
        printer.plain(if position == 0 { "%!(EXTRA " } else { ", " });
        if !argument.is_nil() {
            printer.argument(argument, Spec::of('T'))?;
            printer.plain("=");
        }
        printer.argument(argument, Spec::of('v'))?;
    }
    printer.plain(")");
    Ok(())
}

impl Scanner<'_> {
    fn eat(&mut self, prefix: char) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn verb(&mut self, printer: &mut Printer<'_>) -> Result<()> {
        self.bad_index = false;
        let mut spec = self.flags();
        let indexed = self.width(&mut spec, printer);
        if !self.precision(&mut spec, indexed, printer) {
            self.index();
        }
        let mut characters = self.rest.chars();
        let Some(verb) = characters.next() else {
            printer.plain("%!(NOVERB)");
            return Ok(());
        };
        self.rest = characters.as_str();
        spec.verb = verb;
        if verb == 'v' {
            (spec.go_syntax, spec.field_names) =
                (std::mem::take(&mut spec.sharp), std::mem::take(&mut spec.plus));
        }
        match self.arguments.get(self.next) {
            _ if verb == '%' => printer.plain("%"),
            _ if self.bad_index => printer.plain(&format!("%!{verb}(BADINDEX)")),
            None => printer.plain(&format!("%!{verb}(MISSING)")),
            Some(argument) => {
                self.next += 1;
                printer.argument(argument, spec)?;
            }
        }
        Ok(())
    }

    fn flags(&mut self) -> Spec {
        let rest = self.rest.trim_start_matches(['#', '0', '+', '-', ' ']);
        let flags = &self.rest.as_bytes()[..self.rest.len() - rest.len()];
        self.rest = rest;
        let [sharp, zero, plus, minus, space] = b"#0+- ".map(|flag| flags.contains(&flag));
        Spec { sharp, zero, plus, minus, space, ..Spec::default() }
    }

    /// Says whether an argument index is the last thing that was read.
    fn width(&mut self, spec: &mut Spec, printer: &mut Printer<'_>) -> bool {
        let indexed = self.index();
        if !self.eat('*') {
            spec.width = self.number();
            self.bad_index |= indexed && spec.width.is_some();
            return indexed;
        }
        match self.star() {
            Some(width) => {
                (spec.width, spec.minus) = (Some(width.unsigned_abs() as usize), spec.minus || width < 0)
            }
            None => printer.plain("%!(BADWIDTH)"),
        }
        false
    }

    /// Likewise.
    fn precision(&mut self, spec: &mut Spec, indexed: bool, printer: &mut Printer<'_>) -> bool {
        if self.rest.len() < 2 || !self.eat('.') {
            return indexed;
        }
        self.bad_index |= indexed;
        let indexed = self.index();
        if !self.eat('*') {
            spec.precision = Some(self.number().unwrap_or(0));
            return indexed;
        }
        spec.precision = self.star().and_then(|precision| precision.try_into().ok());
        if spec.precision.is_none() {
            printer.plain("%!(BADPREC)");
        }
        false
    }

    fn star(&mut self) -> Option<i64> {
        let argument = self.arguments.get(self.next)?;
        self.next += 1;
        argument.as_int().filter(|int| int.unsigned_abs() <= MAX_WIDTH as u64)
    }

    fn number(&mut self) -> Option<usize> {
        let (digits, rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        // Go checks the number before each further digit, and gives up on the whole format.
        let number = digits.parse().ok().filter(|number| number / 10 <= MAX_WIDTH);
        self.rest = if number.is_none() && !digits.is_empty() { "" } else { rest };
        number
    }

    /// Reads `[n]`, and says whether it was well formed.
    fn index(&mut self) -> bool {
        if !self.eat('[') {
            return false;
        }
        self.reordered = true;
        let (inside, rest) = self.rest.split_once(']').unwrap_or(("", self.rest));
        self.rest = rest;
        let index = inside.parse::<usize>().ok().filter(|_| !inside.starts_with('+'));
        match index.filter(|index| (1..=self.arguments.len()).contains(index)) {
            Some(index) => self.next = index - 1,
            None => self.bad_index = true,
        }
        index.is_some()
    }
}
