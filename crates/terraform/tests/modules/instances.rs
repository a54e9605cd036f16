use tfvalues_source::StepKind;
use tfvalues_terraform::{Form, Options, Status};

use crate::{Project, causes};

const SWITCHES: &str = r#"
variable "given" {}
resource "t" "on" {}
resource "t" "off" { count = 0 }
resource "t" "counted" { count = var.given }
resource "t" "keyed" { for_each = var.given }
module "off" {
  source   = "./m"
  for_each = {}
}
--- m/main.tf
resource "t" "inner" { count = 2 }
"#;

fn statuses(project: &Project) -> Vec<String> {
    let status = |status: &Status| match status {
        Status::On => "on".to_owned(),
        Status::StandIn { span, .. } => format!("stands in {}", project.place(*span)),
        Status::Forced { span } => format!("forced {}", project.place(*span)),
        Status::Off { span } => format!("off {}", project.place(*span)),
    };
    project.instances("t").iter().map(|it| format!("{} {}", it.address(), status(it.status()))).collect()
}

#[test]
fn every_block_gives_an_instance_that_says_whether_it_exists() {
    let expected = [
        "t.on on",
        "t.off off main.tf:3",
        "t.counted[0] stands in main.tf:4",
        "t.keyed[*] stands in main.tf:5",
        "module.off.t.inner off main.tf:8",
    ];
    assert_eq!(statuses(&Project::new(SWITCHES)), expected);
}

#[test]
fn what_is_off_can_be_forced_on_without_changing_what_others_see() {
    let project = Project::with(SWITCHES, Options { include_off: true, ..Options::default() });
    let forced: Vec<_> = statuses(&project).into_iter().filter(|it| it.contains("forced")).collect();
    let expected = [
        "t.off[0] forced main.tf:3",
        "module.off[*].t.inner[0] forced main.tf:8",
        "module.off[*].t.inner[1] forced main.tf:8",
    ];
    assert_eq!(forced, expected);
    assert_eq!(project.shown("[length(t.off), length(module.off)]"), "[0, 0]");
}

#[test]
fn a_forced_instance_reads_its_neighbours_as_if_they_were_on() {
    let files = r#"
        resource "n" "this" {
          count = 0
          name  = "apps"
        }
        resource "t" "this" {
          count     = 0
          namespace = n.this[0].name
        }
    "#;
    let project = Project::with(files, Options { include_off: true, ..Options::default() });
    assert_eq!(project.instances("t")[0].argument("namespace").unwrap().value.as_str(), Some("apps"));
}

#[test]
fn an_instance_is_found_by_its_address() {
    let project = Project::new(
        r#"
        module "m" {
          source   = "./m"
          for_each = toset(["a.b]"])
        }
        --- m/main.tf
        data "t" "this" { count = 2 }
        "#,
    );
    let address = r#"module.m["a.b]"].data.t.this[1]"#;
    assert_eq!(project.evaluator.instance(address).unwrap().address(), address);
    assert!(project.evaluator.instance(&address.replace("[1]", "[2]")).is_none());
}

#[test]
fn an_unknown_for_each_keeps_what_is_known_of_it() {
    let project =
        Project::new("resource \"r\" \"x\" {}\nresource \"t\" \"y\" { for_each = toset([\"a\", r.x.id]) }");
    let [only] = &project.evaluator.unknown_expansions()[..] else { panic!() };
    assert_eq!((&*only.address, &*only.attribute), ("t.y", "for_each"));
    assert_eq!(only.value.items().unwrap()[0].as_str(), Some("a"));
    assert_eq!(causes(&project.value("try(t.y[\"a\"].id, 1)")), ["Resource r.x id"]);
}

#[test]
fn static_and_dynamic_blocks_make_one_list_in_the_order_written() {
    let project = Project::new(
        r#"
        variable "given" {}
        resource "t" "this" {
          set { name = "first" }
          dynamic "set" {
            for_each = { k = ["x"] }
            iterator = outer
            content {
              dynamic "inner" {
                for_each = outer.value
                content { name = "${outer.key}${inner.key}${inner.value}" }
              }
            }
          }
          dynamic "none" {
            for_each = []
            content {}
          }
          dynamic "some" {
            for_each = var.given
            content { name = "fixed" }
          }
        }
        "#,
    );
    let instance = &project.instances("t")[0];
    let blocks = |name| instance.argument(name).unwrap().value.items().unwrap();
    let set = instance.argument("set").unwrap();
    assert_eq!(set.form, Form::Blocks);
    assert_eq!(set.value.to_hcl_line().as_str(), r#"[{ name = "first" }, { inner = [{ name = "k0x" }] }]"#);
    assert_eq!(project.place(blocks("set")[1].mark.span()), "main.tf:4");
    assert!(blocks("none").is_empty());
    let [stand_in] = &blocks("some")[..] else { panic!() };
    assert!(stand_in.mark.guess && stand_in.get("name").unwrap().as_str() == Some("fixed"));
    assert_eq!(causes(stand_in), ["Input var.given -"]);
}

#[test]
fn a_provider_is_inherited_or_passed() {
    let project = Project::new(
        r#"
        provider "t" { host = "default" }
        provider "t" {
          alias = "east"
          host  = "east"
        }
        resource "t" "own" { provider = t.east }
        module "inherits" { source = "./m" }
        module "passed" {
          source    = "./m"
          providers = { t = t.east }
        }
        --- m/main.tf
        provider "t" {}
        resource "t" "this" {}
        "#,
    );
    let host = |it: &tfvalues_terraform::Instance| it.provider().unwrap().argument("host").unwrap().value;
    let hosts: Vec<_> =
        project.instances("t").iter().map(|it| host(it).as_str().unwrap().to_owned()).collect();
    assert_eq!(hosts, ["east", "default", "east"]);
}

#[test]
fn a_value_remembers_each_name_and_call_on_its_way() {
    let project = Project::new(
        r#"
        locals { tag = "1.0" }
        module "m" {
          source = "./m"
          tag    = local.tag
        }
        --- m/main.tf
        variable "tag" {}
        output "echo" { value = var.tag }
        "#,
    );
    let origin = project.value("module.m.echo").mark.origin;
    let name = |kind: &StepKind| match kind {
        StepKind::Named(name) => name.to_string(),
        other => format!("{other:?}"),
    };
    let way: Vec<_> = origin.steps().iter().map(|step| name(&step.kind)).collect();
    assert_eq!(way, ["local.tag", "Passed(\"module.m.tag\")", "var.tag", "module.m.echo"]);
    assert_eq!(project.place(origin.span), "main.tf:1");
}

#[test]
fn a_tuple_beside_an_unknown_may_be_a_set() {
    let project = Project::new(
        r#"
        variable "enabled" { default = false }
        data "d" "this" {}
        resource "t" "this" { for_each = var.enabled ? data.d.this.names : [] }
        resource "t" "named" { for_each = var.enabled ? data.d.this.names : ["a"] }
        "#,
    );
    assert_eq!(statuses(&project), ["t.this off main.tf:3", "t.named[\"a\"] on"]);
    assert_eq!(project.findings(), [""; 0]);
    assert!(project.value("(false ? data.d.this.names : []) == []").mark.guess);
}

#[test]
fn dynamic_blocks_nest_in_json_too() {
    let project = Project::new(
        r#"
        --- main.tf.json
        {"resource": {"t": {"this": {"dynamic": {"outer": {"for_each": [["x"]], "content": {
          "dynamic": {"inner": {"for_each": "${outer.value}", "content": {"name": "${inner.value}"}}}
        }}}}}}}
        "#,
    );
    let outer = project.instances("t")[0].argument("outer").unwrap().value;
    assert_eq!(outer.to_hcl_line().as_str(), r#"[{ inner = [{ name = "x" }] }]"#);
}
