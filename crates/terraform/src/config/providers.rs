//! Which versions of a provider a configuration can run with.

use tfvalues_hcl::{Attribute, Block, Expr, ExprKind};
use tfvalues_source::{SourceFile, Span, Text};

use super::version::{Range, Version};
use super::{Configuration, Module};

pub(super) const LOCK_FILE: &str = ".terraform.lock.hcl";

#[derive(Debug)]
pub(super) struct Lock {
    source: String,
    version: Version,
    span: Span,
}

/// The major versions of a provider that `terraform init` could choose.
#[derive(Clone, Debug)]
pub struct Majors {
    /// Empty if the constraints allow none of those asked about.
    pub possible: Vec<u64>,
    /// The lock or constraint that last ruled one out.
    pub decided_at: Span,
}

pub(super) fn locks(file: &SourceFile) -> Vec<Lock> {
    let lock = |block: &Block| {
        let written = &block.body.attribute("version")?.value;
        let version = Version::parse(written.as_text()?.as_str())?;
        Some(Lock { source: block.label(0)?.to_owned(), version, span: written.span })
    };
    let body = tfvalues_hcl::parse_body(&Text::of_file(file)).value;
    body.blocks_of("provider").filter_map(|block| lock(block)).collect()
}

impl Configuration {
    /// Which of `candidates` are possible for the provider of this type, such as `helm`.
    pub fn provider_majors(&self, provider: &str, candidates: &[u64]) -> Majors {
        let mut majors = Majors { possible: candidates.to_vec(), decided_at: Span::NONE };
        let mut allowed = Range::ANY;
        for written in self.places.iter().flat_map(|place| constraints(&place.module, provider)) {
            if let Some(range) = written.as_text().and_then(|text| Range::parse(text.as_str())) {
                allowed = allowed.and(&range);
                majors.keep(written.span, |major| allowed.allows_major(major));
            }
        }
        // A lock that the constraints rule out is replaced by the next `init -upgrade`.
        let is_usable =
            |lock: &&Lock| provider_type(&lock.source) == provider && allowed.allows(lock.version);
        if let Some(lock) = self.locks.iter().find(is_usable) {
            majors.keep(lock.span, |major| major == lock.version.major());
        }
        majors
    }
}

impl Majors {
    fn keep(&mut self, span: Span, test: impl Fn(u64) -> bool) {
        let before = self.possible.len();
        self.possible.retain(|major| test(*major));
        if self.possible.len() < before {
            self.decided_at = span;
        }
    }
}

fn provider_type(source: &str) -> &str {
    source.rsplit('/').next().unwrap_or(source)
}

fn constraints<'a>(module: &'a Module, provider: &'a str) -> impl Iterator<Item = &'a Expr> {
    let required = module.required_providers.values().filter_map(move |requirement| {
        let source = member(requirement, "source").and_then(Expr::as_text);
        let is_it = provider_type(source.map_or(requirement.name.as_str(), Text::as_str)) == provider;
        is_it.then(|| member(requirement, "version").unwrap_or(&requirement.value))
    });
    let blocks = module.providers.values().filter(move |block| block.label(0) == Some(provider));
    required.chain(blocks.filter_map(|block| Some(&*block.body.attribute("version")?.value)))
}

fn member<'a>(requirement: &'a Attribute, name: &str) -> Option<&'a Expr> {
    let ExprKind::Object(items) = &requirement.value.kind else { return None };
    items
        .iter()
        .find(|item| item.key.as_text().is_some_and(|key| key.as_str() == name))
        .map(|item| &item.value)
}
