//! Each shell's quoting, on one line.

use tfvalues_hcl::is_unprintable;

use super::EncodeError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    /// Any POSIX shell, such as dash.
    Sh,
    Bash,
    Zsh,
    Fish,
    PowerShell,
    Cmd,
}

/// PowerShell takes curly quotes for straight ones.
const POWERSHELL_SINGLE_QUOTES: &str = "'‘’‚‛";
const POWERSHELL_DOUBLE_QUOTES: &str = "\"“”„";
/// cmd.exe expands `%` and `!` inside quotes, and does not know that `\"` is no quote.
const CMD_SPECIALS: &str = "\"%!^&|<>()\\";

impl Shell {
    /// Whether a character in an HCL string is better written as an escape than left to this shell.
    pub(super) fn harms(self, c: char) -> bool {
        match self {
            Shell::Sh | Shell::Bash | Shell::Zsh | Shell::Fish => c == '\'',
            Shell::PowerShell => POWERSHELL_SINGLE_QUOTES.contains(c),
            Shell::Cmd => CMD_SPECIALS.contains(c) || !c.is_ascii(),
        }
    }

    pub(super) fn var(self, assignment: &str) -> Result<String, EncodeError> {
        Ok(format!("-var {}", self.word(assignment)?))
    }

    pub(super) fn export(self, name: &str, text: &str) -> Result<String, EncodeError> {
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let refuse = |carrier, what| Err(EncodeError::Uncarriable { carrier, what });
        match self {
            Shell::PowerShell if is_plain => Ok(format!("$env:{name} = {}", self.word(text)?)),
            Shell::PowerShell => Ok(format!("${{env:{name}}} = {}", self.word(text)?)),
            Shell::Cmd if text.is_empty() => refuse("cmd.exe's environment", "an empty string"),
            Shell::Cmd => cmd_text(text).map(|text| format!("set \"{name}={text}\"")),
            _ if !is_plain => refuse("a shell's variable", "a name with more than letters, digits and `_`"),
            Shell::Fish => Ok(format!("set -gx {name} {}", self.word(text)?)),
            _ => Ok(format!("export {name}={}", self.word(text)?)),
        }
    }

    fn word(self, text: &str) -> Result<String, EncodeError> {
        Ok(match self {
            // `$(printf)` would drop a newline. A new shell's IFS is a space, a tab and a newline.
            Shell::Sh => single_quoted(text, "", |c| match c {
                '\n' => "\"${IFS#??}\"".to_owned(),
                _ => format!("\"$(printf '{}')\"", octal(c)),
            }),
            Shell::Bash | Shell::Zsh => single_quoted(text, "", |c| match c {
                '\n' => "$'\\n'".to_owned(),
                _ => format!("$'{}'", octal(c)),
            }),
            Shell::Fish => single_quoted(text, "\\", |c| match c {
                '\n' => "\\n".to_owned(),
                _ => format!("\\u{:04x}", c as u32),
            }),
            Shell::PowerShell => powershell_word(text),
            Shell::Cmd => {
                let text = cmd_text(text)?;
                // Backslashes count double only before a quote.
                let trailing = &text[text.trim_end_matches('\\').len()..];
                format!("\"{}{trailing}\"", text.replace('"', "\\\""))
            }
        })
    }
}

fn octal(c: char) -> String {
    c.encode_utf8(&mut [0; 4]).bytes().map(|byte| format!("\\{byte:03o}")).collect()
}

/// Single quotes, which end around each character that cannot stand inside them.
fn single_quoted(text: &str, doubled: &str, unprintable: impl Fn(char) -> String) -> String {
    let spell = |c: char| match c {
        '\'' => "'\\''".to_owned(),
        _ if doubled.contains(c) => format!("{c}{c}"),
        _ if is_unprintable(c) => format!("'{}'", unprintable(c)),
        _ => c.to_string(),
    };
    format!("'{}'", text.chars().map(spell).collect::<String>())
}

fn powershell_word(text: &str) -> String {
    if !text.contains(is_unprintable) {
        let spell = |c: char| std::iter::repeat_n(c, 1 + usize::from(POWERSHELL_SINGLE_QUOTES.contains(c)));
        return format!("'{}'", text.chars().flat_map(spell).collect::<String>());
    }
    let spell = |c: char| match c {
        '\n' => "`n".to_owned(),
        _ if is_unprintable(c) => format!("$([char]{})", c as u32),
        _ if matches!(c, '$' | '`') || POWERSHELL_DOUBLE_QUOTES.contains(c) => format!("`{c}"),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(spell).collect::<String>())
}

/// The text, if cmd.exe leaves it alone between double quotes.
fn cmd_text(text: &str) -> Result<&str, EncodeError> {
    let is_exposed =
        text.contains('"') && (text.contains(['^', '&', '|', '<', '>']) || text.contains("\\\""));
    if is_exposed || text.contains(|c| is_unprintable(c) || matches!(c, '%' | '!')) {
        let what = "a string with `%`, `!` or a line break, or with both quotes and operators";
        return Err(EncodeError::Uncarriable { carrier: "cmd.exe", what });
    }
    Ok(text)
}
