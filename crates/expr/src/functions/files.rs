//! Paths, files and templates.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use tfvalues_source::{Diagnostic, EntryKind, Reason, Severity, Span, Text, normalize, text};

use super::Parameter::{Any, Bool, Set, Str};
use super::encodings::base64;
use super::{Call, Function, Returned, function};
use crate::eval::render;
use crate::failure::Failure;
use crate::limits::MAX_WEIGHT;
use crate::rules::UNREADABLE_FILE;
use crate::{Dialect, Kind, SequenceKind, Type, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    function("abspath", &[Str], Str, abspath),
    function("basename", &[Str], Str, basename),
    function("dirname", &[Str], Str, dirname),
    function("file", &[Str], Str, |call| Ok(Value::string(read_text(call)?).through(call.step()))),
    function("filebase64", &[Str], Str, |call| Ok(call.string(base64(&read_bytes(call)?)))),
    function("fileexists", &[Str], Bool, fileexists),
    function("fileset", &[Str, Str], Set, fileset),
    function("pathexpand", &[Str], Str, |call| Ok(call.string(expanded(call)?.to_string_lossy()))),
    function("templatefile", &[Str, Any], Str, |call| rendered(call, &read_text(call)?)),
    function("templatestring", &[Str, Any], Str, templatestring),
];

/// How deep `**` searches, so that a loop of links has an end.
const MAX_FOLDER_DEPTH: usize = 64;
/// What looking at one entry of a folder costs, in bytes handled.
const ENTRY_COST: usize = 8 << 10;

fn abspath(call: &Call<'_>) -> Returned {
    let host = call.site.host;
    Ok(call.string(
        normalize(&host.world.working_directory().join(host.root).join(call.str(0)?)).to_string_lossy(),
    ))
}

fn basename(call: &Call<'_>) -> Returned {
    let path = call.str(0)?;
    let nothing_left = if path.is_empty() { "." } else { "/" };
    Ok(call.string(path.rsplit('/').find(|part| !part.is_empty()).unwrap_or(nothing_left)))
}

fn dirname(call: &Call<'_>) -> Returned {
    Ok(call.string(normalize(Path::new(call.str(0)?.trim_end_matches(|c| c != '/'))).to_string_lossy()))
}

/// The first argument, with the home folder for a leading `~`.
fn expanded(call: &Call<'_>) -> Returned<PathBuf> {
    let path = call.str(0)?;
    let Some(rest) = path.strip_prefix('~') else { return Ok(path.into()) };
    if !rest.is_empty() && !rest.starts_with(['/', '\\']) {
        return Err(call.fail(0, "cannot expand another user's home folder"));
    }
    let environment = call.site.host.world.environment();
    let home = environment.get("HOME").or_else(|| environment.get("USERPROFILE"));
    let home = home.ok_or_else(|| call.unknown_because(Reason::Unsupported))?;
    Ok(normalize(Path::new(&format!("{home}/{rest}"))))
}

/// The first argument as a path in the world.
fn located(call: &Call<'_>) -> Returned<PathBuf> {
    Ok(normalize(&call.site.host.root.join(expanded(call)?)))
}

fn unreadable(call: &Call<'_>, path: &Path, problem: &str) -> Failure {
    let path = Text::new(path.to_string_lossy(), call.flags());
    let diagnostic = Diagnostic::new(&UNREADABLE_FILE, text!["cannot read `", path, "`: ", problem])
        .at(call.span_of(0), "");
    Failure::from(diagnostic).about(call.value(0))
}

/// It is a note where the real run may find the file all the same.
fn missing(call: &Call<'_>, path: &Path) -> Failure {
    let failure = unreadable(call, path, "there is no such file");
    // Only what is written counts: `path.module` is relative too, and may lead into a download.
    let pieces: Vec<_> = call.value(0).as_text().into_iter().flat_map(Text::pieces).collect();
    let is_relative =
        pieces.first().is_some_and(|start| start.verbatim && !start.text.starts_with(['/', '~']));
    let help = if pieces.iter().any(|piece| piece.verbatim && piece.text.contains(".terraform/modules/")) {
        "run `terraform get`"
    } else if is_relative && !call.site.host.is_root_known {
        "a relative path starts in the calling root; for a file of this module, begin it with `${path.module}/`"
    } else {
        return failure;
    };
    failure.amended(|diagnostic| diagnostic.at_most(Severity::Note).help(help))
}

pub(super) fn read_bytes(call: &Call<'_>) -> Returned<Vec<u8>> {
    let (path, world) = (located(call)?, call.site.host.world);
    let bytes = world.read(&path, MAX_WEIGHT).map_err(|error| match error.kind() {
        ErrorKind::FileTooLarge => Failure::limit(
            call.span_of(0),
            format!("this file is larger than the limit of {} MiB", MAX_WEIGHT >> 20),
        ),
        _ if world.kind(&path) == Some(EntryKind::Directory) => unreadable(call, &path, "it is a folder"),
        ErrorKind::NotFound => missing(call, &path),
        _ => unreadable(call, &path, &error.to_string()),
    })?;
    call.spend(bytes.len() + ENTRY_COST)?;
    Ok(bytes)
}

fn read_text(call: &Call<'_>) -> Returned<Text> {
    let (path, host) = (located(call)?, call.site.host);
    let text =
        String::from_utf8(read_bytes(call)?).map_err(|_| unreadable(call, &path, "it is not UTF-8 text"))?;
    let file = host.sources.add(path, host.file_kind, text);
    if call.flags().secret {
        host.sources.hide(file.span());
    }
    Ok(Text::of_file(&file))
}

fn fileexists(call: &Call<'_>) -> Returned {
    match call.site.host.world.kind(&located(call)?) {
        Some(EntryKind::Directory) => Err(call.malformed(0, "the path of a file, where this is a folder")),
        kind => Ok(call.bool(kind.is_some())),
    }
}

fn fileset(call: &Call<'_>) -> Returned {
    let base = call.site.host.root.join(call.str(0)?);
    let pattern = normalize(Path::new(call.str(1)?.trim_start_matches('/'))).to_string_lossy().into_owned();
    let glob = GlobBuilder::new(&pattern).literal_separator(true).empty_alternates(true).build();
    let matcher = glob.map_err(|_| call.malformed(1, "a valid pattern"))?.compile_matcher();
    let fixed =
        pattern.split(['*', '?', '[', '{', '\\']).next().unwrap_or_default().trim_end_matches(|c| c != '/');
    let is_recursive = pattern.contains("**");
    let levels = if is_recursive { MAX_FOLDER_DEPTH } else { pattern[fixed.len()..].matches('/').count() };
    let (mut folders, mut found) = (vec![(fixed.to_owned(), levels)], Vec::new());
    while let Some((folder, levels)) = folders.pop() {
        for entry in call.site.host.world.list(&normalize(&base.join(&folder))).unwrap_or_default() {
            call.spend(ENTRY_COST)?;
            let path = format!("{folder}{}", entry.name);
            match entry.kind {
                EntryKind::Directory if levels > 0 => folders.push((path + "/", levels - 1)),
                EntryKind::Directory if is_recursive => {
                    let message = format!("`**` goes deeper than the limit of {MAX_FOLDER_DEPTH} folders");
                    return Err(Failure::limit(call.span_of(1), message).into());
                }
                EntryKind::File if matcher.is_match(&path) => found.push(call.string(path)),
                _ => {}
            }
        }
    }
    Ok(call.collection(SequenceKind::Set(Type::String), found))
}

fn rendered(call: &Call<'_>, template: &Text) -> Returned {
    let given = call.value(1);
    let variables = match &given.kind {
        Kind::Unknown(unknown, _) => Value::open_object([], unknown.clone(), given.mark.clone()),
        _ if call.mapping(1)?.entries.keys().all(|name| tfvalues_hcl::is_identifier(name.as_str())) => {
            given.clone()
        }
        _ => return Err(call.fail(1, "needs variable names of letters, digits, `_` and `-`")),
    };
    let site = call.site;
    let outcome = site.budget.descend(site.span, || render(template, &variables, site.host, site.budget));
    let result = outcome.map_err(|failure| {
        let is_deep = failure.diagnostic.related.len() > 3;
        let place = if is_deep { Span::NONE } else { site.span };
        failure
            .concealed_if(template.has_secret())
            .amended(|diagnostic| diagnostic.related(place, "the template is rendered here"))
    })?;
    if result.is_null() && site.host.dialect == Dialect::Terraform {
        return Err(call.fail(0, "needs a template whose result is not null"));
    }
    Ok(result.through(call.step()))
}

fn templatestring(call: &Call<'_>) -> Returned {
    call.str(0)?;
    let result = rendered(call, &call.text(0)?)?;
    match call.site.host.dialect {
        Dialect::Terraform => crate::convert(&result, &Type::String).map_err(|mismatch| {
            call.fail(0, text!["cannot use the template's result: ", mismatch.message()])
        }),
        _ => Ok(result),
    }
}
