//! The limits of docs/plans.md.

use serde_json::{Value, json};

use crate::{Project, assert_refused, capped};

#[test]
fn a_plan_of_more_than_two_gibibytes_is_refused() {
    let project = Project::new();
    std::fs::File::create(project.path("plan.json")).unwrap().set_len(3 << 30).unwrap();
    assert_refused(&project, &["diff", "plan.json"], "cannot read plan.json");
}

#[test]
fn a_saved_plan_that_would_unpack_to_gibibytes_is_refused() {
    const UNPACKED_SIZE_OFFSET: usize = 24;
    let mut archive = include_bytes!("../data/plans/deferral/terraform.tfplan").to_vec();
    let size = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap() + UNPACKED_SIZE_OFFSET;
    archive[size..size + 4].copy_from_slice(&i32::MAX.to_le_bytes());
    assert_refused(
        &Project::new().file("tfplan", archive),
        &["diff", "tfplan"],
        "unpacks to more than 1024 MiB",
    );
}

#[test]
fn a_long_chain_of_changes_is_cut() {
    let address = |link: usize| format!("terraform_data.n{link}");
    let each = |entry: &dyn Fn(usize) -> Value| Value::from_iter((0..1_000).map(entry));
    let change = json!({"actions": ["update"], "before": {"input": "[1]"}, "after": {}, "after_unknown": {"input": true}});
    let plan = json!({
        "format_version": "1.2",
        "planned_values": {},
        "resource_changes": each(&|link| json!({"address": address(link), "mode": "managed", "type": "terraform_data", "change": change})),
        "relevant_attributes": each(&|link| json!({"resource": address(link), "attribute": ["input"]})),
        "configuration": {"root_module": {"resources": each(&|link| {
            json!({"address": address(link), "mode": "managed", "expressions": {"input": {"references": [address(link + 1)]}}})
        })}},
    });
    let project = Project::new().file("plan.json", plan.to_string());
    let run = capped(&project, &["why", "terraform_data.n0", "--plan", "plan.json"]);
    assert_eq!(run.stdout.matches("because its `input` is unknown").count(), 64, "{run}");
}
