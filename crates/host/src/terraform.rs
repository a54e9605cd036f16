//! Runs the user's own `terraform` or `tofu`.

use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use tempfile::TempDir;

use crate::interrupt::Uninterrupted;

/// What `plan -detailed-exitcode` ends with when it worked and found changes.
const HAS_CHANGES: i32 = 2;

#[derive(Debug, thiserror::Error)]
pub enum TerraformError {
    #[error("found neither `terraform` nor `tofu` on PATH; install one, or name it with --terraform PROGRAM")]
    NotInstalled,
    #[error("cannot run `{}`: {source}; name the program with --terraform PROGRAM", program.display())]
    Start { program: OsString, source: io::Error },
    #[error(
        "`{} show -json` could not read the saved plan. It needs the version that made the plan, \
         in the plan's initialised directory. It said:\n{said}",
        program.display()
    )]
    Show { program: OsString, said: String },
    #[error("cannot make a temporary folder for the plan: {0}")]
    Scratch(io::Error),
}

pub struct Terraform {
    program: OsString,
}

/// Where a plan was saved. Unless the user chose the place, the file goes when this is dropped.
pub struct Planned {
    pub file: PathBuf,
    pub succeeded: bool,
    _scratch: Option<TempDir>,
    /// Dropped after the scratch folder, so that Ctrl-C never leaves a plan's secrets behind.
    _uninterrupted: Uninterrupted,
}

impl Terraform {
    pub fn named(program: OsString) -> Terraform {
        Terraform { program }
    }

    /// The one that is installed, or the preferred one if both are.
    pub fn find(prefer_opentofu: bool) -> Result<Terraform, TerraformError> {
        let names = if prefer_opentofu { ["tofu", "terraform"] } else { ["terraform", "tofu"] };
        let path = std::env::var_os("PATH").unwrap_or_default();
        let is_installed = |name: &&str| {
            let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
            std::env::split_paths(&path).any(|folder| folder.join(&file).is_file())
        };
        let name = names.into_iter().find(is_installed).ok_or(TerraformError::NotInstalled)?;
        Ok(Terraform::named(name.into()))
    }

    /// The output of `show -json` for a saved plan of the working directory.
    pub fn show(&self, plan: &Path) -> Result<Vec<u8>, TerraformError> {
        let mut command = Command::new(&self.program);
        // The dot keeps a name that starts with a dash from being read as a flag.
        command.args(["show", "-json", "-no-color"]).arg(Path::new(".").join(plan)).stdin(Stdio::null());
        let output = command.output().map_err(|source| self.not_started(source))?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let said = String::from_utf8_lossy(&output.stderr).trim().to_owned();
        Err(TerraformError::Show { program: self.program.clone(), said })
    }

    /// Runs `plan -json` and hands over each line of its log as it comes.
    ///
    /// It outlives a Ctrl-C, which the child gets too: a closed pipe would kill it with the state still locked.
    pub fn plan(&self, arguments: &[OsString], on_line: impl FnMut(&str)) -> Result<Planned, TerraformError> {
        let uninterrupted = Uninterrupted::begin();
        let mut command = Command::new(&self.program);
        command.args(["plan", "-json"]).args(arguments).stdout(Stdio::piped());
        let (file, scratch) = match chosen_file(arguments) {
            Some(file) => (file, None),
            None => {
                let scratch = TempDir::new().map_err(TerraformError::Scratch)?;
                let file = scratch.path().join("tfplan");
                command.arg(OsString::from_iter([OsStr::new("-out="), file.as_os_str()]));
                (file, Some(scratch))
            }
        };
        let status = follow(command, on_line).map_err(|source| self.not_started(source))?;
        let succeeded = status.success() || status.code() == Some(HAS_CHANGES) && file.exists();
        Ok(Planned { file, succeeded, _scratch: scratch, _uninterrupted: uninterrupted })
    }

    fn not_started(&self, source: io::Error) -> TerraformError {
        TerraformError::Start { program: self.program.clone(), source }
    }
}

fn follow(mut command: Command, mut on_line: impl FnMut(&str)) -> io::Result<ExitStatus> {
    let mut child = command.spawn()?;
    let lines = child.stdout.take().into_iter().flat_map(|log| BufReader::new(log).split(b'\n'));
    lines.map_while(Result::ok).for_each(|line| on_line(&String::from_utf8_lossy(&line)));
    child.wait()
}

/// The last `-out`, on the command line or in the variable that Terraform reads arguments from.
fn chosen_file(arguments: &[OsString]) -> Option<PathBuf> {
    let standing = std::env::var("TF_CLI_ARGS_plan").ok().and_then(|words| shlex::split(&words));
    let given = arguments.iter().map(|argument| argument.to_string_lossy().into_owned());
    let mut words = standing.into_iter().flatten().chain(given);
    let mut file = None;
    while let Some(word) = words.next() {
        let (flag, value) = word.split_once('=').map_or((&*word, None), |(flag, value)| (flag, Some(value)));
        if matches!(flag, "-out" | "--out") {
            file = value.map(str::to_owned).or_else(|| words.next());
        }
    }
    file.map(PathBuf::from)
}
