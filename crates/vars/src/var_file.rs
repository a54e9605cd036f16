//! Reads one variables file as Terraform does.

use std::io;
use std::path::Path;
use std::sync::Arc;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use tfvalues_hcl::{Attribute, Body, ExprKind, JsonMember, Parsed, parse_body, parse_json, parse_json_body};
use tfvalues_source::{Diagnostic, FileKind, Severity, SourceFile, Span, Text};

use crate::assignment::{Assignment, Syntax};
use crate::broken_file::BrokenFile;
use crate::gather::Root;
use crate::rules::{INVALID_VAR_FILE, MISREAD_INPUT};

pub const MAX_VAR_FILE_BYTES: usize = 16 << 20;

#[derive(Default)]
pub(crate) struct VarFile {
    pub assignments: Vec<Assignment>,
    pub warnings: Vec<Diagnostic>,
    /// The errors that Terraform prints for it.
    pub faults: Vec<Diagnostic>,
    /// The variables that it may have been meant to set, despite the faults. `None` if any.
    pub lost: Option<Vec<String>>,
}

pub(crate) fn parse(text: &Text, syntax: Syntax) -> Parsed<Body> {
    if syntax == Syntax::Native {
        return parse_body(text);
    }
    let mut parsed = parse_json_body(text, &|_, _| JsonMember::Literal);
    if text.as_str().trim_start().starts_with('[')
        && matches!(parse_json(text).value.kind, ExprKind::Tuple(_))
    {
        let fault = Diagnostic::new(&INVALID_VAR_FILE, "expected a JSON object with a key for each variable");
        parsed.diagnostics = vec![fault.at(parsed.value.span.part(0..1), "this starts an array")];
    }
    parsed
}

pub(crate) fn read(root: Root<'_>, path: &Path) -> VarFile {
    let bytes = match root.world.read(path, MAX_VAR_FILE_BYTES) {
        Ok(bytes) => bytes,
        Err(error) => return unreadable(path, &error),
    };
    let syntax = Syntax::of_file(path);
    let register = |text: &str| root.sources.add(path, FileKind::Config, text);
    if bytes.starts_with(b"\0GITCRYPT\0") {
        return encrypted(register("").span());
    }
    if let Some(text) = as_utf16(&bytes) {
        return BrokenFile::new(root, register(&text), syntax).utf16();
    }
    let file = register(&String::from_utf8_lossy(&bytes));
    let parsed = parse(&Text::of_file(&file), syntax);
    let mut warnings = Vec::new();
    if let Some(at) = first_invalid_byte(&bytes, &parsed) {
        let broken = BrokenFile::new(root, file.clone(), syntax);
        let mut read = broken.legacy_encoding(at, &WINDOWS_1252.decode(&bytes).0);
        if syntax == Syntax::Native {
            return read;
        }
        // Terraform reads JSON all the same, with U+FFFD for each such byte.
        let misread = |fault| Diagnostic { rule: &MISREAD_INPUT, ..fault }.at_most(Severity::Warning);
        warnings.extend(read.faults.pop().map(misread));
    }
    if parsed.diagnostics.is_empty() && parsed.value.blocks.is_empty() {
        return VarFile {
            assignments: assignments(&parsed.value, &file, syntax),
            warnings,
            ..VarFile::default()
        };
    }
    let is_read = parsed.diagnostics.is_empty() && parsed.value.blocks_of("variable").next().is_none();
    let assignments = if is_read { assignments(&parsed.value, &file, syntax) } else { Vec::new() };
    VarFile { assignments, warnings, ..BrokenFile::new(root, file, syntax).unparsed(parsed) }
}

fn unreadable(path: &Path, error: &io::Error) -> VarFile {
    let path = path.display();
    let fault = Diagnostic::new(
        &INVALID_VAR_FILE,
        match error.kind() {
            io::ErrorKind::NotFound => format!("the variables file {path} does not exist"),
            io::ErrorKind::FileTooLarge => {
                format!("{path} is larger than the limit of {} MiB", MAX_VAR_FILE_BYTES >> 20)
            }
            _ => format!("cannot read the variables file {path}: {error}"),
        },
    );
    // The limit is ours: Terraform reads the file.
    let cap = if error.kind() == io::ErrorKind::FileTooLarge { Severity::Warning } else { Severity::Error };
    VarFile { faults: vec![fault.at_most(cap)], ..VarFile::default() }
}

fn encrypted(file: Span) -> VarFile {
    let fault = Diagnostic::new(&INVALID_VAR_FILE, "this file is encrypted, so Terraform cannot read it")
        .at(file, "")
        .help("run `git-crypt unlock`");
    VarFile { faults: vec![fault], ..VarFile::default() }
}

/// The text of a UTF-16 file, with its byte order mark if it has one.
fn as_utf16(bytes: &[u8]) -> Option<String> {
    let encoding = match bytes {
        [0xff, 0xfe, ..] | [1..=127, 0, ..] => UTF_16LE,
        [0xfe, 0xff, ..] | [0, 1..=127, ..] => UTF_16BE,
        _ => return None,
    };
    Some(encoding.decode_without_bom_handling(bytes).0.into_owned())
}

/// The offset in the text of the first byte that is not UTF-8. In a comment, Terraform takes any byte.
fn first_invalid_byte(bytes: &[u8], parsed: &Parsed<Body>) -> Option<usize> {
    let mut replaced =
        bytes.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()).scan(0, |start, chunk| {
            let at = *start + chunk.valid().len();
            *start = at + char::REPLACEMENT_CHARACTER.len_utf8();
            Some(at)
        });
    replaced.find(|at| !parsed.is_in_comment(*at))
}

fn assignments(body: &Body, file: &Arc<SourceFile>, syntax: Syntax) -> Vec<Assignment> {
    let assignment =
        |written: &Attribute| Assignment::in_file(written.name.clone(), written.value.clone(), file, syntax);
    body.attributes.iter().map(assignment).collect()
}
