//! `tfvalues diff`, on plans recorded from the real tools.

use std::fs;

use serde_json::{Value, json};

use crate::plans::{APPLIED, Case, assert_foretells};
use crate::project::{BINARY, Project, Run};

/// Asserts the causes of each unknown leaf of a resource, as "path: cause, cause". They are model-labelled.
#[track_caller]
fn assert_causes(run: &Run, address: &str, expected: &[&str]) {
    let diff = run.json();
    let entries = diff["resources"].as_array().unwrap().iter().filter(|entry| entry["address"] == address);
    let line = |leaf: &Value| {
        let causes =
            leaf["causes"].as_array().unwrap().iter().map(|cause| cause["address"].as_str().unwrap());
        format!("{}: {}", leaf["path"].as_str().unwrap(), Vec::from_iter(causes).join(", "))
    };
    let found: Vec<String> =
        entries.flat_map(|entry| entry["unknown"].as_array().unwrap()).map(line).collect();
    assert_eq!(found, expected, "{}", run.stderr);
}

const AS_JSON: &[&str] = &["--format", "json"];

#[test]
fn whatever_is_called_known_is_what_the_apply_gave() {
    for (name, tool) in APPLIED {
        let case = Case::new(name);
        let diff =
            case.run(&["diff", &format!("{tool}.plan.json"), "--format", "json", "--show-sensitive"]).json();
        assert_eq!(diff["warnings"], json!([]), "{name}");
        let held = fs::read(case.path(&format!("{tool}.held.json"))).unwrap();
        assert_foretells(&diff, &serde_json::from_slice(&held).unwrap());
    }
}

#[test]
fn no_format_prints_a_secret() {
    for name in ["adoption", "documents", "ephemeral", "lifecycle", "provider-2", "provider-3", "routes"] {
        let case = Case::new(name);
        let assert_silent = |format| {
            let run = case.diff(&["--format", format, "--manifests"]);
            assert!(run.status == Some(0) && !run.to_string().contains("FAKE-SECRET"), "{run}");
        };
        ["text", "json", "markdown"].into_iter().for_each(assert_silent);
        // Only the source knows of the secret that `terraform_data` lets slip.
        if name != "documents" {
            fs::remove_file(case.path("main.tf")).unwrap();
            assert_silent("json");
        }
    }
}

#[test]
fn a_disabled_resource_is_null_and_hides_nothing() {
    let run = Case::new("enabled").run(&["diff", "tofu.plan.json", "--format", "json"]);
    assert_causes(&run, "terraform_data.settings", &["bucket: random_id.bucket"]);
}

#[test]
fn ephemeral_values_hide_none_of_their_neighbours() {
    for plan in ["terraform.plan.json", "tofu.plan.json"] {
        let run = Case::new("ephemeral").run(&["diff", plan, "--format", "json"]);
        assert_causes(&run, "helm_release.app", &["bucket: random_id.bucket"]);
        assert!(!run.to_string().contains("FAKE-SECRET"), "{run}");
    }
}

#[test]
fn each_way_of_deferring_a_read_is_traced_to_its_change() {
    for plan in ["terraform.plan.json", "tofu.plan.json"] {
        assert_causes(
            &Case::new("deferral").run(&["diff", plan, "--format", "json"]),
            "terraform_data.report",
            &[
                "behindModuleInput: terraform_data.upstream",
                "behindUnchanged: terraform_data.upstream",
                "byArgument: terraform_data.direct",
                "byDeletedInstance: terraform_data.shrinking[1]",
                "byDependsOn: terraform_data.named",
                "byForEach: terraform_data.direct",
                "byModuleNamed: module.changing.terraform_data.this",
                "byOtherRead: terraform_data.named",
                "byPostcondition: terraform_data.upstream",
                "byUnknownArgument: terraform_data.file_name",
            ],
        );
    }
}

#[test]
fn a_knock_on_change_names_what_set_it_off_too() {
    assert_causes(
        &Case::new("documents").diff(AS_JSON),
        "terraform_data.causes",
        &[
            "knockOn: random_id.second, random_id.first",
            "passedOn: terraform_data.relay, random_id.first",
            "run: uuid()",
            "time: timestamp()",
        ],
    );
}

#[test]
fn a_number_beside_an_unknown_is_known_once_anything_tells_its_type() {
    let run = Case::new("documents").diff(AS_JSON);
    assert_causes(&run, "terraform_data.unified", &["untold2: its type", "withString.b: random_id.first"]);
}

#[test]
fn only_the_holes_stay_unknown_however_a_document_is_put_together() {
    let run = Case::new("idioms").diff(AS_JSON);
    let ways = "attempted chosen coalesced filled formatted heredoc joined recoded replaced trimmed";
    for way in ways.split(' ') {
        assert_causes(&run, &format!("terraform_data.document[\"{way}\"]"), &["id: random_pet.id"]);
    }
    assert_causes(&run, r#"terraform_data.document["unquoted"]"#, &[": random_pet.id"]);
    let leaves = [r#"annotations["example.test/id"]"#, "identity.role", "zones[2]"];
    let expected = leaves.map(|path| format!("{path}: random_pet.id"));
    assert_causes(&run, "module.addon.helm_release.this[0]", &expected.each_ref().map(String::as_str));
}

#[test]
fn live_values_are_hidden_unless_an_import_block_accounts_for_them() {
    let case = Case::new("adoption").edited("terraform.plan.json", "\"importing\"", "\"other\"");
    let run = case.diff(&[]);
    assert_eq!(run.stdout.matches("~ replicas  (sensitive) → 2").count(), 2, "{run}");
}

#[test]
fn a_read_waits_only_for_its_own_instance_of_a_module() {
    let run = Case::new("partial").diff(AS_JSON);
    let cause = r#"motd: module.tenant["b"].terraform_data.gate"#;
    assert_causes(&run, r#"module.tenant["b"].terraform_data.policy"#, &[cause]);
}

#[test]
fn a_failed_plan_names_the_unknown_count_and_member() {
    for plan in ["terraform.plan.json", "tofu.plan.json"] {
        let run = Case::new("expansion").run(&["diff", plan, "--format", "json"]);
        assert_causes(&run, "terraform_data.counted", &[": random_integer.shards[0]"]);
        assert_causes(&run, "module.sites", &["[1]: random_integer.shards[0]"]);
    }
}

#[test]
fn each_case_reads_well() {
    for name in
        ["adoption", "deferral", "documents", "expansion", "lifecycle", "partial", "provider-2", "routes"]
    {
        insta::assert_snapshot!(name, Case::new(name).diff(&[]));
    }
}

#[test]
fn manifests_are_compared_across_chart_versions_without_their_random_parts() {
    insta::assert_snapshot!(Case::new("provider-3").diff(&["--manifests"]));
}

#[test]
fn without_the_source_the_plan_alone_is_shown() {
    let case = Case::new("provider-3");
    fs::remove_file(case.path("main.tf")).unwrap();
    insta::assert_snapshot!(case.diff(&[]));
}

#[test]
fn a_module_that_is_not_installed_is_followed_through_the_plans_outline() {
    let case = Case::new("partial").edited("main.tf", "./tenant", "example/tenant/local");
    let run = case.diff(AS_JSON);
    let policy = r#"module.tenant["b"].terraform_data.policy"#;
    assert_causes(&run, policy, &[r#": module.tenant["b"].terraform_data.gate"#]);
    assert!(run.stdout.contains("module.tenant is not installed, so only the plan is shown"), "{run}");
    let why = case.run(&["why", "helm_release.collections", "fromCall", "--plan", "terraform.plan.json"]);
    assert!(why.stdout.contains(r#"module.tenant["a"].terraform_data.gate will be updated"#), "{why}");
}

#[test]
fn an_installed_module_is_seen_through_like_a_local_one() {
    let case = Case::new("partial").edited("main.tf", "./tenant", "example/tenant/local");
    let record =
        json!({"Key": "tenant", "Source": "registry.terraform.io/example/tenant/local", "Dir": "tenant"});
    fs::create_dir_all(case.path(".terraform/modules")).unwrap();
    fs::write(case.path(".terraform/modules/modules.json"), json!({"Modules": [record]}).to_string())
        .unwrap();
    assert_eq!(case.diff(AS_JSON).json(), Case::new("partial").diff(AS_JSON).json());
}

#[test]
fn edited_source_is_noticed_and_not_believed() {
    let edits = [
        ("byte_length = 2", "byte_length = 3", "`byte_length` of random_id.bucket"),
        (
            "files-${random_id.bucket.hex}",
            "files-${random_id.bucket.dec}",
            "`values` of helm_release.entries",
        ),
        ("locals {", "resource \"random_pet\" \"x\" {}\nlocals {", "random_pet.x is new"),
        ("\"known_secret\"", "\"renamed\"", "helm_release.known_secret is gone"),
        ("bucket = \"overridden\"", "bucket = \"other\"", "gives another `values` than the plan holds"),
        ("resource \"", "resource \"other_", "another module's plan"),
        ("locals {", "locals {{", "do not parse"),
    ];
    for (from, to, message) in edits {
        let run = Case::new("provider-3").edited("main.tf", from, to).diff(&[]);
        assert!(run.to_string().contains(message) && !run.stdout.contains("files-(known"), "{run}");
    }
}

#[test]
fn an_assumed_workspace_is_owned_up_to() {
    let case = Case::new("provider-3").edited(
        "main.tf",
        "sensitive(\"FAKE-SECRET-password-",
        "sensitive(\"FAKE-SECRET-password-${substr(terraform.workspace, 0, 0)}",
    );
    let run = case.diff(&[]);
    assert!(
        run.stderr.contains("`default` is assumed") && run.stdout.contains("3 changed, 1 unknown"),
        "{run}"
    );
}

#[test]
fn a_secret_that_was_a_key_is_hidden_with_the_one_that_replaces_it() {
    let case = Case::new("documents").edited(
        "terraform.plan.json",
        r#"{\"FAKE-SECRET-token\":1}"#,
        r#"{\"FAKE-SECRET-old\":1}"#,
    );
    let run = case.diff(&[]);
    assert!(run.stdout.contains("~ tenants  (sensitive)") && !run.stdout.contains("FAKE-SECRET"), "{run}");
}

#[test]
fn comments_and_spacing_are_no_edit() {
    let case = Case::new("provider-3");
    let before = case.diff(AS_JSON).json();
    assert_eq!(case.edited("main.tf", "\n", " # note\r\n").diff(AS_JSON).json(), before);
}

#[test]
fn each_wrong_file_is_named_for_what_it_is() {
    let case = Case::new("deferral");
    let [plan, saved] =
        ["terraform.plan.json", "terraform.tfplan"].map(|it| fs::read(case.path(it)).unwrap());
    let encrypted = fs::read(Case::new("encrypted").path("tofu.tfplan")).unwrap();
    let files: [(&[u8], &str); 11] = [
        (b" \n", "is empty"),
        (br#"{"version": 4, "lineage": "x", "resources": []}"#, "is a state"),
        (br#"{"format_version": "1.0", "values": {}}"#, "is a state"),
        (b"{\"@level\": \"info\"}\n{\"@level\": \"info\"}\n", "is the log"),
        (b"\x1b[0mTerraform will perform the following actions:", "is not JSON"),
        (b"[1]", "is JSON, but not a plan"),
        (&encrypted, "OpenTofu encrypted"),
        (br#"{"format_version": "2.0", "resource_changes": {}}"#, "in format 2"),
        (
            br#"{"format_version": "1.2", "planned_values": {}, "errored": "FAKE-SECRET"}"#,
            "is damaged at line 1",
        ),
        (&plan[..plan.len() / 2], "is cut short"),
        (&saved[..saved.len() / 2], "is a saved plan that is cut short"),
    ];
    for (contents, message) in files {
        let run = Project::new().file("given", contents).run(&["diff", "given"]);
        assert!(
            run.status == Some(2) && run.stderr.contains(message) && !run.stderr.contains("FAKE"),
            "{run}"
        );
    }
}

#[test]
fn a_plan_is_read_from_a_pipe_and_as_powershell_saves_it() {
    let case = Case::new("targeted");
    let (plan, expected) = (case.path("terraform.plan.json"), case.diff(&[]).stdout);
    let mut piped = case.project.command(BINARY);
    piped.args(["--chdir", "targeted", "diff", "-"]).stdin(fs::File::open(&plan).unwrap());
    assert_eq!(Run::of(&mut piped).stdout, expected);
    let text = format!("\u{feff}{}\r\n", fs::read_to_string(&plan).unwrap());
    fs::write(&plan, Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
    assert_eq!(case.diff(&[]).stdout, expected);
}

/// A plan that updates a release for each of `values`, whose old values were `a: 1`.
fn plan_of(values: &[(&str, &str)]) -> Project {
    let change = |(key, values): &(&str, &str)| {
        let sides =
            json!({"actions": ["update"], "before": {"values": ["a: 1"]}, "after": {"values": [values]}});
        json!({"address": format!("helm_release.x[{key:?}]"), "mode": "managed", "type": "helm_release", "change": sides})
    };
    let changes = Value::from_iter(values.iter().map(change));
    Project::new().file(
        "plan.json",
        json!({"format_version": "1.2", "planned_values": {}, "resource_changes": changes}).to_string(),
    )
}

#[test]
fn the_detailed_exit_status_is_terraforms() {
    let status = |project: Project| project.run(&["diff", "plan.json", "-detailed-exitcode"]).status;
    assert_eq!(status(plan_of(&[("k", "{a: 1.0}")])), Some(0));
    assert_eq!(status(Project::new()), Some(1));
    assert_eq!(status(plan_of(&[("k", "a: 2")])), Some(2));
}

#[test]
fn users_text_stays_text_in_a_comment() {
    let project = plan_of(&[("</summary><img src=x> @all", "a: \"````\\n</details>\\e[2J\"")]);
    insta::assert_snapshot!(project.run(&["diff", "plan.json", "--format", "markdown"]));
}
