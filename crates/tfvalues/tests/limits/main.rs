//! Every stated limit, tried under a cap on memory and time.
#![cfg(test)]
#![cfg(target_os = "linux")]

#[expect(dead_code, reason = "the command tests use the rest")]
#[path = "../cli/project.rs"]
mod project;
#[expect(dead_code, reason = "the command tests use the rest")]
#[path = "../cli/server.rs"]
mod server;

mod charts;
mod command_line;
mod downloads;
mod expressions;
mod formats;
mod keys;
mod kubernetes;
mod modules;
mod plans;
mod releases;
mod templates;
mod variables;

use std::process::Command;

use project::{BINARY, Project, Run};

/// Address space, which counts each thread's reserved stack.
const MEMORY_KIB: usize = 2 << 20;
/// CPU time and not wall time, so that a busy machine fails nothing. It allows for a debug build.
const CPU_SECONDS: usize = 20;

/// Runs the binary under the caps, and asserts that it ended by itself and without a panic.
#[track_caller]
fn capped(project: &Project, arguments: &[&str]) -> Run {
    capped_with(project, arguments, |shell| shell)
}

/// As [`capped`], where `prepare` may set the environment or the input.
#[track_caller]
fn capped_with(
    project: &Project,
    arguments: &[&str],
    prepare: impl FnOnce(&mut Command) -> &mut Command,
) -> Run {
    let script = format!("ulimit -v {MEMORY_KIB} && ulimit -t {CPU_SECONDS} && exec \"$@\"");
    let mut shell = project.command("sh");
    let run = Run::of(prepare(&mut shell).args(["-c", &script, "sh", BINARY]).args(arguments));
    assert!(matches!(run.status, Some(0..=2)) && !run.to_string().contains("a bug of its own"), "{run}");
    run
}

/// Asserts that the run fails within the caps, and that its output holds `cause`.
#[track_caller]
fn assert_refused(project: &Project, arguments: &[&str], cause: &str) {
    let run = capped(project, arguments);
    assert!(run.status != Some(0) && run.to_string().contains(cause), "no `{cause}` in:\n{run}");
}

#[test]
fn it_starts_under_any_cap_that_holds_its_stack() {
    let under = |mebibytes: usize| {
        let script = format!("ulimit -v {} && exec \"$0\" eval 1+1", mebibytes << 10);
        Run::of(Project::new().command("sh").args(["-c", &script, BINARY])).to_string()
    };
    for mebibytes in (448..=2048).step_by(64) {
        assert_eq!(under(mebibytes), under(4096), "under {mebibytes} MiB");
    }
    assert!(under(4096).starts_with("2\n") && under(256).contains("raise `ulimit -v`"), "{}", under(256));
}
