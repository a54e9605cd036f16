//! A release that is written for the other major version of the provider.

use tfvalues_source::{Diagnostic, Rule, Span, rule};
use tfvalues_terraform::Form;

use crate::blame;
use crate::finding::{Finding, Remedy};
use crate::provider::Major;
use crate::release::Release;

pub(super) static RULES: &[&Rule] = &[&PROVIDER_SYNTAX];

rule! {
    /// The release is written for another major version of the Helm provider than the one that will run.
    ///
    /// Provider 2 takes `set`, `set_list`, `set_sensitive` and `postrender` as blocks. Provider 3 takes them as
    /// attributes, and alone has `set_wo`. The lock file or the version constraints say which will run.
    ///
    /// ```hcl
    /// set = [{ name = "replicaCount", value = 2 }]
    /// ```
    PROVIDER_SYNTAX = Error("provider-syntax");
}

pub(crate) fn find(release: &Release) -> Option<Finding> {
    let major = release.major?;
    let is_json = is_json(release, release.header());
    let wrong_form = if major == Major::V2 { Form::Attribute } else { Form::Blocks };
    let mut wrong =
        release.forms.iter().filter(|(_, form)| *form == wrong_form && !is_json).map(|(name, _)| *name);
    let name =
        wrong.next().or(release.arguments.get("set_wo").filter(|_| major == Major::V2).map(|_| "set_wo"))?;
    let (message, help) = match major {
        Major::V3 if name == "postrender" => {
            (format!("provider 3 takes `{name}` as an attribute"), format!("write `{name} = {{ … }}`"))
        }
        Major::V3 => (
            format!("provider 3 takes `{name}` as a list, not as blocks"),
            format!("write `{name} = [{{ name = …, value = … }}]`"),
        ),
        Major::V2 if name == "set_wo" => {
            ("provider 2 has no `set_wo`".into(), "use `set_sensitive`, or provider 3".into())
        }
        Major::V2 => (
            format!("provider 2 takes `{name}` as blocks"),
            format!("write `{name} {{ … }}`, or allow provider 3"),
        ),
    };

    let diagnostic = Diagnostic::new(&PROVIDER_SYNTAX, message)
        .at(release.arguments.name_span(name), label(major))
        .help(help);
    let diagnostic =
        wrong.fold(diagnostic, |all, name| all.related(release.arguments.name_span(name), "nor is this"));
    Some(decided(release, diagnostic, Remedy::Provider3Syntax))
}

/// The same fault in the release's `provider` block.
pub(super) fn of_provider(release: &Release) -> Option<Finding> {
    let (body, major) = (&release.provider_block.as_ref()?.body, release.major?);
    let (name, message) = match major {
        // Only a lock or a constraint can overrule the provider block's own syntax.
        _ if release.major_decided_at.is_none() || is_json(release, body.span) => return None,
        Major::V2 => {
            (&body.attribute("kubernetes")?.name, "provider 2 is configured with blocks: `kubernetes { … }`")
        }
        Major::V3 => {
            (&body.blocks.first()?.kind, "provider 3 is configured with attributes: `kubernetes = { … }`")
        }
    };
    let diagnostic = Diagnostic::new(&PROVIDER_SYNTAX, message).at(name.span, label(major));
    Some(decided(release, diagnostic, Remedy::Provider3Configuration))
}

fn label(major: Major) -> String {
    format!("this is not provider {}'s syntax", major.number())
}

/// In JSON, blocks and attributes are written alike.
fn is_json(release: &Release, span: Span) -> bool {
    release
        .sources
        .get(span.file)
        .is_some_and(|file| file.path.extension().is_some_and(|ending| ending == "json"))
}

fn decided(release: &Release, diagnostic: Diagnostic, upgrade: Remedy) -> Finding {
    let diagnostic =
        blame::also(release.sources, diagnostic, release.major_decided_at, "this decides the version");
    let finding = Finding::of_source(diagnostic);
    if release.major == Some(Major::V3) { finding.safely(upgrade) } else { finding }
}
