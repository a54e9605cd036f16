//! What to say about a variables file that Terraform does not read, and how to rewrite it.

use std::sync::Arc;

use tfvalues_data::json;
use tfvalues_expr::{Attribute as TypeAttribute, Type, Value, evaluate_constant};
use tfvalues_hcl::{Block, Body, ExprKind, Name, Parsed, SYNTAX_ERROR, is_identifier};
use tfvalues_source::{Diagnostic, Edit, Fix, Safety, Severity, SourceFile, Span, Text, apply_edits};
use tfvalues_terraform::Variable;

use crate::advice::{corrected_line, declared_type, explained, rewriting, suggesting};
use crate::assignment::Syntax;
use crate::gather::Root;
use crate::names::meant_variable;
use crate::repair::{Cause, Reading, Repairer, parse_scratch};
use crate::rules::INVALID_VAR_FILE;
use crate::var_file::{self, VarFile};

pub(crate) struct BrokenFile<'a> {
    root: Root<'a>,
    file: Arc<SourceFile>,
    syntax: Syntax,
}

impl<'a> BrokenFile<'a> {
    pub fn new(root: Root<'a>, file: Arc<SourceFile>, syntax: Syntax) -> BrokenFile<'a> {
        BrokenFile { root, file, syntax }
    }

    pub fn utf16(&self) -> VarFile {
        let fault = Diagnostic::new(&INVALID_VAR_FILE, "this file is UTF-16, and Terraform reads only UTF-8")
            .at(self.file.span().part(0..0), "")
            .help("save it as UTF-8; in Windows PowerShell 5.1, `>` writes UTF-16");
        // Any edit is saved as UTF-8, so removing the byte order mark is all that it takes.
        let mark =
            self.file.text.starts_with('\u{feff}').then(|| self.file.span().part(0..'\u{feff}'.len_utf8()));
        let fix = mark.map(|mark| Fix::new(Safety::Safe, "save it as UTF-8", [Edit::delete(mark)]));
        self.misencoded(fault.fix(fix), &self.file.text)
    }

    /// `at` is where the first byte that is not UTF-8 stands.
    pub fn legacy_encoding(&self, at: usize, as_windows_1252: &str) -> VarFile {
        let fault = Diagnostic::new(&INVALID_VAR_FILE, "this file is not UTF-8, which Terraform needs")
            .at(self.file.span().part(at..at + char::REPLACEMENT_CHARACTER.len_utf8()), "perhaps Latin-1")
            .help("save it as UTF-8");
        let edit = self.replacing_all(as_windows_1252.to_owned());
        self.misencoded(
            fault.fix(Fix::new(Safety::Unsafe, "read it as Windows-1252, and save it as UTF-8", [edit])),
            as_windows_1252,
        )
    }

    fn misencoded(&self, fault: Diagnostic, decoded: &str) -> VarFile {
        let parsed = var_file::parse(&Text::of_file(&self.file), self.syntax);
        let fault = match self.whole_reading(decoded) {
            Some(reading) => self.about_whole(fault, &reading),
            None => fault,
        };
        self.outcome(&parsed.value, vec![fault])
    }

    pub fn unparsed(&self, parsed: Parsed<Body>) -> VarFile {
        let own_rule = |fault: Diagnostic| {
            if fault.rule == &SYNTAX_ERROR { Diagnostic { rule: &INVALID_VAR_FILE, ..fault } } else { fault }
        };
        let mut faults: Vec<_> = parsed.diagnostics.into_iter().map(own_rule).collect();
        if faults.is_empty() {
            faults.extend(parsed.value.blocks.iter().map(|block| self.block(block)));
        }
        let mended: Vec<_> = faults.iter().map(|fault| self.in_value(fault.clone(), &parsed.value)).collect();
        let edits = mended.iter().flat_map(|fault| &fault.fixes).flat_map(|fix| &fix.edits);
        let is_settled = apply_edits(&self.file.text, edits).is_some_and(|text| self.is_valid(&text));
        let whole = if is_settled { None } else { self.whole_reading(&self.file.text) };
        let faults = match whole.zip(faults.into_iter().next()) {
            Some((reading, first)) => vec![self.rewritten(first, &reading, !parsed.comments.is_empty())],
            None => mended,
        };
        self.outcome(&parsed.value, faults)
    }

    fn replacing_all(&self, text: String) -> Edit {
        let has_secret = self.root.configuration.variables().any(|variable| variable.sensitive);
        Edit::replace(self.file.span(), Text::from(text).with_secret(has_secret))
    }

    fn is_valid(&self, text: &str) -> bool {
        let parsed = var_file::parse(&text.into(), self.syntax);
        parsed.diagnostics.is_empty() && parsed.value.blocks.is_empty()
    }

    /// Nothing in a broken file is certain, so a variable counts as lost if its name is anywhere in it.
    fn outcome(&self, body: &Body, faults: Vec<Diagnostic>) -> VarFile {
        let named =
            self.root.configuration.variables().filter(|variable| self.file.text.contains(&*variable.name));
        self.hide_secrets(body);
        let lost = Some(named.map(|variable| variable.name.to_string()).collect());
        VarFile { faults, lost, ..VarFile::default() }
    }

    /// Hides from each sensitive variable's name, however it is spelt, to the next line that surely sets another.
    fn hide_secrets(&self, body: &Body) {
        let (configuration, text) = (self.root.configuration, &*self.file.text);
        let mut secret = configuration.variables().filter(|variable| variable.sensitive).peekable();
        if secret.peek().is_none() {
            return;
        }
        let is_public = |name: &Name| configuration.variable(name.as_str()).is_some_and(|it| !it.sensitive);
        let (public, others): (Vec<&Name>, Vec<&Name>) =
            body.attributes.iter().map(|found| &found.name).partition(|name| is_public(name));
        let mentions = secret.flat_map(|variable| text.match_indices(&*variable.name));
        let mut starts: Vec<usize> = mentions.map(|(at, name)| at + name.len()).collect();
        starts.extend(others.iter().map(|name| name.span.range().end));
        starts.sort_unstable();
        let mut hidden_to = 0;
        for start in starts {
            if start < hidden_to {
                continue;
            }
            let next_public = public.get(public.partition_point(|name| name.span.range().start <= start));
            hidden_to = next_public.map_or(text.len(), |name| name.span.range().start);
            let after_name = text.get(start..hidden_to).unwrap_or_default().trim_end();
            let value = after_name.trim_start_matches(['"', ' ']).trim_start_matches(['=', ':', ' ']);
            let end = start + after_name.len();
            self.root.sources.hide(self.file.span().part(end - value.len()..end));
        }
    }

    fn block(&self, block: &Block) -> Diagnostic {
        let fault =
            Diagnostic::new(&INVALID_VAR_FILE, "a variables file cannot hold a block").at(block.header(), "");
        let Some(name) = block.label(0).filter(|_| block.kind.as_str() == "variable") else {
            return fault.help(format!("write `{} = {{`", block.kind.text));
        };
        let fault = fault.help(format!("declare variables in a .tf file; here, write `{name} = VALUE`"));
        let given = ["default", "value"].iter().find_map(|argument| block.body.attribute(argument));
        let (Some(variable), Some(given)) = (self.root.configuration.variable(name), given) else {
            return fault;
        };
        let Ok(value) = evaluate_constant(&given.value) else { return fault };
        let edits = [
            Edit::replace(Span { end: given.value.span.start, ..block.span() }, format!("{name} = ")),
            Edit::delete(Span { start: given.value.span.end, ..block.span() }),
        ];
        suggesting(fault, variable, Some(&value)).fix(Fix::new(Safety::Unsafe, "assign the value", edits))
    }

    /// The fault with a repair, if it lies in one variable's value and that can be read.
    fn in_value(&self, fault: Diagnostic, body: &Body) -> Diagnostic {
        let after = body.attributes.partition_point(|found| found.name.span.start <= fault.label.span.start);
        let before = body.attributes[..after].last();
        let Some(broken) = before.filter(|found| matches!(found.value.kind, ExprKind::Invalid)) else {
            return fault;
        };
        let name = broken.name.as_str();
        let Some(variable) = meant_variable(self.root, name, |_| true) else { return fault };
        let reading = Repairer::new(name).read(self.file.slice(broken.value.span), declared_type(variable));
        let fix = reading
            .as_ref()
            .ok()
            .map(|reading| rewriting(broken.value.span, reading, variable, Syntax::Native));
        let mut fault = explained(fault, variable, &reading);
        fault.help = reading.ok().and_then(|reading| corrected_line(variable, &reading)).or(fault.help);
        if name == &*variable.name {
            return fault.fix(fix);
        }
        let renamed = fix.map(|mut fix| {
            fix.edits.push(Edit::replace(broken.name.span, &*variable.name));
            Fix { safety: Safety::Unsafe, ..fix }
        });
        fault
            .note(format!("no variable is named `{name}` either; `{}` may be meant", variable.name))
            .fix(renamed)
    }

    /// The file as one object with an attribute for each variable.
    fn whole_reading(&self, text: &str) -> Option<Reading> {
        let attribute = |variable: &Variable| {
            let ty = declared_type(variable).clone();
            (Text::from(&*variable.name), TypeAttribute { ty, optional: true, ..TypeAttribute::default() })
        };
        let ty = Type::Object(Arc::new(self.root.configuration.variables().map(attribute).collect()));
        let reading = Repairer::new("").read(text, &ty).ok()?;
        let is_declared =
            |(name, _): &(Text, Value)| self.root.configuration.variable(name.as_str()).is_some();
        reading.value.entries()?.iter().any(is_declared).then_some(reading)
    }

    /// Adds the repaired value of the variable that the fault is in, or else of the largest.
    fn about_whole(&self, fault: Diagnostic, reading: &Reading) -> Diagnostic {
        let entries = reading.value.entries().unwrap_or_default();
        let before = self.file.text.get(..fault.label.span.range().start).unwrap_or_default();
        let declared = entries
            .iter()
            .filter_map(|(name, value)| Some((self.root.configuration.variable(name.as_str())?, value)));
        let rank = |(variable, value): &(&Variable, &Value)| {
            (
                !declared_type(variable).is_primitive(),
                before.rfind(&*variable.name),
                value.to_hcl_line().len(),
            )
        };
        match declared.max_by_key(rank) {
            Some((variable, value)) => suggesting(fault, variable, Some(value)),
            None => fault,
        }
    }

    fn rewritten(&self, mut fault: Diagnostic, reading: &Reading, has_comments: bool) -> Diagnostic {
        let text = self.file.text.trim_start_matches('\u{feff}');
        let rewritten = match self.syntax {
            Syntax::Json if self.is_valid(text) => Some(text.to_owned()),
            Syntax::Json => {
                Some(format!("{}\n", json::encode(&reading.value.to_node(), json::Style::Pretty).as_str()))
            }
            Syntax::Native => as_assignments(&reading.hcl),
        };
        if self.syntax == Syntax::Native && text.trim_start().starts_with('{') {
            fault.message = "this file is one JSON document, but its name does not end in `.json`".into();
            fault.help = Some("add `.json` to its name, or write `NAME = VALUE` for each variable".into());
            if self.file.path.extension().is_none_or(|extension| extension != "tfvars") {
                fault = fault.note("only OpenTofu reads it as JSON").at_most(Severity::Warning);
            }
        }
        // A file is read as one object, but is right to have no brackets around it.
        let is_safe = |cause: &Cause| *cause == Cause::Bracketless || cause.safety() == Safety::Safe;
        let safety =
            if reading.causes.iter().all(is_safe) && !has_comments { Safety::Safe } else { Safety::Unsafe };
        let rewritten = rewritten.filter(|rewritten| self.is_valid(rewritten));
        let fix = rewritten.map(|text| Fix::new(safety, "rewrite the file", [self.replacing_all(text)]));
        self.about_whole(fault, reading).fix(fix)
    }
}

/// An object's members as the lines of a variables file, with the comments between them.
fn as_assignments(hcl: &str) -> Option<String> {
    let object = parse_scratch(hcl)?;
    let ExprKind::Object(items) = &object.kind else { return None };
    let (mut file, mut done) = (String::new(), object.span.range().start + 1);
    let push_gap = |file: &mut String, gap: &str| {
        let gap = gap.trim_start_matches([' ', '\t']).trim_start_matches(',').trim_end_matches([' ', '\t']);
        file.push_str(if gap.starts_with(['#', '/']) { " " } else { "" });
        file.push_str(gap);
        file.push_str(if gap.ends_with('\n') { "" } else { "\n" });
    };
    for item in items {
        push_gap(&mut file, hcl.get(done..item.key.span.range().start)?);
        let name = item.key.as_text().map(Text::as_str).filter(|name| is_identifier(name))?;
        file += &format!("{name} = {}", hcl.get(item.value.span.range())?);
        done = item.value.span.range().end;
    }
    push_gap(&mut file, hcl.get(done..object.span.range().end.checked_sub(1)?)?);
    Some(file.trim_start().to_owned())
}
