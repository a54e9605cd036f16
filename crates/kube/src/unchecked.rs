//! Why an object could not be checked.

use tfvalues_source::Text;

use crate::report::{MAX_PROBLEMS, MAX_VISITS};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Unchecked {
    #[error("its text is not known")]
    UnknownText,
    #[error("its `apiVersion` or `kind` is not known")]
    UnknownKind,
    #[error("the items of its list are not known")]
    UnknownItems,
    #[error("the items of its list name no kind")]
    ItemsWithoutKind,
    #[error("no schema is built in for `{kind}` in `{api_version}`")]
    NotBuiltIn { kind: Text, api_version: Text },
    #[error("no CRD was found for `{kind}` in `{api_version}`")]
    NoCrd { kind: Text, api_version: Text },
    #[error("the CRD for `{kind}` has no schema that is wholly known")]
    UnknownSchema { kind: Text },
    #[error("an object was checked only up to its first {MAX_PROBLEMS} problems")]
    TooManyProblems,
    #[error("an object was checked only up to its first {MAX_VISITS} items and entries")]
    TooLarge,
}
