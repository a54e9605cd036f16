//! `tfvalues explain`.

use tfvalues_source::Rule;

use crate::commands::Status;
use crate::error::Error;
use crate::rules;
use crate::terminal::{self, BOLD, paint};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The name in a finding's brackets, such as unknown-field [default: list the rules]
    rule: Option<String>,

    /// Print every rule's page, as one Markdown document
    #[arg(long, conflicts_with = "rule")]
    all: bool,
}

pub fn run(args: Args) -> Result<Status, Error> {
    let text = match &args.rule {
        Some(name) => {
            let rule = rules::named(name)
                .map_err(|unknown| Error::Usage(format!("{unknown}; {}", unknown.help())))?;
            page(rule, "#")
        }
        None if args.all => manual(&rules::all()),
        None => list(&rules::all()),
    };
    terminal::print(&text)?;
    Ok(Status::Clean)
}

fn page(rule: &Rule, heading: &str) -> String {
    format!("{heading} {}\n\nUsual severity: {}.\n\n{}", rule.name, rule.severity.name(), rule.page())
}

fn list(rules: &[&Rule]) -> String {
    let width = rules.iter().map(|rule| rule.name.len()).max().unwrap_or_default();
    let line = |rule: &&Rule| {
        let name = paint(BOLD, format_args!("{:width$}", rule.name));
        format!("{name}  {:7}  {}\n", rule.severity.name(), rule.summary())
    };
    rules.iter().map(line).collect()
}

fn manual(rules: &[&Rule]) -> String {
    let row = |rule: &&Rule| {
        format!(
            "| [{0}](#{0}) | {1} | {2} |\n",
            rule.name,
            rule.severity.name(),
            rule.summary().replace('|', "\\|")
        )
    };
    let table: String = rules.iter().map(row).collect();
    let pages: Vec<String> = rules.iter().map(|rule| page(rule, "##")).collect();
    format!(
        "# Rules\n\n\
         This page is the output of `tfvalues explain --all`. A finding that rests on a guess is lower than its\n\
         rule's usual severity. [Configuration](configuration.md) says how to change a level or ignore a finding.\n\n\
         | Rule | Severity | Summary |\n| --- | --- | --- |\n{table}\n{}",
        pages.join("\n")
    )
}
