//! Listing hotspots, and accepting one.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use tornado_base::{Error, RelPath, Result, text};
use tornado_workspace::{Answers, Choice, Command, Context, Effect, Question, Tool, action};

use crate::rules::Accepted;
use crate::view::{Listed, Recorded};
use crate::{RankedFile, Ranking, part};

/// List the source files where work and fixes pile up, the worst first
#[derive(clap::Args)]
pub struct Show {
    /// Only the files at or below this path
    pub path: Option<PathBuf>,
    /// Read history and files as they stood at this revision
    #[arg(long, value_name = "REV")]
    pub at: Option<String>,
    /// How many files to list
    #[arg(long, value_name = "N", default_value = "10")]
    pub limit: NonZeroUsize,
}

impl Command for Show {
    const WORDS: &str = "hotspots";
    const TITLE: Option<&str> = Some("Show Hotspots");
    const EXAMPLES: &[&str] = &["", "src/billing", "--at v2.0 --limit 30"];
    const EFFECT: Effect = Effect::Reads;
    const TOOL: Option<Tool> = Some(Tool {
        name: "hotspots",
        when: "Call it to choose a file to split or to test.",
        arguments: &["path", "limit"],
    });
    type Output = Listed;

    fn run(self, context: &Context) -> Result<Listed> {
        let snapshot = context.snapshot()?;
        let ranking = match &self.at {
            Some(revision) => Arc::new(part::hotspots_at(snapshot, revision)?),
            None => part::hotspots(snapshot)?,
        };
        let path = self.path.map(|path| known_path(context, &ranking, path)).transpose()?;
        Ok(Listed::of(&ranking, path.unwrap_or_default(), self.at, self.limit.get()))
    }
}

/// A path that is on disk, or that the ranking knows.
fn known_path(context: &Context, ranking: &Ranking, typed: PathBuf) -> Result<RelPath> {
    let path = context.path(&typed)?;
    let is_ranked = ranking.files.iter().any(|file| path.contains(&file.path));
    if is_ranked { Ok(path) } else { context.existing_path(typed) }
}

/// Accept a hotspot that you will not split. It leaves the Fix first list until it grows by a fifth
#[derive(clap::Args)]
pub struct Accept {
    /// The hotspot
    pub file: PathBuf,
    /// Why it should stay one file
    #[arg(long, value_parser = text::prose)]
    pub reason: String,
}

impl Command for Accept {
    const WORDS: &str = "hotspot accept";
    const TITLE: Option<&str> = Some("Accept a Hotspot");
    const EXAMPLES: &[&str] = &["src/parser.rs --reason 'one rule for each production'"];
    const EFFECT: Effect = Effect::Records;
    type Output = Recorded;

    fn run(self, context: &Context) -> Result<Recorded> {
        let (snapshot, path) = (context.snapshot()?, context.existing_path(&self.file)?);
        let ranking = part::hotspots(snapshot)?;
        let Some(RankedFile { is_hotspot: true, lines: Some(lines), accepted, .. }) =
            ranking.of(&path)
        else {
            return Err(no_hotspot(&path));
        };
        let is_news = accepted.as_ref() != Some(&self.reason);
        let accepted = Accepted { path, lines: *lines, reason: self.reason };
        if is_news {
            snapshot.save_answer("hotspots", "accepted", &accepted)?;
        }
        Ok(Recorded { accepted })
    }

    fn questions(known: &Answers, context: &Context) -> Result<Vec<Question>> {
        let ranking = part::hotspots(context.snapshot()?)?;
        let Some(file) = known.text("file") else {
            let choice = |file: &RankedFile| {
                Choice::new(&file.path, file.reasons(ranking.of_last).join(", "))
            };
            ranking.open().next().ok_or_else(|| Error::new("there is no hotspot to accept"))?;
            let question = Question::new("file", "Which hotspot will you not split?");
            return Ok(vec![question.suggesting(ranking.open().map(choice))]);
        };
        let path = context.existing_path(file)?;
        ranking.of(&path).filter(|file| file.is_hotspot).ok_or_else(|| no_hotspot(&path))?;
        Ok(vec![Question::new("reason", format!("Why should {path} stay one file?"))])
    }
}

fn no_hotspot(path: &RelPath) -> Error {
    Error::new(format!("{path} is not a hotspot")).offer(action!("Show hotspots", Show))
}
