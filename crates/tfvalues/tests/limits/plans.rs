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

/// Updates of `terraform_data.n0` and so on, each with an unknown `input` that refers to the one that `next` gives.
fn chain(length: usize, next: impl Fn(usize) -> usize) -> Project {
    let address = |link: usize| format!("terraform_data.n{link}");
    let each = |entry: &dyn Fn(usize) -> Value| Value::from_iter((0..length).map(entry));
    let change = json!({"actions": ["update"], "before": {"input": "[1]"}, "after": {}, "after_unknown": {"input": true}});
    project(json!({
        "resource_changes": each(&|link| json!({"address": address(link), "mode": "managed", "type": "terraform_data", "change": change})),
        "relevant_attributes": each(&|link| json!({"resource": address(link), "attribute": ["input"]})),
        "configuration": {"root_module": {"resources": each(&|link| {
            json!({"address": address(link), "mode": "managed", "expressions": {"input": {"references": [address(next(link))]}}})
        })}},
    }))
}

fn project(mut plan: Value) -> Project {
    (plan["format_version"], plan["planned_values"]) = (json!("1.2"), json!({}));
    Project::new().file("plan.json", plan.to_string())
}

const LINK: &str = "because its `input` is unknown";

#[test]
fn a_long_chain_of_changes_is_cut() {
    let run = capped(&chain(1_000, |link| link + 1), &["why", "terraform_data.n0", "--plan", "plan.json"]);
    assert_eq!(run.stdout.matches(LINK).count(), 64, "{run}");
}

#[test]
fn a_chain_is_cut_too_where_its_far_end_was_explained_first() {
    let run = capped(&chain(300, |link| link.saturating_sub(1)), &["diff", "plan.json"]);
    let longest = run.stdout.split("\n\n").map(|resource| resource.matches(LINK).count()).max();
    assert_eq!(longest, Some(64));
}

/// A thousand new instances of a block, a read that waits for them, and an update that refers to them.
fn many_instances() -> Project {
    let change = |address: String, mode: &str, action: &str, unknown: &str| {
        let sides = json!({"actions": [action], "before": {"input": "[1]"}, "after": {}, "after_unknown": {unknown: true}});
        json!({"address": address, "mode": mode, "type": "any", "change": sides})
    };
    let many = || (0..1_000).map(|index| format!("terraform_data.many[{index}]"));
    let mut changes = Vec::from_iter(many().map(|address| change(address, "managed", "create", "id")));
    changes.push(change("data.local_file.read".into(), "data", "read", "content"));
    changes.push(change("terraform_data.user".into(), "managed", "update", "input"));
    project(json!({
        "resource_changes": changes,
        "relevant_attributes": Value::from_iter(many().map(|address| json!({"resource": address, "attribute": ["id"]}))),
        "configuration": {"root_module": {"resources": [
            {"address": "terraform_data.many", "mode": "managed"},
            {"address": "data.local_file.read", "mode": "data", "depends_on": ["terraform_data.many"]},
            {"address": "terraform_data.user", "mode": "managed", "expressions": {"input": {"references": ["terraform_data.many"]}}},
        ]}},
    }))
}

#[test]
fn two_of_the_changes_that_hold_back_a_read_are_named() {
    let run = capped(&many_instances(), &["why", "data.local_file.read", "--plan", "plan.json"]);
    assert!(run.stdout.contains("after 1000 pending changes"), "{run}");
    assert_eq!(run.stdout.matches("will be created").count(), 2, "{run}");
}

#[test]
fn without_the_source_four_instances_stand_for_their_block() {
    let run = capped(&many_instances(), &["diff", "plan.json", "--format", "json"]);
    assert_eq!(run.json()["resources"][0]["unknown"][0]["causes"].as_array().unwrap().len(), 4, "{run}");
}

#[test]
fn a_comment_fits_however_much_changes() {
    let values: String = (0..300).map(|key| format!("key{key}: {}\n", "é".repeat(40))).collect();
    let sides = json!({"actions": ["update"], "before": {"values": ["a: 1"]}, "after": {"values": [values]}});
    let release = |index| json!({"address": format!("helm_release.x[{index}]"), "mode": "managed", "type": "helm_release", "change": sides});
    let plan = project(json!({"resource_changes": Value::from_iter((0..60).map(release))}));
    let comment = capped(&plan, &["diff", "plan.json", "--format", "markdown"]).stdout;
    assert!((60_000..=65_000).contains(&comment.len()), "{}", comment.len());
    assert!(comment.contains("more lines left out") && comment.contains("more resources left out"));
    assert_eq!(comment.matches("<details").count(), comment.matches("```\n\n</details>").count());
}
