//! One folder's declarations.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use tfvalues_hcl::{Attribute, Block, Body, Parsed};
use tfvalues_source::{Diagnostic, FileKind, SourceFile, Sources, Span, Text, World, nearest};

use super::era::Era;
use super::files::{self, ReadError};
use super::hiding::hide_credentials;
use super::overrides::overridden;
use super::{Variable, json_schema};
use crate::Mode;
use crate::rules::{CONFIGURATION_LIMIT, INVALID_DECLARATION, UNREADABLE_FILE};

pub(crate) const CALL_META_ARGUMENTS: &[&str] =
    &["source", "version", "count", "for_each", "providers", "depends_on", "ignore_nested_deprecations"];

/// What Terraform reads itself, so that the provider never sees it.
pub(crate) const RESOURCE_META_ARGUMENTS: &[&str] =
    &["count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"];

const DECLARING_BLOCKS: [&str; 9] =
    ["variable", "output", "module", "provider", "resource", "data", "ephemeral", "locals", "terraform"];

/// Declarations by name, in the order written.
pub(crate) type Table<T> = IndexMap<Arc<str>, T, foldhash::fast::RandomState>;

#[derive(Debug)]
pub(crate) struct Module {
    pub directory: PathBuf,
    pub kind: FileKind,
    pub files: Vec<Arc<SourceFile>>,
    pub diagnostics: Vec<Diagnostic>,
    /// A declaration may have been lost to a broken file.
    pub damaged: bool,
    /// It has a backend, a lock file or tfvars, none of which a called module has use for.
    pub is_applied: bool,
    /// Terragrunt runs here, and may first write further files.
    pub is_terragrunt_unit: bool,
    pub era: Era,
    pub variables: Table<Variable>,
    pub locals: Table<Attribute>,
    pub outputs: Table<Arc<Block>>,
    pub calls: Table<Arc<Block>>,
    /// By the name that expressions use: `helm_release.app`, `data.aws_region.this`.
    pub resources: Table<Resource>,
    /// By `helm` or `helm.alias`.
    pub providers: Table<Arc<Block>>,
    pub required_providers: Table<Attribute>,
}

#[derive(Debug)]
pub(crate) struct Resource {
    pub mode: Mode,
    pub block: Arc<Block>,
}

impl Resource {
    pub fn is_among(&self, types: &[(Mode, &str)]) -> bool {
        types.iter().any(|(mode, name)| *mode == self.mode && self.block.label(0) == Some(name))
    }
}

/// Gathers declarations file by file.
#[derive(Default)]
struct Reader {
    /// The current file is an override file.
    overriding: bool,
    diagnostics: Vec<Diagnostic>,
    has_backend: bool,
    era: Era,
    has_misnamed_block: bool,
    /// By the block's kind, then by name.
    blocks: IndexMap<&'static str, Table<Arc<Block>>>,
    locals: Table<Attribute>,
    required_providers: Table<Attribute>,
}

impl Module {
    pub fn read(world: &dyn World, sources: &Sources, directory: &Path, kind: FileKind) -> Module {
        let mut reader = Reader::default();
        let entries = world.list(directory).unwrap_or_else(|error| {
            reader.diagnostics.push(unreadable(directory, &error.into(), Span::NONE));
            Vec::new()
        });
        let mut read = Vec::new();
        let mut damaged = !reader.diagnostics.is_empty();
        for name in files::configuration_files(&entries) {
            let path = files::resolve(world, directory, Path::new(name));
            let (file, parsed) = parse(world, sources, &path, kind);
            damaged |= parsed.value.damaged || !parsed.diagnostics.is_empty();
            reader.diagnostics.extend(parsed.diagnostics);
            reader.overriding = files::is_override(name);
            reader.file(&parsed.value);
            read.push(file);
        }
        damaged |= reader.has_misnamed_block;
        let mut module = reader.finish(sources, directory, kind);
        module.is_applied |= entries.iter().any(|entry| files::marks_a_root(&entry.name));
        let is_terragrunt_unit = entries.iter().any(|entry| entry.name.starts_with("terragrunt.hcl"));
        Module { files: read, damaged, is_terragrunt_unit, ..module }
    }

    pub fn holds(&self, span: Span) -> bool {
        self.files.iter().any(|file| file.id == span.file)
    }
}

fn parse(
    world: &dyn World,
    sources: &Sources,
    path: &Path,
    kind: FileKind,
) -> (Arc<SourceFile>, Parsed<Body>) {
    let refused = |error: &ReadError, span| Parsed {
        value: Body::default(),
        diagnostics: vec![unreadable(path, error, span)],
        comments: Vec::new(),
    };
    let (file, is_utf8) = match files::read_text(world, sources, path, kind) {
        Ok(read) => read,
        Err(error) => {
            let blank = sources.add(path, kind, "");
            return (blank.clone(), refused(&error, blank.span()));
        }
    };
    let is_json = path.extension().is_some_and(|extension| extension == "json");
    let parsed = match is_json {
        true => tfvalues_hcl::parse_json_body(&Text::of_file(&file), &json_schema::member),
        false => tfvalues_hcl::parse_body(&Text::of_file(&file)),
    };
    // Terraform lets a comment, or a string in JSON, hold any bytes.
    let is_fine = is_utf8 || is_json && parsed.diagnostics.is_empty();
    let stray = if is_fine { None } else { replacement_outside(&file, &parsed) };
    (file, stray.map_or(parsed, |span| refused(&ReadError::NotUtf8, span)))
}

/// The first replacement character that is not in a comment.
fn replacement_outside(file: &SourceFile, parsed: &Parsed<Body>) -> Option<Span> {
    let mut replaced = file.text.match_indices(char::REPLACEMENT_CHARACTER);
    let (at, mark) = replaced.find(|(at, _)| !parsed.is_in_comment(*at))?;
    Some(file.span().part(at..at + mark.len()))
}

fn unreadable(path: &Path, error: &ReadError, span: Span) -> Diagnostic {
    let message = format!("cannot read `{}`: {error}", path.display());
    let rule = if matches!(error, ReadError::TooLarge) { &CONFIGURATION_LIMIT } else { &UNREADABLE_FILE };
    let diagnostic = Diagnostic::new(rule, message).at(span, "");
    match error {
        ReadError::NotUtf8 => diagnostic.help("save it as UTF-8, the only encoding that Terraform reads"),
        ReadError::TooLarge => diagnostic.help("split it into smaller files"),
        _ => diagnostic,
    }
}

impl Reader {
    fn file(&mut self, body: &Body) {
        for block in &body.blocks {
            match block.kind.as_str() {
                "variable" => self.declare("variable", 1, block),
                "output" => self.declare("output", 1, block),
                "module" => self.declare("module", 1, block),
                "provider" => self.declare("provider", 1, block),
                "resource" => self.declare("resource", 2, block),
                "data" => self.declare("data", 2, block),
                "ephemeral" => self.declare("ephemeral", 2, block),
                "locals" => block.body.attributes.iter().for_each(|local| self.local(local)),
                "terraform" => self.settings(&block.body),
                _ => self.other(block),
            }
        }
    }

    /// Later versions add kinds of block, so only a near miss is refused.
    fn other(&mut self, block: &Block) {
        let kind = &block.kind;
        if let Some(meant) = nearest(kind.as_str(), DECLARING_BLOCKS) {
            let message = format!("Terraform has no `{}` block", kind.text);
            let diagnostic = Diagnostic::new(&INVALID_DECLARATION, message).at(kind.span, "");
            self.diagnostics.push(diagnostic.help(format!("write `{meant}`")));
            self.has_misnamed_block = true;
        }
    }

    fn declare(&mut self, kind: &'static str, labels: usize, block: &Arc<Block>) {
        if block.labels.len() != labels {
            let wanted =
                if labels == 1 { "one label, its name" } else { "two labels, its type and its name" };
            let diagnostic =
                Diagnostic::new(&INVALID_DECLARATION, format!("a `{kind}` block takes {wanted}"));
            return self.diagnostics.push(diagnostic.at(block.header(), ""));
        }
        let alias = block.body.attribute("alias").filter(|_| kind == "provider");
        let alias = alias.and_then(|alias| Some(alias.value.as_text()?.as_str()));
        let name = block.labels.iter().map(|label| label.as_str()).chain(alias).collect::<Vec<_>>().join(".");
        let table = self.blocks.entry(kind).or_default();
        match table.get_mut(name.as_str()) {
            Some(base) if self.overriding => *base = overridden(base, block),
            Some(first) => self.diagnostics.push(duplicate(kind, &name, block.header(), first.header())),
            None if self.overriding && (kind != "provider" || alias.is_some()) => {
                self.diagnostics.push(nothing_to_override(kind, &name, block.header()));
            }
            None => _ = table.insert(name.into(), block.clone()),
        }
    }

    fn local(&mut self, local: &Attribute) {
        let (name, span) = (&local.name.text, local.name.span);
        match self.locals.get(name) {
            Some(first) if !self.overriding => {
                self.diagnostics.push(duplicate("local", name, span, first.name.span));
            }
            None if self.overriding => self.diagnostics.push(nothing_to_override("local", name, span)),
            _ => _ = self.locals.insert(name.clone(), local.clone()),
        }
    }

    fn settings(&mut self, body: &Body) {
        self.era = self.era.min(Era::of_settings(body));
        self.has_backend |= body.blocks_of("backend").chain(body.blocks_of("cloud")).next().is_some();
        for requirement in body.blocks_of("required_providers").flat_map(|block| &block.body.attributes) {
            self.required_providers.insert(requirement.name.text.clone(), requirement.clone());
        }
    }

    fn finish(mut self, sources: &Sources, directory: &Path, kind: FileKind) -> Module {
        let mut take = |kind: &str| self.blocks.swap_remove(kind).unwrap_or_default();
        let mut resources = Table::default();
        for (kind, mode) in
            [("resource", Mode::Managed), ("data", Mode::Data), ("ephemeral", Mode::Ephemeral)]
        {
            for (name, block) in take(kind) {
                resources.insert(format!("{}{name}", mode.prefix()).into(), Resource { mode, block });
            }
        }
        let mut variables = Table::default();
        for (name, block) in take("variable") {
            variables.insert(
                name.clone(),
                Variable::declared(name, block, self.era, sources, &mut self.diagnostics),
            );
        }
        let (providers, calls) = (take("provider"), take("module"));
        calls.values().for_each(|call| hide_credentials(call, sources));
        Module {
            directory: directory.to_owned(),
            kind,
            files: Vec::new(),
            damaged: false,
            is_applied: self.has_backend,
            is_terragrunt_unit: false,
            era: self.era,
            variables,
            outputs: take("output"),
            calls,
            resources,
            providers,
            locals: self.locals,
            required_providers: self.required_providers,
            diagnostics: self.diagnostics,
        }
    }
}

fn duplicate(kind: &str, name: &str, span: Span, first: Span) -> Diagnostic {
    Diagnostic::new(&INVALID_DECLARATION, format!("{kind} `{name}` is declared twice"))
        .at(span, "declared again here")
        .related(first, "first declared here")
        .help("rename or remove one of them")
}

fn nothing_to_override(kind: &str, name: &str, span: Span) -> Diagnostic {
    Diagnostic::new(&INVALID_DECLARATION, format!("there is no {kind} `{name}` to override"))
        .at(span, "")
        .help("an override file can only change what another file declares")
}
