//! Ctrl-C, sent as a terminal sends it: to the whole group of processes that the test started.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use signal_hook::consts::SIGINT;

use crate::fixtures::{MISSPELT, PROVIDER, SOUND, release, root, with_chart};
use crate::project::{BINARY, Project};
use crate::server::{Server, repository};

fn start(command: &mut Command) -> Child {
    // A child inherits an ignored signal, as a shell's background job has it, but not a handled one.
    signal_hook::flag::register_conditional_default(SIGINT, Arc::new(AtomicBool::new(true))).unwrap();
    command.process_group(0).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Whether the signal is what ended the child, which a shell reports as status 130.
fn interrupt(child: Child) -> bool {
    Command::new("sh").args(["-c", &format!("kill -s INT -- -{}", child.id())]).output().unwrap();
    child.wait_with_output().unwrap().status.signal() == Some(SIGINT)
}

/// Every file at or below a path.
fn contents(path: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| contents(&entry.unwrap().path())).collect(),
        Err(_) => [(path.to_owned(), fs::read(path).unwrap())].into(),
    }
}

#[test]
fn halfway_through_a_download_nothing_is_written() {
    let (halfway, reached) = mpsc::channel();
    let server = Server::streaming(move |asked, stream| {
        let answer = repository(asked);
        if asked.path.ends_with(".yaml") {
            return stream.write_all(&answer).unwrap();
        }
        stream.write_all(&answer[..answer.len() - 100]).unwrap();
        halfway.send(()).unwrap();
        _ = stream.read_to_end(&mut Vec::new());
    });
    let remote = format!(
        "resource \"helm_release\" \"app\" {{\nname = \"app\"\nchart = \"app\"\nrepository = \"{}\"\n}}\n",
        server.url
    );
    let project = with_chart().file("main.tf", root(0, MISSPELT) + &remote);
    let before = contents(&project.path("."));
    for arguments in [&["check"][..], &["check", "--fix"], &["check", "--write-baseline"]] {
        let child = start(project.command(BINARY).args(arguments));
        reached.recv_timeout(Duration::from_secs(120)).unwrap();
        assert!(interrupt(child), "{arguments:?}");
        assert_eq!(contents(&project.path(".")), before, "{arguments:?}");
    }
}

#[test]
fn while_fixes_are_written_every_file_is_finished_and_no_draft_is_left() {
    let with_releases = |project: Project, values: &str| {
        (0..60).fold(project, |project, number| {
            project.file(
                &format!("{number}.tf"),
                release(0, values).replace("\"web\"", &format!("\"web{number}\"")),
            )
        })
    };
    let was_interrupted = || {
        let project = with_releases(with_chart().file("main.tf", PROVIDER), SOUND);
        let fixed = contents(&project.path("."));
        let project = with_releases(project, MISSPELT);
        let has_draft = || {
            let mut entries = fs::read_dir(project.path(".")).unwrap().flatten();
            entries.any(|entry| entry.file_name().to_string_lossy().starts_with(".tfvalues"))
        };
        let mut child = start(project.command(BINARY).args(["check", "--fix"]));
        let is_writing = loop {
            match child.try_wait().unwrap() {
                Some(_) => break false,
                None if has_draft() => break true,
                None => std::thread::sleep(Duration::from_micros(200)),
            }
        };
        let was_interrupted = is_writing && interrupt(child);
        assert_eq!(contents(&project.path(".")), fixed);
        was_interrupted
    };
    // Writing is so quick that it may be over before the signal comes.
    assert!((0..20).any(|_| was_interrupted()));
}

/// As Terraform does, it goes on logging after Ctrl-C, and only then gives up the state's lock.
const STOPS_GRACEFULLY: &str = r#"
for argument; do case $argument in -out=*) echo secret > "${argument#-out=}" ;; esac; done
trap 'stopping=yes' INT
touch lock
echo '{"@message": "Refreshing"}'
for _ in $(seq 1200); do [ "$stopping" ] || sleep 0.1; done
echo '{"@message": "Stopping"}'
rm lock
exit 1
"#;

/// Interrupts `plan` once it has logged `cue`, and asserts that its temporary folder is gone.
#[track_caller]
fn interrupt_plan(project: &Project, command: &mut Command, cue: &str) {
    fs::create_dir(project.path("scratch")).unwrap();
    let mut child = start(command.env("TMPDIR", project.path("scratch")));
    let mut log = BufReader::new(child.stderr.as_mut().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().contains(cue)));
    let is_empty = || fs::read_dir(project.path("scratch")).unwrap().next().is_none();
    assert!(!is_empty());
    assert!(interrupt(child));
    assert!(is_empty());
}

#[test]
fn a_plan_is_left_to_stop_by_itself_and_its_file_is_removed() {
    // `sh plan -json …` runs the file of that name.
    let project = Project::new().file("main.tf", "").file("plan", STOPS_GRACEFULLY).file("show", "exit 1");
    interrupt_plan(&project, project.command(BINARY).args(["plan", "--terraform", "sh"]), "Refreshing");
    assert!(!project.path("lock").exists());
}

#[test]
#[ignore = "needs the real tools"]
fn the_real_tools_give_up_their_lock() {
    // Its log is more than a pipe holds, so the plan cannot end before the signal comes.
    let module = format!("resource \"terraform_data\" \"{}\" {{\n  count = 100\n}}\n", "a".repeat(1_000));
    for tool in ["terraform", "tofu"] {
        let project = Project::new().file("main.tf", &module);
        let command = |program: &str, arguments: &[&str]| {
            let mut command = project.command(program);
            command.env("CHECKPOINT_DISABLE", "1").args(arguments);
            command
        };
        assert!(command(tool, &["apply", "-auto-approve"]).output().unwrap().status.success());
        interrupt_plan(&project, &mut command(BINARY, &["plan", "--terraform", tool]), "Refreshing");
        assert!(!project.path(".terraform.tfstate.lock.info").exists(), "{tool}");
    }
}
