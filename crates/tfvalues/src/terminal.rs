//! Writes to the terminal, where users' text must stay text.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use crate::error::Error;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

/// Whether a terminal would obey the character, or reorder the line for it, instead of showing it.
fn is_active(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The character itself, or one that shows where an active one was.
pub fn inert_char(c: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        _ if !is_active(c) => c,
        '\0'..' ' => char::from_u32(CONTROL_PICTURES + u32::from(c)).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ => char::REPLACEMENT_CHARACTER,
    }
}

/// Users' text with no escape sequence left in it. Newlines and tabs stay.
pub fn inert(text: &str) -> Cow<'_, str> {
    if text.contains(is_active) {
        text.replace("\r\n", "\n").chars().map(inert_char).collect()
    } else {
        text.into()
    }
}

/// Users' text, inert and on one line.
pub fn inert_line(text: &str) -> String {
    inert(text).replace('\n', "\\n")
}

/// The text, made inert, in a style. Printing drops the style where colour is not wanted.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", inert(&text.to_string()))
}

/// Prints text for people. Users' text in it must have been through [`inert`] or [`paint`].
pub fn print(text: &str) -> Result<(), Error> {
    write_all(anstream::stdout().lock(), text.as_bytes())
}

/// Prints for programs: exactly these bytes.
pub fn print_exact(bytes: impl AsRef<[u8]>) -> Result<(), Error> {
    write_all(io::stdout().lock(), bytes.as_ref())
}

pub fn print_json(document: &impl Serialize) -> Result<(), Error> {
    let json = serde_json::to_string_pretty(document).map_err(|error| Error::Output(error.into()))?;
    print_exact(json + "\n")
}

/// As [`print`], to standard error. If that fails, there is nowhere left to say so.
pub fn eprint(text: &str) {
    _ = write_all(anstream::stderr().lock(), text.as_bytes());
}

pub fn print_warning(message: &str) {
    eprint(&format!("{}: {}\n", paint(YELLOW.bold(), "warning"), inert(message)));
}

pub fn print_error(message: &str) {
    eprint(&format!("{}: {}\n", paint(RED.bold(), "error"), inert(message)));
}

/// A reader that has seen enough, such as `head`, is no failure, and changes no exit status.
fn write_all(mut stream: impl Write, bytes: &[u8]) -> Result<(), Error> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::Output(error)),
        _ => Ok(()),
    }
}

/// "1 error", "2 errors".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_shown_and_not_obeyed() {
        assert_eq!(inert("é\u{1b}[2J\r\u{9b}\u{202e}\tx\r\n"), "é␛[2J␍\u{fffd}\u{fffd}\tx\n");
    }
}
