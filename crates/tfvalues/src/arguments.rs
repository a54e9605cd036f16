//! The command line, in our spelling or Terraform's.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ColorChoice, Parser};

use crate::commands::Command;
use crate::flags::VAR_PIECE;

/// Flags that Terraform writes with one dash.
const TERRAFORM_FLAGS: &[&str] =
    &["-var", "-var-file", "-no-color", "-chdir", "-state", "-detailed-exitcode", "-help", "-version"];

/// Follows Helm values from Terraform to Kubernetes, and says what went wrong at the line you can edit.
#[derive(Debug, Parser)]
#[command(name = "tfvalues", version, max_term_width = 110, args_override_self = true)]
#[command(after_help = "Exit status: 0 clean, 1 errors or warnings, 2 could not run.")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,

    /// Work in this directory
    #[arg(long, global = true, value_name = "DIR", help_heading = "Global options")]
    pub chdir: Option<PathBuf>,

    /// Print secrets instead of masking them
    #[arg(long, global = true, help_heading = "Global options")]
    pub show_sensitive: bool,

    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Global options")]
    color: ColorChoice,

    /// The same as `--color never`
    #[arg(long, global = true, help_heading = "Global options")]
    no_color: bool,
}

impl Arguments {
    /// The arguments of this process. On a mistake, or a call for help, it prints and exits.
    pub fn read() -> Arguments {
        Arguments::parse_from(with_pieces_flagged(respell(std::env::args_os()).collect()))
    }

    pub fn color_choice(&self) -> anstream::ColorChoice {
        match self.color {
            _ if self.no_color => anstream::ColorChoice::Never,
            ColorChoice::Never => anstream::ColorChoice::Never,
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Auto => anstream::ColorChoice::Auto,
        }
    }
}

/// Gives Terraform's flags their second dash. What follows `--` is not ours to change.
fn respell(arguments: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let mut ours = true;
    arguments.map(move |argument| {
        ours &= argument != "--";
        let text = argument.to_string_lossy();
        let name = text.split_once('=').map_or(&*text, |(name, _)| name);
        if ours && TERRAFORM_FLAGS.contains(&name) {
            OsString::from_iter([OsString::from("-"), argument])
        } else {
            argument
        }
    })
}

/// Flags the further arguments that a shell made of one `--var`, which would otherwise be taken for paths.
fn with_pieces_flagged(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let texts: Vec<String> = arguments.iter().map(|it| it.to_string_lossy().into_owned()).collect();
    let ours: Vec<&str> = texts.iter().map(String::as_str).take_while(|text| *text != "--").collect();
    for at in 1..ours.len() {
        let assignment =
            if ours[at - 1] == "--var" { Some(ours[at]) } else { ours[at].strip_prefix("--var=") };
        let pieces = assignment.map_or(0, |first| tfvalues_vars::further_pieces(first, &ours[at + 1..]));
        for piece in at + 1..=at + pieces {
            arguments[piece] = format!("--{VAR_PIECE}={}", ours[piece]).into();
        }
    }
    arguments
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_definition_is_consistent() {
        Arguments::command().debug_assert();
    }

    #[test]
    fn terraforms_flags_are_respelt_up_to_the_separator() {
        let given = ["-chdir=a", "plan", "-var", "x=-var", "-variable", "--", "-var"];
        let respelt: Vec<OsString> = respell(given.into_iter().map(OsString::from)).collect();
        assert_eq!(respelt, ["--chdir=a", "plan", "--var", "x=-var", "-variable", "--", "-var"]);
    }
}
