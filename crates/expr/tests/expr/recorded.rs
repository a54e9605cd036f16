//! Expressions with the real tools' answers, as scripts/record/expressions.py records them.

use std::fs;
use std::path::Path;

use tfvalues_expr::Dialect;
use tfvalues_source::MemoryWorld;

use crate::harness::Names;

/// Oddities of Terraform that are not copied. docs/expressions.md names them.
const KNOWN_DIFFERENCES: &[&str] = &[
    "true ? 1 : [for x in [1] : null.a]",
    "toset([0, -0])",
    "pow(6, 0.75)",
    "merge(true ? null : {a=1})",
    r#"textencodebase64("€", "ISO-8859-9")"#,
    r#"textdecodebase64("gQ==", "windows-1252")"#,
    r#"jsondecode("{\"e\\u0301\":1}")"#,
    r#"cidrhost("::ffff:10.0.0.0/120", 1)"#,
    r#"cidrsubnets("0.0.0.0/0", 1, 1)"#,
    r#"fileset("files", "{sub/*.yaml,a.txt}")"#,
    "[for t in [1] : templatestring(t, {})]",
    r#"provider::terraform::encode_expr({a=1,"b c"=[1,"x"],long={d=null},e=[{f=1},{g=2}]})"#,
];

fn with_files(world: MemoryWorld, data: &Path, path: &Path) -> MemoryWorld {
    match fs::read_dir(data.join(path)) {
        Ok(entries) => entries
            .fold(world, |world, entry| with_files(world, data, &path.join(entry.unwrap().file_name()))),
        Err(_) => world.with_file(path, fs::read(data.join(path)).unwrap()),
    }
}

fn check(file: &str, dialect: Dialect) {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data");
    let names =
        Names { world: with_files(MemoryWorld::new(), &data, Path::new("files")), ..Names::new(dialect) };
    let mut misses = Vec::new();
    for line in fs::read_to_string(data.join(file)).unwrap().lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let (expr, real) = (case["expr"].as_str().unwrap(), case["json"].as_str());
        let ours = names.json(expr);
        if (ours.as_deref() != real) != KNOWN_DIFFERENCES.contains(&expr) {
            misses.push(format!(
                "{expr}\n    real {}\n    ours {}",
                real.unwrap_or("fails"),
                ours.as_deref().unwrap_or("fails")
            ));
        }
    }
    assert!(
        misses.is_empty(),
        "{} differ, or are listed as differing and do not:\n{}",
        misses.len(),
        misses.join("\n")
    );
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

#[test]
fn the_kubernetes_providers_functions_agree_with_it() {
    check("kubernetes.jsonl", Dialect::Terraform);
}

/// The key is made afresh, so that none is kept in the repository.
#[test]
#[ignore = "needs the real tools"]
fn rsadecrypt_agrees_with_terraform() {
    let script = r#"set -e
        cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT
        openssl genrsa -traditional -out pkcs1 2048 && openssl pkey -in pkcs1 -out pkcs8
        ciphertext=$(printf 'café' | openssl pkeyutl -encrypt -inkey pkcs1 | openssl base64 -A)
        for key in pkcs1 pkcs8; do
            call="rsadecrypt(\"$ciphertext\", base64decode(\"$(openssl base64 -A -in $key)\"))"
            echo "$call" && echo "$call" | terraform console
        done"#;
    let output = std::process::Command::new("sh").args(["-c", script]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8(output.stdout).unwrap();
    let lines = Vec::from_iter(printed.lines());
    assert_eq!(lines.len(), 4);
    for pair in lines.chunks(2) {
        assert_eq!(Names::new(Dialect::Terraform).json(pair[0]).as_deref(), Some(pair[1]));
    }
}
