//! What `--fix` and `--diff` do to files. The analysis has the tests of the fixes themselves.

use std::fs;

use crate::fixtures::{MISSPELT, PROVIDER, SOUND, check, release, root, with_chart};
use crate::project::Project;

const FIX: &[&str] = &["--fix", "--unsafe-fixes"];

fn text(project: &Project, name: &str) -> String {
    fs::read_to_string(project.path(name)).unwrap()
}

#[test]
fn a_fix_keeps_the_byte_order_mark_and_line_ends() {
    let saved = |values| format!("\u{feff}{}", root(0, values).replace('\n', "\r\n"));
    let project = with_chart().file("main.tf", saved(MISSPELT));
    let run = check(&project, FIX);
    assert_eq!((run.status, &run.json()["fixed"]), (Some(0), &1.into()));
    assert_eq!(text(&project, "main.tf"), saved(SOUND));
}

#[test]
fn a_module_that_two_roots_share_is_fixed_once() {
    let caller = "module \"app\" {\n  source = \"../app\"\n}\n".to_owned() + PROVIDER;
    let project = with_chart()
        .file("a/main.tf", &caller)
        .file("b/main.tf", &caller)
        .file("app/main.tf", release(1, MISSPELT));
    assert_eq!(check(&project, FIX).json()["fixed"], 1);
    assert_eq!(text(&project, "app/main.tf"), release(1, SOUND));
}

#[test]
fn a_silenced_finding_is_not_fixed() {
    let ignored = "# tfvalues-ignore: unknown-field\n".to_owned() + &root(1, MISSPELT);
    let project = with_chart().file("a/main.tf", &ignored).file("b/main.tf", root(1, MISSPELT));
    check(&project, &["--write-baseline"]);
    assert_eq!(check(&project, FIX).json()["fixed"], 0);
    assert_eq!([text(&project, "a/main.tf"), text(&project, "b/main.tf")], [ignored, root(1, MISSPELT)]);
}

#[test]
fn a_diff_masks_secrets_and_writes_nothing() {
    let module = root(0, "{ security = { runasuser = 1 }, annotations = { a = sensitive(\"hunter2\") } }");
    let project = with_chart().file("main.tf", &module);
    insta::assert_snapshot!(project.run(&["check", "--diff", "--unsafe-fixes"]));
    assert_eq!(text(&project, "main.tf"), module);
}
