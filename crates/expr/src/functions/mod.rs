//! The built-in functions, and the checks that they share.

mod call;
mod characters;
mod cidr;
mod conversions;
mod crypto;
mod documents;
mod encodings;
mod files;
mod format;
mod gzip;
mod mappings;
mod numbers;
mod patterns;
mod sequences;
mod sets;
mod strings;
mod time;

use std::collections::HashMap;
use std::sync::LazyLock;

use tfvalues_source::{Diagnostic, Mark, Reason, Span, Text, Unknown, nearest, text};

use crate::convert::convert_at;
use crate::failure::{Failure, Outcome};
use crate::limits::{Budget, check_size};
use crate::rules::INVALID_FUNCTION_CALL;
use crate::summary::Taint;
use crate::{Dialect, Host, Kind, Type, Value};

pub(crate) use call::{Argument, Site};
use call::{Call, Returned, Stop, WHOLE_CALL};
pub(crate) use format::general;

/// What an argument is converted to before the function runs. Only `Nullable` may be null.
#[derive(Clone, Copy, PartialEq)]
enum Parameter {
    Str,
    Num,
    Bool,
    Any,
    Nullable,
    Strings,
    Bools,
    List,
    Set,
    StringsByKey,
}

impl Parameter {
    fn ty(self) -> Type {
        match self {
            Parameter::Str => Type::String,
            Parameter::Num => Type::Number,
            Parameter::Bool => Type::Bool,
            Parameter::Any | Parameter::Nullable => Type::Any,
            Parameter::Strings => Type::list(Type::String),
            Parameter::Bools => Type::list(Type::Bool),
            Parameter::List => Type::list(Type::Any),
            Parameter::Set => Type::set(Type::Any),
            Parameter::StringsByKey => Type::map(Type::list(Type::String)),
        }
    }
}

/// How Terraform's marks on the arguments reach the result.
#[derive(Clone, Copy)]
enum Marks {
    /// A mark anywhere in an argument marks the whole result.
    Deep,
    /// Members keep their own marks.
    Shallow,
    /// The function sees to them.
    Own,
}

struct Function {
    name: &'static str,
    parameters: &'static [Parameter],
    /// The kind of any further arguments, and how many there may be.
    rest: Option<(Parameter, usize)>,
    /// The type of the result when it is not known.
    returns: Parameter,
    run: fn(&Call<'_>) -> Returned,
    marks: Marks,
    /// Whether it succeeds whatever the unknowns inside its arguments turn out to be.
    total: bool,
    dialect: Dialect,
}

const fn function(
    name: &'static str,
    parameters: &'static [Parameter],
    returns: Parameter,
    run: fn(&Call<'_>) -> Returned,
) -> Function {
    Function {
        name,
        parameters,
        rest: None,
        returns,
        run,
        marks: Marks::Deep,
        total: false,
        dialect: Dialect::Either,
    }
}

impl Function {
    const fn variadic(self, rest: Parameter) -> Function {
        Function { rest: Some((rest, usize::MAX)), ..self }
    }

    const fn optional(self, rest: Parameter, most: usize) -> Function {
        Function { rest: Some((rest, most)), ..self }
    }

    const fn marks(self, marks: Marks) -> Function {
        Function { marks, ..self }
    }

    const fn total(self) -> Function {
        Function { total: true, ..self }
    }

    /// It only moves members about, and never looks into them.
    const fn structural(self) -> Function {
        self.marks(Marks::Shallow).total()
    }

    const fn only_opentofu(self) -> Function {
        Function { dialect: Dialect::OpenTofu, ..self }
    }

    fn check_count(&self, given: usize, span: Span) -> Outcome<()> {
        let least = self.parameters.len();
        let most = least.saturating_add(self.rest.map_or(0, |(_, most)| most));
        let (bound, count) = match given {
            _ if given < least => ("at least ", least),
            _ if given > most => ("at most ", most),
            _ => return Ok(()),
        };
        let (bound, plural) = (if least == most { "" } else { bound }, if count == 1 { "" } else { "s" });
        Err(refusal(span, format!("`{}` takes {bound}{count} argument{plural}, not {given}", self.name)))
    }

    fn convert(&self, arguments: &mut [Argument], span: Span) -> Outcome<()> {
        let rest = self.rest.iter().map(|(parameter, _)| parameter).cycle();
        for (argument, parameter) in arguments.iter_mut().zip(self.parameters.iter().chain(rest)) {
            let refuse = |problem: Text| refusal(argument.span, text!["`", self.name, "` ", problem]);
            if argument.value.is_null() && *parameter != Parameter::Nullable {
                return Err(refuse("does not take null here".into()).about(&argument.value));
            }
            argument.value = convert_at(&argument.value, &parameter.ty(), span).map_err(|mismatch| {
                refuse(text!["cannot take this: ", mismatch.message()]).about(&mismatch.found)
            })?;
        }
        Ok(())
    }

    fn taint(&self, arguments: &[Argument]) -> Taint {
        let of = |argument: &Argument| match self.marks {
            Marks::Deep => argument.value.summary().taint,
            Marks::Shallow => argument.value.own_taint(),
            Marks::Own => Taint::default(),
        };
        arguments.iter().map(of).fold(Taint::default(), Taint::or)
    }

    /// An unknown for which Terraform may put the call off. It does render a template around unknowns.
    fn put_off_by(&self, arguments: &[Argument]) -> Option<Unknown> {
        let unknown = if self.name == "templatefile" { Value::own_unknown } else { Value::any_unknown };
        arguments.iter().find_map(|argument| unknown(&argument.value))
    }

    /// The unknowns on which the call could fail.
    fn doubt(&self, arguments: &[Argument]) -> Option<Unknown> {
        let matters = |value: &&Value| !self.total || matches!(value.kind, Kind::Unknown(..));
        let values = arguments.iter().map(|argument| &argument.value);
        values.filter(matters).filter_map(Value::any_unknown).reduce(|all, next| all.and(&next))
    }
}

static FUNCTIONS: LazyLock<HashMap<&str, &Function>> = LazyLock::new(|| {
    let families = [
        cidr::FUNCTIONS,
        conversions::FUNCTIONS,
        crypto::FUNCTIONS,
        documents::FUNCTIONS,
        encodings::FUNCTIONS,
        files::FUNCTIONS,
        format::FUNCTIONS,
        mappings::FUNCTIONS,
        numbers::FUNCTIONS,
        patterns::FUNCTIONS,
        sequences::FUNCTIONS,
        sets::FUNCTIONS,
        strings::FUNCTIONS,
        time::FUNCTIONS,
    ];
    families.into_iter().flatten().map(|function| (function.name, function)).collect()
});

/// Calls a built-in function, such as `jsonencode`, for an expression at `span`.
pub fn call(name: &str, arguments: &[Value], span: Span, host: Host<'_>) -> Result<Value, Box<Diagnostic>> {
    let arguments = arguments.iter().map(|value| Argument { value: value.clone(), span }).collect();
    let site = Site { span, host, budget: &Budget::default() };
    invoke(name, arguments, site).map(|(value, _)| value).map_err(|failure| failure.diagnostic)
}

/// Gives the result, and the unknowns on which the call could have failed.
pub(crate) fn invoke(
    name: &str,
    mut arguments: Vec<Argument>,
    site: Site<'_>,
) -> Outcome<(Value, Option<Unknown>)> {
    let span = site.span;
    let Some(function) = FUNCTIONS.get(name) else { return not_built_in(name, &arguments, site) };
    if function.dialect == Dialect::OpenTofu && site.host.dialect == Dialect::Terraform {
        return Err(refusal(span, format!("only OpenTofu has the function `{name}`")));
    }
    function.check_count(arguments.len(), span)?;
    if let Some(unknown) = site.host.validating.then(|| function.put_off_by(&arguments)).flatten() {
        return Ok((Value::unknown(unknown.clone(), Mark::at(span)), Some(unknown)));
    }
    let taint = function.taint(&arguments);
    let blanks: Vec<_> = arguments.iter().filter_map(|argument| argument.value.trace_of_blank()).collect();
    function.convert(&mut arguments, span)?;
    let mut doubt = function.doubt(&arguments);
    let call = Call::new(function.name, &arguments, site);
    let value = match (function.run)(&call) {
        Ok(value) if value.is_blank() || matches!(name, "format" | "join") && value.is_one_line() => {
            blanks.into_iter().fold(value.flagged(&call.flags()), |value, step| value.through(step))
        }
        Ok(value) => value.flagged(&call.flags()),
        Err(Stop::Unknown(unknown)) => {
            doubt = Some(unknown.clone());
            call.unknown_result(function.returns.ty(), &unknown)
        }
        Err(Stop::Failed(failure)) => return Err(failure.guessed_if(call.flags().guess)),
    };
    Ok((check_size(value.tainted(taint), span)?, doubt))
}

fn not_built_in(name: &str, arguments: &[Argument], site: Site<'_>) -> Outcome<(Value, Option<Unknown>)> {
    let span = site.span;
    if name.starts_with("provider::") || site.host.removed_functions.contains(&name) {
        let value = Value::unknown_because(Reason::Unsupported, format!("{name}()"), span);
        let value =
            arguments.iter().fold(value, |value, argument| value.flagged(&argument.value.whole_mark()));
        let doubt = value.own_unknown();
        return Ok((value, doubt));
    }
    let message = match (name, nearest(name, FUNCTIONS.keys().copied())) {
        ("can", _) => "`can` takes one expression".to_owned(),
        ("convert", _) => "`convert` takes a value and a type, and only Terraform has it".to_owned(),
        ("list" | "map", _) => format!("the function `{name}` was removed in Terraform 0.15; use `to{name}`"),
        (_, Some(meant)) => format!("there is no function `{name}`; did you mean `{meant}`?"),
        (_, None) => format!("there is no function `{name}`"),
    };
    Err(refusal(span, message))
}

pub(crate) fn refusal(span: Span, message: impl Into<Text>) -> Failure {
    Diagnostic::new(&INVALID_FUNCTION_CALL, message).at(span, "").into()
}
