//! What a problem tells its reader, and what must give none.

use tfvalues_data::yaml::{self, Dialect};
use tfvalues_data::{Node, Value};
use tfvalues_kube::{Outcome, Problem, ProblemKind, Suggestion, Target, validate};
use tfvalues_source::{FileKind, KeyPath, Mark, Origin, Reason, Sources, Text, Unknown, text};

use crate::{SAMPLES, sample_crds, validated};

fn pod(container: &str, spec: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata: {{name: web}}\nspec: {{containers: [{{name: a, image: a, {container}}}], {spec}}}"
    )
}

fn only_problem(manifest: impl Into<Text>) -> Problem {
    let [problem] = <[Problem; 1]>::try_from(validated(manifest, Target::Any).problems).unwrap();
    problem
}

fn unknown() -> Unknown {
    Unknown::new(Reason::Input, "var.x", Origin::NONE)
}

#[test]
fn a_misspelt_key_is_marked_and_named() {
    let source = pod("", "affinity: {nodeaffinity: {}}");
    let problem =
        only_problem(Text::of_file(&Sources::new().add("pod.yaml", FileKind::Config, source.as_str())));
    assert_eq!(problem.message.as_str(), "Kubernetes will drop `nodeaffinity`");
    assert_eq!(problem.detail.as_str(), "Affinity has no such field");
    assert_eq!(problem.path.to_string(), "spec.affinity.nodeaffinity");
    assert_eq!(&source[problem.mark.span().range()], "nodeaffinity");
}

#[test]
fn what_was_meant_is_suggested() {
    let (key, value) =
        (|key: &str| Suggestion::Key(key.into()), |value: &str| Suggestion::Value(value.into()));
    let moved = |path: &str| Suggestion::Move(path.parse().unwrap());
    let widget = |spec: &str| {
        format!(
            "{{apiVersion: example.com/v1, kind: Widget, metadata: {{name: w}}, spec: {{size: 1, {spec}}}}}"
        )
    };
    for (manifest, meant) in [
        (pod("", "node_selector: {}"), key("nodeSelector")),
        (pod("resources: {limits: {memroy: 1}}", ""), key("memory")),
        (pod("imagePullPolicy: always", ""), value("Always")),
        (pod("resources: {limits: {memory: 512MB}}", ""), value("512Mi")),
        (pod("volumeMounts: [{name: cache, mountPath: /c}]", "volumes: [{name: caches}]"), value("caches")),
        (pod("", "nodeAffinity: {}"), moved("spec.affinity.nodeAffinity")),
        (pod("tolerations: []", ""), moved("spec.tolerations")),
        ("{apiVersion: batch/v1beta1, kind: CronJob}".into(), value("batch/v1")),
        ("{apiVersion: autoscaling/v2beta2, kind: HorizontalPodAutoscaler}".into(), value("autoscaling/v2")),
        (widget("Mode: Fast"), key("mode")),
        (widget("mode: fast"), value("Fast")),
        (widget("most: 1"), moved("spec.limits.most")),
    ] {
        assert_eq!(only_problem(manifest.as_str()).suggestion, Some(meant), "{manifest}");
    }
}

#[test]
fn a_misspelt_required_field_is_one_refusal() {
    let widget = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, spec: {Size: 1}}";
    let containers = ["ports: [{containerport: 80}]", "livenessProbe: {httpget: {port: 80}}"];
    for manifest in [pod(containers[0], ""), pod(containers[1], ""), widget.into()] {
        let problem = only_problem(manifest);
        assert_eq!((problem.kind, problem.outcome), (ProblemKind::UnknownField, Outcome::Refused));
    }
}

#[test]
fn a_wrong_type_hides_what_is_below_it() {
    let problem = only_problem(pod("livenessProbe: text", ""));
    assert_eq!(
        (problem.message.as_str(), problem.rests_on_absence),
        ("`livenessProbe` must be a map, but is a string", false)
    );
    assert!(only_problem(pod("livenessProbe: {}", "")).rests_on_absence);
}

#[test]
fn a_conflict_names_both_fields() {
    let problem = only_problem(pod("resources: {requests: {cpu: 2}, limits: {cpu: 500m}}", ""));
    assert_eq!(problem.message.as_str(), "`cpu` is requested as `2`, but limited to `500m`");
    assert_eq!(problem.related[0].0.to_string(), "spec.containers[0].resources.limits.cpu");
}

#[test]
fn a_secret_is_neither_quoted_nor_hinted_at() {
    let manifest = pod("imagePullPolicy: @", "");
    let (before, after) = manifest.split_once('@').unwrap();
    let problem = only_problem(text![before, Text::from("always").with_secret(true), after]);
    assert_eq!(problem.message.to_string(), "`imagePullPolicy` cannot be `(sensitive)`");
    assert_eq!(problem.suggestion, None);
    let in_secret = only_problem("{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {key: hush!}}");
    assert!(!in_secret.message.as_str().contains("hush"));
}

#[test]
fn what_cannot_be_checked_says_why() {
    let reason = |manifest: Text| validated(manifest, Target::Any).unchecked.map(|reason| reason.to_string());
    let gadget = "{apiVersion: example.com/v1, kind: Gadget, metadata: {name: g}}";
    assert_eq!(reason(gadget.into()).unwrap(), "no CRD was found for `Gadget` in `example.com/v1`");
    assert!(reason(text!["{apiVersion: v1, kind: List, items: [", gadget, "]}"]).is_some());
    assert!(reason(Text::hole(unknown(), Mark::NONE)).is_some());
    assert_eq!(reason("# nothing".into()), None);
}

#[test]
fn the_items_of_a_list_are_checked() {
    let problem = only_problem(
        "{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Secret, metadata: {name: S}}]}",
    );
    assert_eq!(problem.path.to_string(), "items[0].metadata.name");
}

#[test]
fn nothing_unknown_in_a_valid_object_gives_a_problem() {
    let crds = sample_crds();
    for document in yaml::decode_all(&SAMPLES.into(), Dialect::Kubernetes).unwrap() {
        let mut paths: Vec<KeyPath> = Vec::new();
        document.root.walk(&mut |path, _| paths.push(path.clone()));
        for (path, blur) in paths
            .iter()
            .flat_map(|path| [(path, forget as fn(&mut Node, &KeyPath)), (path, hole), (path, open)])
        {
            let mut object = document.root.clone();
            blur(&mut object, path);
            let problems = validate(&object, Target::Any, &crds).problems;
            assert!(problems.is_empty(), "{path}: {problems:?}");
        }
    }
}

fn forget(object: &mut Node, path: &KeyPath) {
    object.at_mut(path).unwrap().value = Value::Unknown(unknown());
}

fn hole(object: &mut Node, path: &KeyPath) {
    if let Value::String(text) = &mut object.at_mut(path).unwrap().value {
        *text = text!["?", Text::hole(unknown(), Mark::NONE)];
    }
}

/// Takes the entry out, and leaves its map open.
fn open(object: &mut Node, path: &KeyPath) {
    if let Some((parent, key)) = path.parent().zip(path.last_key()) {
        let map = object.at_mut(&parent).unwrap().as_map_mut().unwrap();
        map.entries.shift_remove(key);
        map.open = Some(unknown());
    }
}

#[test]
fn a_problem_in_an_open_map_is_a_guess() {
    let manifest = text![pod("imagePullPolicy: 1", ""), "\n", Text::hole(unknown(), Mark::NONE)];
    assert!(only_problem(manifest).mark.guess);
}

#[test]
fn an_object_made_on_a_guess_is_checked_as_one() {
    let guessed = Text::from(pod("imagePullPolicy: always", "")).within(&Mark { guess: true, ..Mark::NONE });
    assert!(only_problem(guessed).mark.guess);
}

#[test]
fn a_fault_that_needs_a_guessed_field_is_a_guess() {
    let kind = Text::from("ClusterIP").within(&Mark { guess: true, ..Mark::NONE });
    let start = "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80, nodePort: 30080}], type: ";
    assert!(only_problem(text![start, kind, "}}"]).mark.guess);
}

#[test]
fn a_null_or_a_slip_that_the_user_wrote_is_no_absence() {
    for (kind, rests_on_absence) in [(FileKind::Config, false), (FileKind::Chart, true)] {
        for container in ["env: [null]", "env: [{names: A}]"] {
            let manifest = Sources::new().add("pod.yaml", kind, pod(container, "").as_str());
            assert_eq!(only_problem(Text::of_file(&manifest)).rests_on_absence, rests_on_absence);
        }
    }
}

#[test]
fn bytes_in_thousandths_are_a_warning_unless_they_are_refused() {
    let problem = only_problem(pod("resources: {limits: {memory: 512m}}", ""));
    assert_eq!(
        (problem.outcome, problem.suggestion),
        (Outcome::Misread, Some(Suggestion::Value("512Mi".into())))
    );
    let below_request = pod("resources: {limits: {memory: 512m}, requests: {memory: 1Mi}}", "");
    assert_eq!(only_problem(below_request).outcome, Outcome::Refused);
    let as_the_server_prints = pod("resources: {limits: {memory: 1288490188800m, cpu: 512m}}", "");
    assert!(validated(as_the_server_prints, Target::Any).problems.is_empty());
}

#[test]
fn a_small_bare_number_of_bytes_is_a_warning() {
    let requesting = |amount: &str| pod(&format!("resources: {{requests: {{memory: {amount}}}}}"), "");
    for amount in ["512", "'512'"] {
        assert_eq!(only_problem(requesting(amount)).outcome, Outcome::Misread);
    }
    for amount in ["0", "1", "536870912", "1Ki"] {
        assert!(validated(requesting(amount), Target::Any).problems.is_empty());
    }
}

#[test]
fn a_quota_and_an_autoscaler_count_bytes_too() {
    let quota = "{apiVersion: v1, kind: ResourceQuota, metadata: {name: a},
        spec: {hard: {limits.cpu: 512m, limits.memory: 512m}}}";
    let autoscaler = "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {
        scaleTargetRef: {kind: Deployment, name: a}, maxReplicas: 2,
        metrics: [{type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 512m}}}]}}";
    for manifest in [quota, autoscaler] {
        assert_eq!(only_problem(manifest).outcome, Outcome::Misread);
    }
}

#[test]
fn root_is_forbidden_by_the_settings_in_force() {
    for (own, pods, is_forbidden) in [
        ("runAsUser: 0, runAsNonRoot: true", "", true),
        ("runAsUser: 0", "runAsNonRoot: true", true),
        ("runAsNonRoot: true", "runAsUser: 0", true),
        ("runAsUser: 0, runAsNonRoot: false", "runAsNonRoot: true", false),
        ("runAsUser: 1", "runAsUser: 0, runAsNonRoot: true", false),
    ] {
        let manifest = pod(&format!("securityContext: {{{own}}}"), &format!("securityContext: {{{pods}}}"));
        let outcome = validated(manifest, Target::Any).problems.first().map(|problem| problem.outcome);
        assert_eq!(outcome, is_forbidden.then_some(Outcome::Likely), "{own}; {pods}");
    }
}

#[test]
fn a_fraction_is_quoted() {
    let problem = only_problem(pod("", "priority: 2.5"));
    assert_eq!(problem.message.as_str(), "`priority` must be a whole number, but is 2.5");
}

#[test]
fn a_list_needs_a_list_of_items() {
    assert_eq!(only_problem("{apiVersion: v1, kind: List, items: null}").outcome, Outcome::Likely);
    assert!(validated("{apiVersion: v1, kind: List, items: []}", Target::Any).problems.is_empty());
}

#[test]
fn the_core_group_may_be_written_as_an_empty_one() {
    let validation = validated("{apiVersion: /v1, kind: ConfigMap, metadata: {name: a}}", Target::Any);
    assert!(validation.problems.is_empty() && validation.unchecked.is_none());
}
