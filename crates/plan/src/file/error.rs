//! What a file is, when it is not a plan that we can read.

const MAKE_A_PLAN: &str =
    "run `terraform plan -out=tfplan`, then give `tfplan` or the output of `terraform show -json tfplan`";

/// Each message continues a sentence that starts with the file's name. None quotes the file.
#[derive(Debug, thiserror::Error)]
pub enum PlanError {
    #[error("is empty; {MAKE_A_PLAN}")]
    Empty,
    #[error("is a state, not a plan; {MAKE_A_PLAN}")]
    State,
    #[error("is the log that `plan -json` prints, which holds no values; {MAKE_A_PLAN}")]
    Log,
    #[error("is not JSON. A plan as printed for people holds too little; {MAKE_A_PLAN}")]
    NotJson,
    #[error("is JSON, but not a plan; {MAKE_A_PLAN}")]
    OtherJson,
    #[error("is a plan that OpenTofu encrypted; give the output of `tofu show -json` on it")]
    Encrypted,
    #[error("is cut short; write it again with `terraform show -json tfplan`")]
    Truncated,
    #[error("is damaged at line {line}, column {column}; write it again with `terraform show -json tfplan`")]
    Damaged { line: usize, column: usize },
    #[error("is a plan in format {0}, and this tfvalues reads format 1; upgrade tfvalues")]
    NewerFormat(String),
    #[error("is a saved plan that is cut short or damaged; write it again with `terraform plan -out=tfplan`")]
    DamagedArchive,
    #[error("is a zip archive, but not a saved plan; {MAKE_A_PLAN}")]
    OtherArchive,
    #[error(
        "unpacks to more than {0} MiB, which is the limit for a saved plan; give the output of `terraform show -json` on it"
    )]
    ArchiveTooLarge(u64),
}

impl From<serde_json::Error> for PlanError {
    fn from(error: serde_json::Error) -> PlanError {
        if error.is_eof() {
            PlanError::Truncated
        } else {
            PlanError::Damaged { line: error.line(), column: error.column() }
        }
    }
}
