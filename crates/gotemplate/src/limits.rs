//! The limits past which a template is refused. `docs/templates.md` lists them.

use crate::{Error, ErrorKind, Result};

/// Nested blocks and parentheses in one template.
pub const MAX_NESTING: usize = 500;
/// Nested calls of `include`, `template` and `tpl`. Helm stops one name at 1,001.
pub const MAX_CALL_DEPTH: usize = 1_100;
/// Calls, blocks and parentheses that are open at once, which is what fills the stack.
pub const MAX_OPEN_LEVELS: usize = 10_000;
/// Bytes in one string or one file's output.
pub const MAX_TEXT: usize = 32 << 20;
/// Items in one list, and members in a value that is printed, copied or compared.
pub const MAX_ITEMS: usize = 1_000_000;
/// Levels of a value that is printed, copied or compared.
pub const MAX_VALUE_DEPTH: usize = 500;
/// Actions and turns of loops in one release.
pub const MAX_STEPS: usize = 10_000_000;
/// An action counts once more for each so many bytes of its source.
pub const BYTES_PER_STEP: usize = 64;
/// Finding a variable counts as an action for each so many that are declared.
pub const VARIABLES_PER_STEP: usize = 64;
/// Actions and values looked at in the code that guesses skip, in one release.
pub const MAX_SKIPPED_WORK: usize = 2_000_000;
/// Levels of blocks, parentheses and calls that are followed there.
pub const MAX_SKIPPED_DEPTH: usize = 200;
/// Bytes that functions make in one release, whether or not they are kept.
pub const MAX_BYTES_MADE: usize = 1 << 30;
/// What making a key or a password hash counts for among those bytes.
pub const SLOW_CALL_COST: usize = 8 << 20;

pub fn refusal(what: impl std::fmt::Display) -> Box<Error> {
    Error::new(ErrorKind::Limit, format!("{what}, which is past the limit of tfvalues"))
}

/// For a function that swallows Go's errors: it must not swallow a refusal of ours with them.
pub fn unless_invalid<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind == ErrorKind::Limit => Err(error),
        result => Ok(result.ok()),
    }
}

pub fn check_text(bytes: usize) -> Result<()> {
    if bytes > MAX_TEXT {
        return Err(refusal(format_args!("the text would be longer than {} MiB", MAX_TEXT >> 20)));
    }
    Ok(())
}

pub fn check_items(items: usize) -> Result<()> {
    if items > MAX_ITEMS {
        return Err(refusal(format_args!("the list would have more than {MAX_ITEMS} items")));
    }
    Ok(())
}

/// Bounds a walk over a value, which may contain itself or share its parts many times over.
#[derive(Default)]
pub struct Walk {
    depth: usize,
    members: usize,
    bytes: usize,
}

impl Walk {
    /// Runs `visit` on the members of a container that has `members` of them.
    pub fn descend<T>(&mut self, members: usize, visit: impl FnOnce(&mut Walk) -> Result<T>) -> Result<T> {
        self.members += members;
        if self.depth >= MAX_VALUE_DEPTH {
            return Err(refusal(format_args!(
                "a value contains itself or is nested more than {MAX_VALUE_DEPTH} deep"
            )));
        }
        if self.members > MAX_ITEMS {
            return Err(refusal(format_args!("a value has more than {MAX_ITEMS} members")));
        }
        self.depth += 1;
        let result = visit(self);
        self.depth -= 1;
        result
    }

    /// Counts a string that will be written out.
    pub fn count_text(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        check_text(self.bytes)
    }
}
