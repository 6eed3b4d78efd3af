//! A coding agent as a command's host. There is nobody to ask.

use std::sync::{Arc, OnceLock};

use clap::ArgMatches;
use tornado_base::{Error, Result};
use tornado_workspace::{Confirmed, Context, Entry, Events, Host, Person, Reply, Snapshot};

use crate::answer::Answer;

struct Agent {
    shown: Arc<OnceLock<Answer>>,
}

pub fn perform(entry: &Entry, arguments: &ArgMatches, current: &Snapshot) -> Result<Answer> {
    let shown = Arc::new(OnceLock::new());
    let context = Context::from_snapshot(current, Box::new(Agent { shown: shown.clone() }), None);
    // An editor shows the mistake beside results from the last good configuration. An agent would
    // see the results alone.
    context.snapshot()?.require_valid_config()?;
    entry.perform(arguments, &context)?;
    shown.get().cloned().ok_or_else(|| Error::new("the command gave no result"))
}

impl Host for Agent {
    fn confirm(&self, question: &str) -> Result<Confirmed> {
        Err(Error::new(format!("a person has to confirm this, and no tool can: {question}"))
            .next("Ask the user to run it, in a terminal or an editor"))
    }

    fn person(&self) -> Person {
        Person::Absent
    }

    /// As for a script: a program still runs only once a person has allowed it.
    fn is_trusted(&self) -> bool {
        true
    }

    fn keeps_pages_open(&self) -> bool {
        false
    }

    fn show(&self, reply: &dyn Reply, warning: Option<String>) -> Result<()> {
        self.shown.get_or_init(|| Answer::of(reply, warning));
        Ok(())
    }

    /// Nothing else is on show, and each call checks its snapshot against the disk.
    fn refresh(&self, _: Events) {}

    fn input(&self) -> Result<Box<dyn std::io::Read>> {
        Err(Error::new("a tool has no standard input to read"))
    }
}
