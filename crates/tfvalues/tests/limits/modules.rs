//! The limits of docs/terraform.md.

use crate::project::Project;
use crate::{assert_refused, capped};

const CHECK: &[&str] = &["check", "--offline"];

fn release(arguments: &str) -> String {
    format!(
        "resource \"helm_release\" \"app\" {{\n  name = \"app\"\n  chart = \"acme/app\"\n  {arguments}\n}}\n"
    )
}

/// Modules `m0`, `m1` and so on, each of which calls the next `calls` times. The last has a release.
fn nested(depth: usize, calls: usize, repetition: &str) -> Project {
    let root = Project::new().file("main.tf", "module \"m\" { source = \"./m0\" }");
    (0..depth).fold(root.file(&format!("m{depth}/main.tf"), release("")), |project, level| {
        let call =
            |at| format!("module \"c{at}\" {{\n  source = \"../m{}\"\n  {repetition}\n}}\n", level + 1);
        project.file(&format!("m{level}/main.tf"), (0..calls).map(call).collect::<String>())
    })
}

/// A release that reads the last of `length` locals, each of which wraps the one before.
fn chain(length: usize, wrap: impl Fn(String) -> String) -> Project {
    let link = |at: usize| format!("  l{} = {}\n", at + 1, wrap(format!("local.l{at}")));
    let locals: String = (0..length).map(link).collect();
    let values = format!("values = [local.l{length}]");
    Project::new().file("main.tf", format!("locals {{\n  l0 = \"\"\n{locals}}}\n{}", release(&values)))
}

#[test]
fn a_huge_file() {
    assert_refused(&Project::new().file("main.tf", "\n".repeat((16 << 20) + 1)), CHECK, "16 MiB");
}

#[test]
fn modules_nested_too_deeply() {
    assert_refused(&nested(70, 1, ""), CHECK, "more than 64 deep");
}

#[test]
fn module_calls_that_double_at_each_level() {
    assert_refused(&nested(40, 2, "count = 0"), CHECK, "more than 50000 module calls");
}

#[test]
fn a_huge_count() {
    let project = Project::new().file("main.tf", release("count = 1e15"));
    assert_refused(&project, CHECK, "more than 200000 instances");
}

#[test]
fn counts_that_multiply() {
    assert_refused(&nested(6, 1, "count = 150000"), CHECK, "more than 200000 instances");
}

#[test]
fn dynamic_blocks_that_multiply() {
    let nest = |inner, _| format!("dynamic \"set\" {{\nfor_each = range(1000)\ncontent {{\n{inner}\n}}\n}}");
    let project = Project::new().file("main.tf", release(&(0..4).fold(String::new(), nest)));
    assert_refused(&project, CHECK, "more than 200000 instances");
}

#[test]
fn a_long_chain_of_references() {
    assert!(!capped(&chain(1_900, |inner| inner), CHECK).to_string().contains("chained too deeply"));
    assert_refused(&chain(50_000, |inner| inner), CHECK, "chained too deeply");
}

#[test]
fn a_chain_of_deep_expressions() {
    let deep = |inner| format!("{}{inner}{}", "lower(".repeat(150), ")".repeat(150));
    assert_refused(&chain(2_100, deep), CHECK, "chained too deeply");
}

#[test]
fn syntax_nested_too_deeply() {
    let deep = "[".repeat(1_000_000);
    for (name, text) in [("main.tf", format!("locals {{ a = {deep}")), ("main.tf.json", deep.clone())] {
        assert_refused(&Project::new().file(name, text), CHECK, "more than 1000 levels");
    }
    let project = Project::new().file("t.tftpl", format!("${{{deep}"));
    assert_refused(&project, &["eval", r#"try(templatefile("t.tftpl", {}), 1)"#], "more than 1000 levels");
}

#[test]
fn endless_syntax_errors() {
    for (name, text) in [
        ("main.tf", "a = 'x'\n".repeat(1_000_000)),
        ("main.tf", "a = 1\n".repeat(100_000)),
        ("main.tf.json", format!("[{}1]", "1,".repeat(100_000))),
    ] {
        let printed = capped(&Project::new().file(name, text), CHECK).to_string();
        assert!(printed.contains("after 20 faults"), "{printed}");
        assert_eq!(printed.matches("error[syntax-error]").count(), 20);
    }
}
