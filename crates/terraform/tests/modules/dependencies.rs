use tfvalues_terraform::Link;

use crate::Project;

const FILES: &str = r#"
resource "vpc" "main" {}
resource "group" "nodes" { vpc = vpc.main.id }
resource "role" "nodes" {}
locals { group = group.nodes.id }
module "app" {
  source     = "./app"
  count      = 1
  group      = local.group
  depends_on = [role.nodes]
}
resource "t" "outer" {
  set { value = module.app[0].group }
}
--- app/main.tf
variable "group" {}
data "shape" "this" {}
resource "t" "this" { values = [data.shape.this.cpus, var.group] }
output "group" { value = var.group }
"#;

fn ways(address: &str, past_resources: bool) -> Vec<String> {
    let project = Project::new(FILES);
    let configuration = project.configuration();
    let start = configuration.dependencies(&configuration.symbol(address).unwrap());
    let ways = configuration.upstream(start, past_resources).into_iter();
    ways.map(|way| way.iter().map(|hop| configuration.address(&hop.on)).collect::<Vec<_>>().join(" "))
        .collect()
}

#[test]
fn references_are_followed_through_outputs_variables_and_locals() {
    assert_eq!(
        ways("t.outer", false),
        ["module.app.output.group module.app.var.group local.group group.nodes"]
    );
}

#[test]
fn past_resources_the_depends_on_of_enclosing_calls_counts_too() {
    let expected = [
        "module.app.data.shape.this",
        "module.app.data.shape.this role.nodes",
        "module.app.var.group local.group group.nodes",
        "module.app.var.group local.group group.nodes vpc.main",
    ];
    assert_eq!(ways("module.app[0].t.this", true), expected);
}

#[test]
fn a_dependency_says_where_and_how_it_is_written() {
    let project = Project::new(FILES);
    let hops = project.configuration().dependencies(&project.configuration().symbol("module.app").unwrap());
    let found: Vec<_> = hops.iter().map(|hop| (hop.link.clone(), project.place(hop.span))).collect();
    assert_eq!(
        found,
        [(Link::Argument("group".into()), "main.tf:8".into()), (Link::DependsOn, "main.tf:9".into())]
    );
}

#[test]
fn a_modules_depends_on_is_noted_for_the_data_sources_inside_it() {
    let project = Project::new(FILES);
    let notes = |address, argument| {
        let value = project.evaluator.instance(address).unwrap().argument(argument).unwrap().value;
        project.evaluator.deferral_notes(&value.any_unknown().unwrap(), "`values`")
    };
    let [only] = &notes("module.app[0].t.this", "values")[..] else { panic!() };
    assert_eq!(project.place(only.label.span), "main.tf:9");
    assert!(notes("t.outer", "set").is_empty());
}
