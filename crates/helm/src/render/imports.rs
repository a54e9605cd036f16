//! `import-values`, which gives a chart defaults from its subcharts.

use std::collections::HashSet;

use tfvalues_data::{Map, Node};
use tfvalues_source::{KeyPath, Text};

use super::coalesce::{Nulls, coalesce, fill};
use super::error::Failure;
use super::unit::{Unit, lookup};

/// Gives each unit that has dependencies its defaults with theirs.
pub(super) fn import_values(root: &mut Unit) -> Result<(), Failure> {
    import(root, &KeyPath::root(), &mut HashSet::new())
}

/// Helm 3.18 rewrites a dependency's imports into a form that it cannot read again, so they work only under
/// the first of a chart's aliases. `done` holds the lineage and the dependency of those that it has read.
fn import(unit: &mut Unit, path: &KeyPath, done: &mut HashSet<(String, Text)>) -> Result<(), Failure> {
    for child in &mut unit.children {
        import(child, &path.key(child.name.as_str()), done)?;
    }
    if unit.dependencies.is_empty() {
        return Ok(());
    }
    let (mut defaults, mut imported) = (Map::new(), Map::new());
    coalesce(unit, &mut defaults, Nulls::Keep, path)?;
    for dependency in &unit.dependencies {
        if unit.guess.is_none() && !done.insert((unit.lineage.clone(), dependency.key().clone())) {
            continue;
        }
        for import in &dependency.imports {
            let keys = std::iter::once(dependency.key().as_str()).chain(import.child.split('.'));
            if let Some(table) = lookup(&defaults, keys).and_then(Node::as_map) {
                fill(&mut imported, &nested(&import.parent, table.clone()), Nulls::Keep);
            }
        }
    }
    fill(&mut defaults, &imported, Nulls::Keep);
    unit.defaults = Some(defaults);
    Ok(())
}

/// A map that holds `table` at the dotted `path`.
fn nested(path: &str, table: Map) -> Map {
    if path == "." {
        return table;
    }
    path.rsplit('.').fold(table, |inner, key| Map::from_iter([(key.into(), Node::map(inner))]))
}
