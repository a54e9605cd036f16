//! What holds for every command.

use std::process::Stdio;

use crate::project::{BINARY, Project};

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let project = Project::new();
    let mut command = project.command(BINARY);
    let output =
        command.args(["completions", "bash"]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_missing_directory_is_named() {
    let run = Project::new().run(&["-chdir=gone", "-no-color", "completions", "bash"]);
    assert_eq!(run.status, Some(2));
    assert!(run.stderr.starts_with("error: cannot work in gone: "), "{run}");
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let run = Project::new().run(&["completions", shell]);
        assert!(run.stdout.contains("template") && run.stdout.contains("show-sensitive"), "{shell}");
    }
}
