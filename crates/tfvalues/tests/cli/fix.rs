//! What `--fix` and `--diff` do to files. The analysis has the tests of the fixes themselves.

use std::fs;

use crate::fixtures::{MISSPELT, PROVIDER, SOUND, check, release, root, with_chart};

const FIX: &[&str] = &["--fix", "--unsafe-fixes"];

#[test]
fn a_fix_keeps_the_byte_order_mark_and_line_ends() {
    let saved = |values| format!("\u{feff}{}", root(0, values).replace('\n', "\r\n"));
    let project = with_chart().file("main.tf", saved(MISSPELT));
    let run = check(&project, FIX);
    assert_eq!((run.status, &run.json()["fixed"]), (Some(0), &1.into()));
    assert_eq!(project.text("main.tf"), saved(SOUND));
}

#[test]
fn a_module_that_two_roots_share_is_fixed_once() {
    let caller = "module \"app\" {\n  source = \"../app\"\n}\n".to_owned() + PROVIDER;
    let project = with_chart()
        .file("a/main.tf", &caller)
        .file("b/main.tf", &caller)
        .file("app/main.tf", release(1, MISSPELT));
    assert_eq!(check(&project, FIX).json()["fixed"], 1);
    assert_eq!(project.text("app/main.tf"), release(1, SOUND));
}

#[test]
fn a_silenced_finding_is_not_fixed() {
    let ignored = "# tfvalues-ignore: unknown-field\n".to_owned() + &root(1, MISSPELT);
    let project = with_chart().file("a/main.tf", &ignored).file("b/main.tf", root(1, MISSPELT));
    check(&project, &["--write-baseline"]);
    assert_eq!(check(&project, FIX).json()["fixed"], 0);
    assert_eq!([project.text("a/main.tf"), project.text("b/main.tf")], [ignored, root(1, MISSPELT)]);
}

#[test]
fn a_diff_masks_secrets_and_writes_nothing() {
    let module = root(0, "{ security = { runasuser = 1 }, annotations = { a = sensitive(\"hunter2\") } }");
    let project = with_chart().file("main.tf", &module);
    insta::assert_snapshot!(project.run(&["check", "--diff", "--unsafe-fixes"]));
    assert_eq!(project.text("main.tf"), module);
}

#[test]
fn a_file_that_would_lose_characters_is_left_alone_and_the_others_are_fixed() {
    let latin_1 = [b"# caf\xe9\n", root(1, MISSPELT).as_bytes()].concat();
    let project = with_chart().file("a/main.tf", &latin_1).file("b/main.tf", root(1, MISSPELT));
    let report = check(&project, FIX).json();
    assert!(report["obstacles"][0].as_str().unwrap().contains("not UTF-8"), "{report:#}");
    assert_eq!(fs::read(project.path("a/main.tf")).unwrap(), latin_1);
    assert_eq!(project.text("b/main.tf"), root(1, SOUND));
}

#[test]
fn a_fix_for_one_root_may_not_break_another() {
    let caller = |user| format!("module \"app\" {{\n  source = \"../app\"\n  user = {user}\n}}\n{PROVIDER}");
    let shared = release(1, "{ security = { runasuser = var.user } }") + "variable \"user\" {}\n";
    let project = with_chart()
        .file("a/main.tf", caller("1"))
        .file("b/main.tf", caller("[1]"))
        .file("app/main.tf", &shared);
    let report = check(&project, FIX).json();
    assert_eq!(report["obstacles"][0], "the fixes for a were left out: they would add an error to b");
    assert!(report["findings"][0]["fix"].is_null(), "a fix that failed is offered again");
    assert_eq!(project.text("app/main.tf"), shared);
}

#[test]
fn a_diff_shows_no_neighbouring_secret_that_was_never_evaluated() {
    let diff = |neighbour: &str| {
        let project = with_chart().file("main.tf", release(0, MISSPELT) + neighbour + PROVIDER);
        project.run(&["check", "--diff", "--unsafe-fixes"]).stdout
    };
    assert!(diff("locals { a = \"plain\" }\n").contains("plain"));
    let masked = diff("locals { a = sensitive(\"hunter2\") }\n");
    assert!(masked.contains("runAsUser") && !masked.contains("hunter2"), "{masked}");
}
