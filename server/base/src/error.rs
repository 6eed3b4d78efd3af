//! The one error type: a cause, and what to do about it.

use std::fmt::{self, Display};

use serde::Serialize;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no answer. A verdict against the user is a result, never an error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Error {
    pub cause: String,
    pub next_step: Option<String>,
}

impl Error {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), next_step: None }
    }

    /// Adds what the user can do about it.
    #[must_use]
    pub fn next(mut self, step: impl Into<String>) -> Self {
        self.next_step = Some(step.into());
        self
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.next_step {
            Some(step) => write!(f, "{}. {step}", self.cause.trim_end_matches('.')),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for Error {}

/// Says what was being done when a library failed.
pub trait Context<T> {
    fn context(self, doing: impl Display) -> Result<T>;
}

impl<T, E: Display> Context<T> for std::result::Result<T, E> {
    fn context(self, doing: impl Display) -> Result<T> {
        self.map_err(|error| Error::new(format!("{doing}: {error}")))
    }
}
