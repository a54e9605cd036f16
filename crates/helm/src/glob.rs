//! The two kinds of glob that Helm matches paths with.

use globset::{GlobBuilder, GlobMatcher};

/// Nearly every real pattern has at most one wildcard, and compiling the twenty of a usual `.helmignore`
/// would take longer than rendering the chart.
pub(crate) enum Glob {
    Exact(String),
    OneWildcard { before: String, after: String, crosses_folders: bool },
    Compiled(GlobMatcher),
}

impl Glob {
    /// A pattern of Go's `filepath.Match`, in which braces are ordinary characters.
    pub fn of_path(pattern: &str) -> Option<Glob> {
        Glob::of_files(&pattern.replace('{', "\\{").replace('}', "\\}"))
    }

    /// A pattern of `.Files.Glob`, with `{a,b}`, and with `**` for anything, even inside a name.
    pub fn of_files(pattern: &str) -> Option<Glob> {
        let is_plain = |text: &str| !text.contains(['*', '?', '[', '{', '\\']);
        if is_plain(pattern) {
            return Some(Glob::Exact(pattern.to_owned()));
        }
        let crosses_folders = pattern.contains("**");
        if let Some((before, after)) = pattern.split_once(if crosses_folders { "**" } else { "*" })
            && is_plain(before)
            && is_plain(after)
        {
            return Some(Glob::OneWildcard { before: before.into(), after: after.into(), crosses_folders });
        }
        let glob = GlobBuilder::new(&pattern.replace("**", "{*,*/**/*}"))
            .literal_separator(true)
            .backslash_escape(true)
            .empty_alternates(true)
            .build();
        Some(Glob::Compiled(glob.ok()?.compile_matcher()))
    }

    pub fn matches(&self, path: &str) -> bool {
        match self {
            Glob::Exact(exact) => path == exact,
            Glob::OneWildcard { before, after, crosses_folders } => path
                .strip_prefix(before)
                .and_then(|rest| rest.strip_suffix(after))
                .is_some_and(|middle| *crosses_folders || !middle.contains('/')),
            Glob::Compiled(matcher) => matcher.is_match(path),
        }
    }
}
