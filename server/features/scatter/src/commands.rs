//! Listing scattered decisions, and accepting one.

use std::path::PathBuf;

use tornado_base::{Error, RelPath, Result, text};
use tornado_workspace::page::prose;
use tornado_workspace::{Answers, Choice, Command, Context, Effect, Question, Tool, action};

use crate::rules::Accepted;
use crate::view::{Listed, Recorded};
use crate::{Decision, Scatter, Standing, scatter, scatter_at};

/// List the things, such as a new option, that take edits in several files each time, the costliest first
#[derive(clap::Args)]
pub struct Show {
    /// Only the decisions with a file at or below this path
    pub path: Option<PathBuf>,
    /// Read history and files as they stood at this revision
    #[arg(long, value_name = "REV")]
    pub at: Option<String>,
}

impl Command for Show {
    const WORDS: &str = "scatter";
    const TITLE: Option<&str> = Some("Show Scattered Decisions");
    const EXAMPLES: &[&str] = &["", "src/config.ts", "--at v2.0"];
    const EFFECT: Effect = Effect::Reads;
    const TOOL: Option<Tool> = Some(Tool {
        name: "scatter",
        when: "Call it to plan a refactoring that gathers one of them.",
        arguments: &["path"],
    });
    type Output = Listed;

    fn run(self, context: &Context) -> Result<Listed> {
        let snapshot = context.snapshot()?;
        let mut scatter = match &self.at {
            Some(revision) => scatter_at(snapshot, revision)?,
            None => Scatter::clone(&*scatter(snapshot)?),
        };
        let path = self.path.as_ref().map(|path| context.path(path)).transpose()?;
        let path = path.unwrap_or_default();
        scatter.decisions.retain(|decision| decision.is_at(&path));
        if let Some(typed) = self.path.filter(|_| scatter.decisions.is_empty())
            && !was_there(context, &path, self.at.as_deref())?
        {
            context.existing_path(typed)?;
        }
        Ok(Listed { path, at: self.at, scatter })
    }
}

fn was_there(context: &Context, path: &RelPath, revision: Option<&str>) -> Result<bool> {
    let repo = context.snapshot()?.repo()?;
    let Some(revision) = revision else { return Ok(false) };
    Ok(!repo.files_at(repo.resolve(revision)?, path)?.is_empty())
}

/// Accept a decision that has to be scattered. It is no longer reported, and stays as a checklist
#[derive(clap::Args)]
pub struct Accept {
    /// One of its files; where decisions share files, give the one that `tornado scatter` names
    pub file: PathBuf,
    /// Why it has to be this way
    #[arg(long, value_parser = text::prose)]
    pub reason: String,
}

impl Command for Accept {
    const WORDS: &str = "decision accept";
    const TITLE: Option<&str> = Some("Accept a Scattered Decision");
    const EXAMPLES: &[&str] = &["src/os/linux.rs --reason 'one port for each platform'"];
    const EFFECT: Effect = Effect::Records;
    type Output = Recorded;

    fn run(self, context: &Context) -> Result<Recorded> {
        let (snapshot, file) = (context.snapshot()?, context.path(&self.file)?);
        let scatter = scatter(snapshot)?;
        let decision = having(&scatter, &file)?;
        let (files, example) = (decision.files.clone(), decision.example.clone());
        let accepted = Accepted { files, example, reason: self.reason };
        if decision.standing != (Standing::Accepted { reason: accepted.reason.clone() }) {
            snapshot.save_answer("scatter", "accepted", &accepted)?;
        }
        Ok(Recorded { accepted })
    }

    fn questions(known: &Answers, context: &Context) -> Result<Vec<Question>> {
        let scatter = scatter(context.snapshot()?)?;
        let Some(file) = known.text("file") else {
            let none = || Error::new("there is no scattered decision to accept");
            scatter.open().next().ok_or_else(none)?;
            let choices =
                scatter.open().map(|it| Choice::new(&it.key, prose(it.headline()).quoted()));
            let question = Question::new("file", "Which decision has to stay scattered?");
            return Ok(vec![question.suggesting(choices)]);
        };
        let Decision { example, files, .. } = having(&scatter, &context.path(file)?)?;
        let words = format!("Why do names like {example} have to be in {} files?", files.len());
        Ok(vec![Question::new("reason", words)])
    }
}

/// The decision that `file` stands for, or else the costliest that has it.
fn having<'s>(scatter: &'s Scatter, file: &RelPath) -> Result<&'s Decision> {
    let having = scatter.decisions.iter().filter(|decision| decision.files.contains(file));
    having.min_by_key(|decision| decision.key != *file).ok_or_else(|| {
        Error::new(format!("{file} is not a file of any scattered decision"))
            .offer(action!("Show scattered decisions", Show))
    })
}
