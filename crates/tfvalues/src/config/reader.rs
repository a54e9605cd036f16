//! Reads the settings out of their syntax tree, and names every fault in them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use globset::{GlobBuilder, GlobSet};
use tfvalues_hcl::{Attribute, Block, Body, Expr, ExprKind, Name};
use tfvalues_source::{Diagnostic, Severity, Span, World, nearest, normalize};

use super::{Config, Environment};
use crate::flags::ClusterFlags;
use crate::rules::{self, INVALID_SETTING};

const VERSION: u64 = 1;
const TOP_SETTINGS: &[&str] = &["version", "chart_mirrors", "use_charts", "exclude", "rules"];
const ENVIRONMENT_SETTINGS: &[&str] = &["root", "var_files", "terragrunt_json"];
const CLUSTER_SETTINGS: &[&str] = &["kube_version", "api_versions", "crds"];

struct Reader<'a> {
    world: &'a dyn World,
    directory: PathBuf,
    faults: Vec<Diagnostic>,
}

pub(super) fn read(world: &dyn World, directory: PathBuf, body: &Body) -> Result<Config, Vec<Diagnostic>> {
    let mut reader = Reader { world, directory, faults: Vec::from_iter(wrong_version(body)) };
    let config = reader.config(body);
    reader.faults.sort_by_key(|fault| fault.label.span);
    if reader.faults.is_empty() { Ok(config) } else { Err(reader.faults) }
}

fn fault(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(&INVALID_SETTING, message.into()).at(span, "")
}

fn number(value: &Expr) -> Option<u64> {
    match &value.kind {
        ExprKind::Number(number) => number.parse().ok(),
        _ => None,
    }
}

pub(super) fn newer_version(body: &Body) -> Option<Diagnostic> {
    let value = &body.attribute("version")?.value;
    number(value).filter(|version| *version > VERSION)?;
    let help = format!("upgrade tfvalues; this one reads `version = {VERSION}`");
    Some(fault(value.span, "these settings are for a newer tfvalues").help(help))
}

fn wrong_version(body: &Body) -> Option<Diagnostic> {
    let Some(Attribute { value, .. }) = body.attribute("version") else {
        let missing = fault(body.span.part(0..0), "the settings have no `version`");
        return Some(missing.help(format!("add `version = {VERSION}` at the top")));
    };
    let wrong = fault(value.span, "this is no version of the settings");
    (number(value) != Some(VERSION)).then(|| wrong.help(format!("write `version = {VERSION}`")))
}

impl Reader<'_> {
    fn config(&mut self, body: &Body) -> Config {
        let mut config = Config { directory: self.directory.clone(), ..Config::default() };
        for attribute in &body.attributes {
            let value = &attribute.value;
            match attribute.name.as_str() {
                "version" => {}
                "chart_mirrors" => config.charts.chart_mirror = self.list(value, Reader::existing_path),
                "use_charts" => config.charts.use_chart = self.map(value, Reader::named_chart),
                "exclude" => config.exclude = self.patterns(value),
                "rules" => config.levels = BTreeMap::from_iter(self.map(value, Reader::level)),
                _ => self.cluster_setting(attribute, &mut config.cluster, TOP_SETTINGS),
            }
        }
        for block in &body.blocks {
            match block.kind.as_str() {
                "environment" => {
                    let environment = self.environment(block, &config.environments);
                    config.environments.extend(environment);
                }
                _ => self.unknown_block(&block.kind, TOP_SETTINGS),
            }
        }
        config
    }

    fn environment(&mut self, block: &Block, earlier: &[Environment]) -> Option<Environment> {
        let [name] = &block.labels[..] else {
            return self.refuse(
                fault(block.header(), "an environment has one name").help("write `environment \"prod\" {`"),
            );
        };
        if earlier.iter().any(|environment| environment.name == name.as_str()) {
            return self.refuse(fault(name.span, format!("there is already an environment `{}`", name.text)));
        }
        let root = self.directory.clone();
        let mut environment = Environment { name: name.text.to_string(), root, ..Environment::default() };
        for attribute in &block.body.attributes {
            let value = &attribute.value;
            match attribute.name.as_str() {
                "root" => environment.root = self.existing_path(value).unwrap_or_default(),
                // Often generated or kept out of the repository, so missed only by a run that needs them.
                "var_files" => environment.var_files = self.list(value, Reader::path),
                "terragrunt_json" => environment.terragrunt_json = self.path(value),
                _ => self.cluster_setting(attribute, &mut environment.cluster, ENVIRONMENT_SETTINGS),
            }
        }
        block.body.blocks.iter().for_each(|inner| self.unknown_block(&inner.kind, ENVIRONMENT_SETTINGS));
        Some(environment)
    }

    fn cluster_setting(&mut self, attribute: &Attribute, cluster: &mut ClusterFlags, others: &[&str]) {
        let (name, value) = (&attribute.name, &attribute.value);
        match name.as_str() {
            "kube_version" => cluster.kube_version = self.string(value),
            "api_versions" => cluster.api_versions = self.list(value, Reader::string),
            "crds" => cluster.crds = self.list(value, Reader::existing_path),
            _ => {
                let known = [others, CLUSTER_SETTINGS].concat();
                let help = match nearest(name.as_str(), known.iter().copied()) {
                    Some(meant) => format!("write `{meant}`"),
                    None => format!("the settings here are {}", known.join(", ")),
                };
                self.faults.push(fault(name.span, format!("there is no setting `{}`", name.text)).help(help));
            }
        }
    }

    fn unknown_block(&mut self, kind: &Name, settings: &[&str]) {
        let help = if settings.contains(&kind.as_str()) {
            format!("it is a setting: write `{} = …`", kind.text)
        } else {
            "the only block is `environment`, at the top level".to_owned()
        };
        self.faults.push(fault(kind.span, format!("no `{}` block belongs here", kind.text)).help(help));
    }

    fn named_chart(&mut self, name: &Expr, path: &Expr) -> Option<(String, PathBuf)> {
        self.string(name).zip(self.existing_path(path))
    }

    fn level(&mut self, rule: &Expr, level: &Expr) -> Option<(&'static str, Option<Severity>)> {
        let rule = match rules::named(&self.string(rule)?) {
            Ok(rule) => rule,
            Err(unknown) => return self.refuse(fault(rule.span, unknown.to_string()).help(unknown.help())),
        };
        let name = self.string(level)?;
        match [Severity::Error, Severity::Warning, Severity::Note]
            .into_iter()
            .find(|known| known.name() == name)
        {
            None if name != "off" => self.refuse(fault(level.span, "a level is error, warning, note or off")),
            severity => Some((rule.name, severity)),
        }
    }

    fn patterns(&mut self, value: &Expr) -> GlobSet {
        let patterns = self.list(value, |reader, item| {
            let pattern = reader.string(item)?;
            let pattern = pattern.trim_start_matches("./").trim_end_matches("/**").trim_end_matches('/');
            let glob = GlobBuilder::new(pattern).literal_separator(true).build();
            glob.map_err(|error| reader.faults.push(fault(item.span, error.to_string()))).ok()
        });
        GlobSet::new(patterns)
            .map_err(|error| self.faults.push(fault(value.span, error.to_string())))
            .unwrap_or_default()
    }

    fn existing_path(&mut self, value: &Expr) -> Option<PathBuf> {
        let path = self.path(value)?;
        if self.world.kind(&path).is_none() {
            let missing = fault(value.span, format!("{} does not exist", path.display()));
            return self.refuse(missing.note("paths start at the folder of this file"));
        }
        Some(path)
    }

    fn path(&mut self, value: &Expr) -> Option<PathBuf> {
        self.string(value).map(|path| normalize(&self.directory.join(path)))
    }

    fn string(&mut self, value: &Expr) -> Option<String> {
        let string = value.as_text().map(|text| text.as_str().to_owned());
        string.or_else(|| self.refuse(fault(value.span, "this must be a plain string, in quotes")))
    }

    fn list<T>(&mut self, value: &Expr, item: impl Fn(&mut Self, &Expr) -> Option<T>) -> Vec<T> {
        match &value.kind {
            ExprKind::Tuple(items) => items.iter().filter_map(|expr| item(self, expr)).collect(),
            _ => self.refuse(fault(value.span, "this must be a list, in square brackets")),
        }
    }

    fn map<T>(&mut self, value: &Expr, entry: impl Fn(&mut Self, &Expr, &Expr) -> Option<T>) -> Vec<T> {
        match &value.kind {
            ExprKind::Object(items) => {
                items.iter().filter_map(|item| entry(self, &item.key, &item.value)).collect()
            }
            _ => self.refuse(fault(value.span, "this must be a map, in braces")),
        }
    }

    /// Records a fault, and gives an empty result so that reading can go on.
    fn refuse<T: Default>(&mut self, fault: Diagnostic) -> T {
        self.faults.push(fault);
        T::default()
    }
}
