//! What the template functions do with the maps and lists that they are given.

use super::flow::{Atom, Dict, Flow, Possible, literal};
use super::names::Edge;

impl Flow {
    /// The result of any function but `include` and `tpl`.
    pub(super) fn call(&mut self, function: &str, arguments: &[Possible]) -> Possible {
        let function = function.strip_prefix("must").unwrap_or(function).to_ascii_lowercase();
        let dict = match (function.as_str(), arguments) {
            ("default" | "coalesce" | "or" | "and", _) => return union(arguments),
            ("ternary", [either @ .., _]) | ("required", [_, either @ ..]) => return union(either),
            ("index" | "get", [container, keys @ ..]) => return self.follow(container, keys),
            ("dig", [keys @ .., fallback, container]) => return &self.follow(container, keys) | fallback,
            ("haskey", [container, key]) => {
                self.index(container, key);
                return [Atom::Other].into();
            }
            ("first", [list]) => return self.member(list, Edge::Key("0")),
            ("last", [list]) => return self.member(list, Edge::Any),
            ("set" | "unset" | "merge" | "mergeoverwrite", [container, rest @ ..]) => {
                return self.mutate(&function, container, rest);
            }
            ("toyaml" | "toyamlpretty" | "tojson" | "toprettyjson" | "torawjson" | "totoml", [value]) => {
                self.pass_on(value);
                return computed(arguments);
            }
            ("print" | "printf" | "cat", _) => return formatted(arguments),
            ("dict", _) => dict(arguments),
            ("list" | "tuple", _) => Dict::positions("", arguments.iter().cloned()),
            ("split" | "splitlist", [separator, text]) => match literal(separator).zip(literal(text)) {
                Some((separator, text)) => {
                    let prefix = if function == "split" { "_" } else { "" };
                    Dict::positions(
                        prefix,
                        text.split(separator).map(|part| [Atom::Literal(part.into())].into()),
                    )
                }
                None => return computed(arguments),
            },
            ("eq", [left, right]) if literal(left).zip(literal(right)).is_some_and(|(a, b)| a != b) => {
                return [Atom::False].into();
            }
            ("deepcopy" | "omit", [source, keys @ ..]) => {
                keys.iter().for_each(|key| _ = self.index(source, key));
                Dict::copy(source.clone())
            }
            ("pick", [source, keys @ ..]) => {
                dict(&keys.iter().flat_map(|key| [key.clone(), self.index(source, key)]).collect::<Vec<_>>())
            }
            ("pluck", [key, sources @ ..]) => Dict::list(self.index(&union(sources), key)),
            ("keys", _) => {
                self.member(&union(arguments), Edge::Any);
                Dict::list(self.keys(&union(arguments)))
            }
            ("append" | "push" | "prepend", [list, item]) => Dict::list(&self.member(list, Edge::Any) | item),
            ("values" | "concat", _) => Dict::list(self.member(&union(arguments), Edge::Any)),
            (
                "compact" | "uniq" | "without" | "rest" | "initial" | "reverse" | "slice" | "sortalpha",
                [list, ..],
            ) => Dict::list(self.member(list, Edge::Any)),
            ("chunk", [_, list]) => Dict::list(list.clone()),
            _ => return computed(arguments),
        };
        [self.add(dict)].into()
    }

    fn follow(&mut self, container: &Possible, keys: &[Possible]) -> Possible {
        keys.iter().fold(container.clone(), |value, key| self.index(&value, key))
    }

    fn mutate(&mut self, function: &str, container: &Possible, rest: &[Possible]) -> Possible {
        match (function, rest) {
            ("set", [key, value]) => self.set(container, key, value),
            ("unset", [key]) => _ = self.index(container, key),
            _ => self.merge(container, &union(rest)),
        }
        container.clone()
    }
}

/// A formatted string keeps its longest literal part, which is enough to find a template by its name.
fn formatted(arguments: &[Possible]) -> Possible {
    let texts = arguments.iter().filter_map(literal);
    let parts = texts.flat_map(|text| {
        text.split('%').enumerate().filter_map(|(position, part)| part.get(position.min(1)..))
    });
    let mut result = computed(arguments);
    if let Some(longest) = parts.max_by_key(|part| part.len()).filter(|part| part.len() > 1) {
        result.remove(&Atom::Other);
        result.insert(Atom::Fragment(longest.into()));
    }
    result
}

fn union(values: &[Possible]) -> Possible {
    values.iter().flatten().cloned().collect()
}

/// The result of a function that gives none of its arguments back.
fn computed(arguments: &[Possible]) -> Possible {
    let is_supplied = arguments.iter().flatten().any(|atom| matches!(atom, Atom::Place(_) | Atom::Supplied));
    [if is_supplied { Atom::Supplied } else { Atom::Other }].into()
}

fn dict(arguments: &[Possible]) -> Dict {
    let mut dict = Dict::default();
    arguments.as_chunks().0.iter().for_each(|[key, value]| dict.insert(key, value));
    dict
}
