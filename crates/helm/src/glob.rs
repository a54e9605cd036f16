//! The two kinds of glob that Helm matches paths with.

use globset::{GlobBuilder, GlobMatcher};

pub(crate) enum Glob {
    /// At most one `*`, and nothing else special. Nearly every real pattern is so, and compiling the
    /// twenty of a usual `.helmignore` would take longer than rendering the chart.
    Plain {
        before: String,
        after: Option<String>,
    },
    Compiled(GlobMatcher),
}

impl Glob {
    /// A pattern of Go's `filepath.Match`, in which braces are ordinary characters.
    pub fn of_path(pattern: &str) -> Option<Glob> {
        Glob::of_files(&pattern.replace('{', "\\{").replace('}', "\\}"))
    }

    /// A pattern of `.Files.Glob`, with `{a,b}`, and with `**` for anything, even inside a name.
    pub fn of_files(pattern: &str) -> Option<Glob> {
        if !pattern.contains(['?', '[', '{', '\\']) && pattern.matches('*').count() <= 1 {
            let (before, after) =
                pattern.split_once('*').map_or((pattern, None), |(a, b)| (a, Some(b.into())));
            return Some(Glob::Plain { before: before.to_owned(), after });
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
            Glob::Plain { before, after: None } => path == before,
            Glob::Plain { before, after: Some(after) } => path
                .strip_prefix(before)
                .and_then(|rest| rest.strip_suffix(after))
                .is_some_and(|middle| !middle.contains('/')),
            Glob::Compiled(matcher) => matcher.is_match(path),
        }
    }
}
