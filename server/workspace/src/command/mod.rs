//! What a command is. The command line, `workspace/executeCommand`, the editors' prompts and the
//! reference page all come from this.

mod action;
mod arguments;
mod context;
mod export;
mod host;
mod open;
mod present;

use std::io;

pub use action::set_argument;
pub use arguments::{Arguments, Description, Field, FieldKind};
pub use context::{Context, Place};
pub use export::Export;
pub use host::{Confirmed, Host, Person, Renamer};
pub use open::Open;
pub use present::{Present, Presentation, Verdict};
use serde::Serialize;
use tornado_base::{Error, Finding, Result};

use crate::Events;

/// A command is its arguments. Their doc comments are its help and its prompts, and their names
/// are its JSON keys.
pub trait Command: clap::Args {
    /// What is typed after `tornado`, such as `hunt probe`.
    const WORDS: &'static str;
    /// Its name in an editor's palette. None keeps it out, for one that only actions run.
    const TITLE: Option<&'static str>;
    /// What follows the words, in the examples that its help shows.
    const EXAMPLES: &'static [&'static str];
    /// Optional arguments that an editor asks for too, when it was given none at all.
    const ASKS: &'static [&'static str] = &[];
    /// An optional argument that an editor asks for first, when there are several suggestions for it.
    const ASKS_WHICH: Option<&'static str> = None;
    /// A repeating argument for which an editor lets the user tick any of the suggestions.
    const PICKS_SEVERAL: Option<&'static str> = None;
    /// The most that it changes.
    const EFFECT: Effect;
    /// False for one that makes sense in a terminal alone.
    const IN_EDITORS: bool = true;
    /// Whether its verdict only counts once the reader of a pipe has taken it.
    const AWAITS_READER: bool = false;
    /// How `tornado mcp` offers it to a coding agent. None keeps it from them.
    const TOOL: Option<Tool> = None;

    type Output: Present;

    fn run(self, context: &Context) -> Result<Self::Output>;

    /// Whether these arguments leave everything as it is, so that it may be run again unasked.
    fn only_reads(&self) -> bool {
        Self::EFFECT == Effect::Reads
    }

    /// Values to offer for an argument, best first, given those known so far. Others may be typed.
    fn suggest(_argument: &str, _known: &Arguments, _context: &Context) -> Result<Vec<Choice>> {
        Ok(Vec::new())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// Writes a file that no result depends on, such as a report or a draft.
    Writes,
    /// Changes the project: its configuration, its records or where its files are.
    Records,
}

/// A command, as a coding agent may call it.
#[derive(Clone, Copy, Debug)]
pub struct Tool {
    pub name: &'static str,
    /// When to call it, in whole sentences. They follow the command's own help.
    pub when: &'static str,
    /// The only arguments that an agent may give, so that a new one is withheld until it is listed.
    pub arguments: &'static [&'static str],
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Choice {
    pub value: String,
    pub detail: String,
}

impl Choice {
    pub fn new(value: impl ToString, detail: impl Into<String>) -> Self {
        Self { value: value.to_string(), detail: detail.into() }
    }
}

/// A row of the table: a [`Command`] without its types.
pub struct Entry {
    pub words: &'static str,
    pub title: Option<&'static str>,
    pub examples: &'static [&'static str],
    pub effect: Effect,
    pub in_editors: bool,
    pub awaits_reader: bool,
    pub tool: Option<Tool>,
    pub asks_which: Option<&'static str>,
    pub picks_several: Option<&'static str>,
    pub(crate) asks: &'static [&'static str],
    pub suggest: fn(&str, &Arguments, &Context) -> Result<Vec<Choice>>,
    pub only_reads: fn(&clap::ArgMatches) -> bool,
    run: fn(&clap::ArgMatches, &Context) -> Result<Box<dyn Reply>>,
    define: fn(clap::Command) -> clap::Command,
}

impl Entry {
    pub const fn of<C: Command>() -> Self {
        Self {
            words: C::WORDS,
            title: C::TITLE,
            examples: C::EXAMPLES,
            effect: C::EFFECT,
            in_editors: C::IN_EDITORS,
            awaits_reader: C::AWAITS_READER,
            tool: C::TOOL,
            asks_which: C::ASKS_WHICH,
            picks_several: C::PICKS_SEVERAL,
            asks: C::ASKS,
            suggest: C::suggest,
            only_reads: |matches| C::from_arg_matches(matches).is_ok_and(|it| it.only_reads()),
            run: |matches, context| {
                Ok(Box::new(C::from_arg_matches(matches).map_err(usage_error)?.run(context)?))
            },
            define: C::augment_args,
        }
    }

    /// Runs it, and has the host show the result. Every front end comes through here.
    pub fn perform(
        &self,
        arguments: &clap::ArgMatches,
        context: &Context,
    ) -> Result<Box<dyn Reply>> {
        let records = self.effect == Effect::Records;
        // What is only shown may go by the last good configuration, but not what is recorded.
        if records {
            context.snapshot()?.require_valid_config()?;
        }
        let reply = (self.run)(arguments, context);
        // Even a command that failed may have recorded something first.
        if records {
            context.host.refresh(Events::own_state());
        }
        let reply = reply?;
        let warning = if records { context.ignored_records() } else { None };
        context.host.show(&*reply, warning)?;
        Ok(reply)
    }

    /// Its name in the protocol, such as `tornado.hunt.probe`.
    pub fn id(&self) -> String {
        Self::id_of(self.words)
    }

    pub fn id_of(words: &str) -> String {
        format!("tornado.{}", words.replace(' ', "."))
    }

    /// Its parser, named after its last word.
    pub fn parser(&self) -> clap::Command {
        let examples = self
            .examples
            .iter()
            .map(|rest| format!("\n  {}", format!("tornado {} {rest}", self.words).trim_end()));
        let name = self.words.rsplit(' ').next().unwrap_or(self.words);
        (self.define)(clap::Command::new(name))
            .after_help(format!("Examples:{}", examples.collect::<String>()))
    }
}

/// A command's result, without its type.
pub trait Reply: Send {
    fn write_json(&self, output: &mut dyn io::Write) -> serde_json::Result<()>;
    fn to_json(&self) -> serde_json::Result<serde_json::Value>;
    fn presentation(&self) -> Presentation;
    fn outcome(&self) -> Verdict;
    fn findings(&self) -> Option<Vec<Finding>>;
    fn findings_on_diff(&self) -> Option<Vec<Finding>>;
}

impl<P: Present> Reply for P {
    fn write_json(&self, output: &mut dyn io::Write) -> serde_json::Result<()> {
        serde_json::to_writer(output, self)
    }

    fn to_json(&self) -> serde_json::Result<serde_json::Value> {
        serde_json::to_value(self)
    }

    fn presentation(&self) -> Presentation {
        self.present()
    }

    fn outcome(&self) -> Verdict {
        self.verdict()
    }

    fn findings(&self) -> Option<Vec<Finding>> {
        self.annotations()
    }

    fn findings_on_diff(&self) -> Option<Vec<Finding>> {
        self.annotations_on_diff()
    }
}

/// clap's complaint on one line, without the usage that follows it.
pub(crate) fn usage_error(error: clap::Error) -> Error {
    let text = error.to_string();
    let complaint = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    Error::new(complaint.split_whitespace().collect::<Vec<_>>().join(" "))
}
