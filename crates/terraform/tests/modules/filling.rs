//! Whatever is known while an input is unknown stays the same once that input is filled in.

use std::collections::HashMap;

use tfvalues_expr::Value;
use tfvalues_terraform::Options;

use crate::Project;

const FILES: &str = r#"
variable "names" { type = set(string) }
resource "t" "counted" {
  count = length(var.names)
  name  = "c${count.index}"
}
resource "t" "keyed" {
  for_each = var.names
  name     = "k"
}
resource "t" "blocks" {
  name = "b"
  dynamic "rule" {
    for_each = var.names
    content { name = "dynamic" }
  }
  rule { name = "static" }
}
module "single" {
  source = "./m"
  given  = { fixed = "f", names = var.names }
}
module "keyed" {
  source   = "./m"
  for_each = var.names
  given    = { fixed = "f" }
}
--- m/main.tf
variable "given" {}
output "echo" { value = var.given }
"#;

const READS: [&str; 10] = [
    "t.counted[0].name",
    "length(t.counted)",
    "t.counted[*].name",
    "t.keyed[\"a\"].name",
    "t.blocks.name",
    "t.blocks.rule[0].name",
    "length(t.blocks.rule)",
    "module.single.echo.fixed",
    "module.single.echo.names",
    "module.keyed[\"a\"].echo.fixed",
];

fn results(project: &Project) -> Vec<Value> {
    READS.iter().map(|read| project.value(&format!("try({read}, \"fallback\")"))).collect()
}

#[test]
fn what_is_known_without_an_input_holds_for_any() {
    let unfilled = Project::new(FILES);
    let claims = results(&unfilled);
    assert_eq!(claims.iter().filter(|claim| claim.is_known()).count(), 2);
    for names in ["[]", "[\"a\"]", "[\"b\", \"c\"]"] {
        let inputs = HashMap::from([("names".to_owned(), unfilled.value(names))]);
        let filled = results(&Project::with(FILES, Options { inputs, ..Options::default() }));
        for ((claim, result), read) in claims.iter().zip(filled).zip(READS) {
            assert!(result.is_known() && claim.equals(&result) != Some(false), "{read} with {names}");
        }
    }
}
