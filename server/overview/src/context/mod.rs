//! The briefing before an edit. Each feature supplies its own topics.

mod page;

use tornado_base::{RelPath, Result};
use tornado_workspace::{
    Answers, Choice, Command, Context, Effect, Feature, Question, Snapshot, ToEdit, Tool,
};

use self::page::Briefing;

/// Say what to know before editing these files: what else may need an edit, and their open bugs and limits
#[derive(clap::Args)]
pub struct ShowContext {
    #[command(flatten)]
    to_edit: ToEdit,
    /// List everything, however long that is
    #[arg(long)]
    all: bool,
}

impl Command for ShowContext {
    const WORDS: &str = ToEdit::WORDS;
    const TITLE: Option<&str> = Some("Show What to Know Before Editing");
    const EXAMPLES: &[&str] = &["src/billing/tax.ts", "", "src/billing --all"];
    const EFFECT: Effect = Effect::Reads;
    const TOOL: Option<Tool> = Some(Tool {
        name: "context",
        when: "Call it before you edit, with the files that you mean to change.",
        arguments: &["files"],
    });
    type Output = Briefing;

    fn run(self, context: &Context) -> Result<Briefing> {
        let snapshot = context.snapshot()?;
        let files = self.files(context)?;
        let is_new = |file: &&RelPath| file.on_disk(snapshot.root()).symlink_metadata().is_err();
        let new: Vec<_> = files
            .iter()
            .filter(|_| !self.to_edit.files.is_empty())
            .filter(is_new)
            .cloned()
            .collect();
        let shows_all = self.all || context.host.keeps_pages_open();
        let meant = new.iter().filter_map(|path| context.nearest_path(path)).collect();
        let mut briefing = Briefing { files, new, meant, shows_all, ..Briefing::default() };
        // Side by side, so that files are read while history is.
        let answers: Vec<_> = std::thread::scope(|scope| {
            let files = &briefing.files;
            let ask = |feature: &'static dyn Feature| {
                (feature, scope.spawn(move || feature.briefing(snapshot, files)))
            };
            let threads: Vec<_> = snapshot.features().iter().map(ask).collect();
            threads.into_iter().map(|(feature, thread)| (feature, thread.join())).collect()
        });
        for (feature, answer) in answers {
            match answer.unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
                Ok(topics) => topics.into_iter().for_each(|topic| briefing.add(feature, topic)),
                Err(error) => briefing.add_unknown(feature, error.without_command()),
            }
        }
        Ok(briefing)
    }

    fn questions(known: &Answers, context: &Context) -> Result<Vec<Question>> {
        let has_change = || {
            let current = context.snapshot().and_then(Snapshot::current);
            current.is_ok_and(|it| !it.files.is_empty() || !it.uncounted.is_empty())
        };
        if !known.has("files") && has_change() {
            return Ok(Vec::new());
        }
        let open = context.cursor.as_ref().and_then(|at| context.path(&at.file).ok());
        let question = Question::new("files", "Which file or folder are you about to edit?");
        Ok(vec![question.suggesting(open.map(|path| Choice::new(path, "the open file"))).needed()])
    }
}

impl ShowContext {
    /// Sorted.
    fn files(&self, context: &Context) -> Result<Vec<RelPath>> {
        let (snapshot, mut files) = (context.snapshot()?, Vec::new());
        for typed in &self.to_edit.files {
            files.append(&mut files_at(snapshot, context.path(typed)?)?);
        }
        if self.to_edit.files.is_empty() && snapshot.repo().is_ok() {
            let current = snapshot.current()?;
            files = [&current.files[..], &current.uncounted].concat();
        }
        files.sort();
        files.dedup();
        Ok(files)
    }
}

/// A file, or the files of a folder.
fn files_at(snapshot: &Snapshot, path: RelPath) -> Result<Vec<RelPath>> {
    let below: Vec<_> = snapshot.contents()?.files().filter(|file| path.contains(file)).collect();
    Ok(if below.is_empty() { vec![path] } else { below })
}
