//! What a command is. The command line, `workspace/executeCommand`, the editors' prompts and the
//! reference page all come from this.

mod action;
mod arguments;
mod context;
mod export;
mod host;
mod open;
mod present;
mod question;

use std::io;

pub use action::set_argument;
pub use arguments::{Arguments, Description, Field, FieldKind};
#[doc(hidden)]
pub use clap::Args;
pub use context::{Context, Place};
pub use export::Export;
pub use host::{Confirmed, Host, Person, Renamer};
pub use open::Open;
pub use present::{Present, Presentation, Verdict};
pub use question::{Answers, Choice, Count, Need, Question};
use tornado_base::{Action, Error, Finding, Result};

use crate::{Events, Page, Snapshot};

/// A command is its arguments. Their doc comments are its help, and their names are its JSON keys.
pub trait Command: clap::Args {
    /// What is typed after `tornado`, such as `hunt probe`.
    const WORDS: &'static str;
    /// Its name in an editor's palette. None keeps it out, for one that only actions run.
    const TITLE: Option<&'static str>;
    /// What follows the words, in the examples that its help shows.
    const EXAMPLES: &'static [&'static str];
    /// Optional arguments that an editor asks for too, when it was given none at all.
    const ASKS: &'static [&'static str] = &[];
    /// The most that it changes.
    const EFFECT: Effect;
    /// False for one that makes sense in a terminal alone.
    const IN_EDITORS: bool = true;
    /// For one that most projects never need: help and palettes list it only where this holds. It
    /// runs wherever it is named.
    const LISTED_IF: Option<fn(&Snapshot) -> bool> = None;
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

    /// How an editor asks for its arguments, in order. It is called before anything is asked, and
    /// again after each answer. An error refuses: at once, or in the box of the last answer.
    ///
    /// An argument that is left out is asked for last, in the words of its help.
    fn questions(_known: &Answers, _context: &Context) -> Result<Vec<Question>> {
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

/// A row of the table: a [`Command`] without its types.
pub struct Entry {
    pub words: &'static str,
    pub title: Option<&'static str>,
    pub examples: &'static [&'static str],
    pub effect: Effect,
    pub in_editors: bool,
    pub listed_if: Option<fn(&Snapshot) -> bool>,
    pub awaits_reader: bool,
    pub tool: Option<Tool>,
    pub(crate) asks: &'static [&'static str],
    questions: fn(&Answers, &Context) -> Result<Vec<Question>>,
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
            listed_if: C::LISTED_IF,
            awaits_reader: C::AWAITS_READER,
            tool: C::TOOL,
            asks: C::ASKS,
            questions: C::questions,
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
        context.host.conclude(&*reply, warning)?;
        context.save_cache();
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
    fn steps(&self) -> Vec<Action>;
    fn following_page(&self) -> Option<Action>;
    fn outcome(&self) -> Verdict;
    fn findings(&self) -> Option<Vec<Finding>>;
    fn findings_on_diff(&self) -> Option<Vec<Finding>>;

    /// With its next steps written out, for a reader who has no buttons.
    fn with_command_lines(&self) -> Presentation {
        let mut page = Page::default();
        match self.presentation() {
            as_it_is if self.steps().is_empty() => return as_it_is,
            as_it_is @ Presentation::Verbatim(_) => return as_it_is,
            Presentation::Page(whole) => page = whole,
            Presentation::Message(message)
            | Presentation::Open { message, .. }
            | Presentation::External { message, .. } => _ = page.paragraph(message),
        }
        self.steps().into_iter().for_each(|step| _ = page.offer(step));
        Presentation::Page(page)
    }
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

    fn steps(&self) -> Vec<Action> {
        self.next_steps()
    }

    fn following_page(&self) -> Option<Action> {
        self.page_after()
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
