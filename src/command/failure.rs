//! Why a command did not work.

use std::fmt;
use std::path::Path;

use crate::debugger::{ExprError, Fault, Location, Origin};

/// Each value is an exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// A command, an expectation or the FORTH program failed.
    Failed = 1,
    /// Bad usage or input.
    BadInput = 2,
}

/// A command's failure, as one line that names the thing and the remedy.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub(crate) severity: Severity,
    pub(crate) message: String,
    /// The file, line and column at fault, for an editor to go to.
    pub(crate) place: Option<(Origin, u32, u32)>,
    /// The user called the work off.
    pub(crate) is_cancellation: bool,
}

impl Failure {
    pub(crate) fn failed(message: impl ToString) -> Failure {
        let message = message.to_string();
        Failure { severity: Severity::Failed, message, place: None, is_cancellation: false }
    }

    pub(crate) fn bad_input(message: impl ToString) -> Failure {
        Failure { severity: Severity::BadInput, ..Failure::failed(message) }
    }

    pub(crate) fn unreadable(origin: &Origin, cause: impl fmt::Display) -> Failure {
        Failure::bad_input(format!(
            "{origin} cannot be read: {cause}; check its name and permissions"
        ))
    }

    pub(crate) fn unwritable(path: &Path, cause: impl fmt::Display) -> Failure {
        let name = Origin::Disk(path.into());
        Failure::failed(format!("{name} cannot be written: {cause}; choose another place"))
    }

    /// A slip in a file's name must not cost the user a file of another kind.
    pub(crate) fn in_the_way(path: &Path, what: &str) -> Failure {
        let name = Origin::Disk(path.into());
        Failure::failed(format!("{name} exists and is {what}; choose another name"))
    }

    pub(crate) fn cancelled() -> Failure {
        Failure { is_cancellation: true, ..Failure::failed("cancelled") }
    }

    /// The exit status that `acescope run` gives for it: 1, or 2 for bad usage or input.
    pub fn exit_status(&self) -> u8 {
        self.severity as u8
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

impl From<ExprError> for Failure {
    fn from(error: ExprError) -> Failure {
        if matches!(error, ExprError::Syntax(_) | ExprError::NotAnAddress(_)) {
            Failure::bad_input(error)
        } else {
            Failure::failed(error)
        }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Failure {
        let place =
            |Location { file, token }: &Location| (file.origin.clone(), token.line, token.column);
        Failure { place: fault.location.as_ref().map(place), ..Failure::failed(fault) }
    }
}
