//! The `-var` and `-var-file` in `TF_CLI_ARGS` and `TF_CLI_ARGS_plan`.

use crate::Argument;

/// The inputs among the arguments in `line`, or `None` if Terraform cannot split it into words.
pub(crate) fn inputs_in(line: &str) -> Option<Vec<Argument>> {
    let mut words = split(line)?.into_iter();
    let mut inputs = Vec::new();
    while let Some(word) = words.next() {
        let (flag, attached) =
            word.split_once('=').map_or((&*word, None), |(flag, value)| (flag, Some(value)));
        let mut value = || attached.map(str::to_owned).or_else(|| words.next());
        match flag {
            "-var" | "--var" => inputs.extend(value().map(Argument::Var)),
            "-var-file" | "--var-file" => inputs.extend(value().map(|path| Argument::VarFile(path.into()))),
            _ => {}
        }
    }
    Some(inputs)
}

/// Splits as Terraform does, which is not quite as a shell would: a backslash between double quotes
/// always disappears, and an operator such as `;` ends the line.
fn split(line: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut chars = line.chars();
    while let Some(c) = chars.next() {
        match (quote, c) {
            (None | Some('"'), '\\') => word.get_or_insert_default().push(chars.next()?),
            (Some(open), _) if open == c => quote = None,
            (None, '"' | '\'') => {
                word.get_or_insert_default();
                quote = Some(c);
            }
            (None, ' ' | '\t' | '\r' | '\n') => words.extend(word.take()),
            (None, ';' | '&' | '|' | '<' | '>') => break,
            (None, '(' | ')') => return None,
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}
