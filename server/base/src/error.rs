//! The one error type: a cause, and what to do about it.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::Action;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no answer. A verdict against the user is a result, never an error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Error {
    pub cause: String,
    pub next_step: Option<String>,
    /// A next step that is a command.
    #[serde(skip)]
    pub action: Option<Box<Action>>,
    /// How another program, such as git, takes the next step. An editor leaves it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_terminal: Option<String>,
}

impl Error {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), next_step: None, action: None, in_terminal: None }
    }

    /// Adds what the user can do about it.
    #[must_use]
    pub fn next(mut self, step: impl Into<String>) -> Self {
        self.next_step = Some(step.into());
        self
    }

    /// Adds a command that helps: a button in an editor, a command line anywhere else.
    #[must_use]
    pub fn offer(mut self, action: Action) -> Self {
        self.action = Some(Box::new(action));
        self
    }

    /// Adds the command line that takes the next step, which has to make sense without it.
    #[must_use]
    pub fn in_terminal(mut self, line: impl Into<String>) -> Self {
        self.in_terminal = Some(line.into());
        self
    }

    /// The cause and the next step, for an editor, which shows the action as a button.
    pub fn without_command(&self) -> String {
        match &self.next_step {
            Some(step) => format!("{}. {step}", self.cause.trim_end_matches('.')),
            None => self.cause.clone(),
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut said = self.without_command();
        if let Some(line) = &self.in_terminal {
            said += &format!(" ({line})");
        }
        let Some(action) = &self.action else { return f.write_str(&said) };
        write!(f, "{} {}: {}", crate::text::sentence(&said), action.label(), action.command_line())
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
