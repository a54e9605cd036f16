//! Expressions with the real tools' answers, as scripts/record/expressions.py records them.

use std::fs;
use std::path::Path;

use tfvalues_expr::Dialect;
use tfvalues_source::MemoryWorld;

use crate::harness::Names;

fn with_files(world: MemoryWorld, data: &Path, path: &Path) -> MemoryWorld {
    match fs::read_dir(data.join(path)) {
        Ok(entries) => entries.fold(world, |world, entry| with_files(world, data, &path.join(entry.unwrap().file_name()))),
        Err(_) => world.with_file(path, fs::read(data.join(path)).unwrap()),
    }
}

fn check(file: &str, dialect: Dialect) {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data");
    let names = Names { world: with_files(MemoryWorld::new(), &data, Path::new("files")), ..Names::new(dialect) };
    let mut misses = Vec::new();
    for line in fs::read_to_string(data.join(file)).unwrap().lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let (expr, real) = (case["expr"].as_str().unwrap(), case["json"].as_str());
        let ours = names.json(expr);
        if ours.as_deref() != real {
            misses.push(format!("{expr}\n    real {}\n    ours {}", real.unwrap_or("fails"), ours.as_deref().unwrap_or("fails")));
        }
    }
    assert!(misses.is_empty(), "{} differ:\n{}", misses.len(), misses.join("\n"));
}

#[test]
fn the_language_agrees_with_terraform() {
    check("language.jsonl", Dialect::Terraform);
}

#[test]
fn edge_cases_agree_with_terraform() {
    check("functions.jsonl", Dialect::Terraform);
}

#[test]
fn opentofus_own_functions_agree_with_it() {
    check("opentofu.jsonl", Dialect::OpenTofu);
}
