//! Collects every assignment, from the lowest precedence to the highest.

use std::path::{Path, PathBuf};

use tfvalues_expr::Value;
use tfvalues_hcl::Name;
use tfvalues_source::{Diagnostic, EntryKind, FileKind, Sources, Text, World, normalize};
use tfvalues_terraform::Configuration;

use crate::assignment::{Argument, Assignment, Channel, Content, Given, Source};
use crate::rules::{INVALID_INPUT, VAR_FILE_NOT_LOADED};
use crate::{advice, cli_args, examine, names, split, var_file};

pub(crate) const PREFIX: &str = "TF_VAR_";

/// A root module, and where its inputs are looked for.
#[derive(Clone, Copy)]
pub(crate) struct Root<'a> {
    pub world: &'a dyn World,
    pub sources: &'a Sources,
    pub configuration: &'a Configuration,
}

/// A file or an argument at which Terraform prints an error, and then goes on.
pub(crate) struct Skipped {
    /// How many assignments it would have outranked.
    pub outranks: usize,
    /// What it may have set, or `None` if that cannot be told.
    pub names: Option<Vec<String>>,
    /// A file that is loaded by its name is read again by `apply`, which stops at it.
    pub is_automatic: bool,
    pub diagnostics: Vec<Diagnostic>,
}

impl Skipped {
    pub fn may_set(&self, variable: &str) -> bool {
        self.names.as_ref().is_none_or(|names| names.iter().any(|name| name == variable))
    }
}

#[derive(Default)]
pub(crate) struct Gathered {
    pub assignments: Vec<Assignment>,
    pub skipped: Vec<Skipped>,
    pub diagnostics: Vec<Diagnostic>,
    pub files: Vec<PathBuf>,
}

pub(crate) fn gather(root: Root<'_>, given: &Given) -> Gathered {
    let mut gathered = Gathered::default();
    gathered.wrapper(given);
    gathered.environment(root);
    let directory = root.configuration.directory();
    let entries = root.world.list(directory).unwrap_or_default();
    let files = entries.iter().filter(|entry| entry.kind == EntryKind::File).map(|entry| entry.name.as_str());
    let mut automatic: Vec<_> =
        files.clone().filter_map(|name| Some((automatic_rank(name)?, name))).collect();
    automatic.sort_unstable();
    for (_, name) in automatic {
        gathered.file(root, normalize(&directory.join(name)), true);
    }
    // Terraform puts each of these in front of the arguments that it has so far, the general one first.
    for variable in ["TF_CLI_ARGS_plan", "TF_CLI_ARGS"] {
        gathered.cli_args(root, variable);
    }
    given.arguments.iter().for_each(|argument| gathered.argument(root, argument, "-var"));
    for name in files.filter(|name| is_nearly_automatic(name)) {
        gathered.not_loaded(root, &normalize(&directory.join(name)));
    }
    gathered
}

fn automatic_rank(name: &str) -> Option<u8> {
    match name {
        "terraform.tfvars" => Some(0),
        "terraform.tfvars.json" => Some(1),
        _ => (name.ends_with(".auto.tfvars") || name.ends_with(".auto.tfvars.json")).then_some(2),
    }
}

fn is_nearly_automatic(name: &str) -> bool {
    let folded = name.to_lowercase();
    let stem = [".txt", ".json"].iter().fold(folded.as_str(), |stem, ending| stem.trim_end_matches(ending));
    let stem = [".tfvars", ".tfvar"].iter().find_map(|ending| stem.strip_suffix(ending));
    let is_near = |stem: &str| matches!(stem, "terraform" | "auto") || stem.ends_with(".auto");
    let is_jumbled = [".tfvars.auto", ".auto.json"].iter().any(|ending| folded.ends_with(ending));
    automatic_rank(name).is_none() && (stem.is_some_and(is_near) || is_jumbled)
}

impl Gathered {
    fn wrapper(&mut self, given: &Given) {
        let inputs = given.wrapper.as_ref().and_then(|inputs| inputs.as_map());
        for (key, node) in inputs.into_iter().flat_map(|inputs| inputs.iter()) {
            let text = node.as_text().filter(|text| !text.has_holes()).cloned();
            self.assignments.push(Assignment {
                name: Name { text: key.as_str().into(), span: key.mark().span() },
                source: Source { channel: Channel::Wrapper, label: "inputs".into(), span: node.mark.span() },
                content: text.map_or_else(|| Content::Value(Value::from_node(node)), Content::Text),
            });
        }
    }

    fn environment(&mut self, root: Root<'_>) {
        for (key, value) in root.world.environment() {
            let assignment =
                |start| textual(root, key, &format!("{key}={value}"), start, Channel::Environment, key);
            if key.starts_with(PREFIX) {
                self.assignments.extend(assignment(PREFIX.len()));
            } else if let Some(name) = names::after_misspelt_prefix(key) {
                let misnamed = assignment(key.len() - name.len());
                self.diagnostics
                    .extend(misnamed.and_then(|misnamed| names::misspelt_prefix(root, &misnamed)));
            }
        }
    }

    fn cli_args(&mut self, root: Root<'_>, variable: &str) {
        let Some(line) = root.world.environment().get(variable) else { return };
        match cli_args::inputs_in(line) {
            Some(inputs) => inputs.iter().for_each(|argument| self.argument(root, argument, variable)),
            None => self.diagnostics.push(
                Diagnostic::new(
                    &INVALID_INPUT,
                    format!("Terraform cannot split `{variable}` into arguments"),
                )
                .help("close its quotes, and put any parentheses inside quotes"),
            ),
        }
    }

    fn argument(&mut self, root: Root<'_>, argument: &Argument, label: &str) {
        match argument {
            Argument::Var(written) => self.var(root, written, label),
            Argument::Split(pieces) => self.split_var(root, pieces, label),
            Argument::VarFile(path) => {
                let beside = normalize(&root.configuration.directory().join(path));
                let is_elsewhere = root.world.kind(&beside).is_none() && root.world.kind(path).is_some();
                self.file(root, if is_elsewhere { normalize(path) } else { beside }, false);
            }
        }
    }

    fn var(&mut self, root: Root<'_>, written: &str, label: &str) {
        let (names, fault) = match of_argument(root, written, label) {
            Some(assignment) if !assignment.name.as_str().ends_with(' ') => {
                return self.assignments.push(assignment);
            }
            Some(assignment) => (
                Some(vec![assignment.name.as_str().trim().to_owned()]),
                names::space_before_equals(root, &assignment),
            ),
            None => {
                // The text may be a secret that the shell cut off from its name.
                let fault = Diagnostic::new(&INVALID_INPUT, format!("a `{label}` has no `=`"));
                (None, fault.help("write `-var 'NAME=VALUE'`, in quotes so that the shell keeps it whole"))
            }
        };
        let outranks = self.assignments.len();
        self.skipped.push(Skipped { outranks, names, is_automatic: false, diagnostics: vec![fault] });
    }

    /// Terraform stops at the second piece, so the finding is not one of those that it goes on after.
    fn split_var(&mut self, root: Root<'_>, pieces: &[String], label: &str) {
        let Some(assignment) = of_argument(root, &split::rejoined(pieces), label) else { return };
        let message = format!("the shell split this `{label}` into {} arguments", pieces.len());
        let finding = Diagnostic::new(&INVALID_INPUT, message)
            .at(assignment.source.span, "without quotes around it, a space or `{a,b}` splits this");
        self.diagnostics.push(names::misgiven(root, finding, &assignment));
        let (outranks, names) = (self.assignments.len(), Some(vec![assignment.name.as_str().to_owned()]));
        self.skipped.push(Skipped { outranks, names, is_automatic: false, diagnostics: Vec::new() });
    }

    fn file(&mut self, root: Root<'_>, path: PathBuf, is_automatic: bool) {
        let read = var_file::read(root, &path);
        self.assignments.extend(read.assignments);
        self.diagnostics.extend(read.warnings);
        if !read.faults.is_empty() {
            let (outranks, names) = (self.assignments.len(), read.lost);
            self.skipped.push(Skipped { outranks, names, is_automatic, diagnostics: read.faults });
        }
        self.files.push(path);
    }

    fn not_loaded(&mut self, root: Root<'_>, path: &Path) {
        let identity = |path: &Path| root.world.canonical(path).ok();
        if self.files.iter().any(|loaded| identity(loaded) == identity(path)) {
            return;
        }
        let declared = |assignment: Assignment| {
            Some((root.configuration.variable(assignment.name.as_str())?, assignment))
        };
        let Some((variable, assignment)) =
            var_file::read(root, path).assignments.into_iter().find_map(declared)
        else {
            return;
        };
        let examined = examine::examine(root.sources, &assignment, variable);
        let finding =
            Diagnostic::new(&VAR_FILE_NOT_LOADED, format!("Terraform does not load {}", path.display()))
                .at(assignment.name.span, "this has no effect")
                .help("name the file `terraform.tfvars` or `NAME.auto.tfvars`, or pass it with `-var-file`");
        self.diagnostics.push(advice::suggesting(finding, variable, examined.meant().as_ref()));
    }
}

fn of_argument(root: Root<'_>, written: &str, label: &str) -> Option<Assignment> {
    let (name, _) = written.split_once('=')?;
    textual(root, format!("{label} {name}").trim_end(), written, 0, Channel::Argument, label)
}

/// The assignment in `written`, whose name runs from `start` to the first `=`. It is shown as the file `path`.
fn textual(
    root: Root<'_>,
    path: &str,
    written: &str,
    start: usize,
    channel: Channel,
    label: &str,
) -> Option<Assignment> {
    let equals = written.find('=')?;
    let name = written.get(start..equals)?;
    let whole = root.sources.add(path, FileKind::Argument, written).span();
    let span = whole.part(equals + 1..written.len());
    Some(Assignment {
        name: Name { text: name.into(), span: whole.part(0..equals) },
        source: Source { channel, label: label.to_owned(), span },
        content: Content::Text(Text::written(&written[equals + 1..], span)),
    })
}
