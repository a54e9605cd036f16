//! The README and the manual show what the binary really prints. `UPDATE_DOCS=1` rewrites them.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};

use snapbox::Data;
use snapbox::filter::NormalizeToExpected;

use crate::project::{BINARY, Project, Run};

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

#[track_caller]
fn assert_current(page: &Path, current: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(page, current).unwrap();
    }
    let written = fs::read_to_string(page).unwrap_or_default();
    let diff = similar::TextDiff::from_lines(written.as_str(), current).unified_diff().to_string();
    assert!(written == current, "{} is out of date; UPDATE_DOCS=1 rewrites it:\n{diff}", page.display());
}

/// The repository as a page's commands see it. The examples are a copy, which `--fix` may edit.
fn checkout() -> Project {
    let project = Project::new().copy("examples", &repository().join("examples"));
    std::os::unix::fs::symlink(repository().join("crates"), project.path("crates")).unwrap();
    project
}

/// A command with its real output, in which the wildcards of the shown output stay where they match.
fn replay_command(project: &Project, shown: &str) -> String {
    let lines = shown.split_inclusive('\n');
    let continued: usize = lines.take_while(|line| line.ends_with("\\\n")).map(str::len).sum();
    let (command, expected) = shown.split_at(continued + shown[continued..].find('\n').unwrap() + 1);
    if !command.contains("tfvalues ") {
        return shown.to_owned();
    }
    let script = format!("exec 2>&1; PATH=\"$0:$PATH\"; {command}");
    let run = Run::of(project.command("sh").args(["-c", &script]).arg(Path::new(BINARY).parent().unwrap()));
    // An empty line may stand between commands.
    let gap = if expected == "\n" || expected.ends_with("\n\n") { "\n" } else { "" };
    let output: String = run.stdout.trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    let output =
        NormalizeToExpected::new().redact().normalize(Data::text(output + gap), &Data::text(expected));
    format!("{command}{}", output.render().unwrap())
}

fn replay_page(page: &str) -> String {
    let (project, mut replayed) = (std::cell::LazyCell::new(checkout), String::new());
    let (mut in_console, mut command) = (false, None::<String>);
    for line in page.split_inclusive('\n') {
        let is_fence = line.starts_with("```");
        if is_fence || line.starts_with("$ ") {
            replayed.extend(command.take().map(|shown| format!("$ {}", replay_command(&project, &shown))));
        }
        match (&mut command, line.strip_prefix("$ ")) {
            (None, Some(start)) if in_console => command = Some(start.to_owned()),
            (None, _) => replayed.push_str(line),
            (Some(shown), _) => shown.push_str(line),
        }
        in_console = if is_fence { line == "```console\n" } else { in_console };
    }
    replayed
}

#[test]
fn console_blocks_show_real_output() {
    let manual = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = manual.chain([repository().join("README.md")]);
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        assert_current(&page, &replay_page(&fs::read_to_string(&page).unwrap()));
    }
}

#[test]
fn the_rules_page_is_what_explain_prints() {
    assert_current(&repository().join("docs/rules.md"), &Project::new().run(&["explain", "--all"]).stdout);
}
