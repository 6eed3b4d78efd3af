//! The sensitivity commands. In a terminal they open no repository.

mod start;

use std::path::{Path, PathBuf};

use tornado_base::{Error, Result, text};
use tornado_workspace::{
    Answers, Choice, Command, Context, Effect, Entry, Export, Question, action,
};

use crate::part;
use crate::part::ModelFile;
use crate::rules::Problem;
use crate::view::{Ranking, actions};

pub(crate) const COMMANDS: &[Entry] = &[Entry::of::<Sensitivity>(), Entry::of::<start::Start>()];

pub(crate) const GROUPS: &[(&str, &str)] =
    &[("model", "Start a model, to see which of its assumptions matter")];

const FURTHER_ERRORS_SHOWN: usize = 3;

/// Show which of a model's assumptions move its result the most
#[derive(clap::Args)]
pub struct Sensitivity {
    /// The model, in JSON or TOML: a formula, and its assumptions (drivers), each with a name, low, base and high
    pub model: PathBuf,
    /// Also write a spreadsheet with live formulas and a chart
    #[arg(long, value_name = "FILE")]
    pub xlsx: Option<PathBuf>,
}

impl Command for Sensitivity {
    const WORDS: &str = "sensitivity";
    const TITLE: Option<&str> = Some("Sensitivity: Show Which Assumptions Matter");
    const EXAMPLES: &[&str] = &["ltv.tornado.json", "ltv.tornado.toml --xlsx ltv.xlsx"];
    const EFFECT: Effect = Effect::Writes;
    type Output = Ranking;

    fn only_reads(&self) -> bool {
        self.xlsx.is_none()
    }

    fn run(self, context: &Context) -> Result<Ranking> {
        let file = context.file(&self.model);
        let ModelFile { analysis, .. } =
            match context.host.open_text(&tornado_workspace::real_path(&file)) {
                Some(text) => ModelFile::with_text(&file, text),
                None => ModelFile::read(&file)?,
            };
        let tornado = analysis.tornado.ok_or_else(|| refusal(&self.model, &analysis.problems))?;
        let workbook = match self.xlsx {
            Some(typed) => Some(context.export(&typed, Export::Workbook(tornado.workbook()?))?),
            None => None,
        };
        let stays_open = context.host.keeps_pages_open();
        let actions = if stays_open && let Ok(path) = context.path(&self.model) {
            actions(context.snapshot()?, &path, &tornado)
        } else {
            Vec::new()
        };
        Ok(Ranking {
            tornado,
            warnings: analysis.problems,
            workbook,
            shows_workbook_alone: stays_open,
            actions,
        })
    }

    fn questions(known: &Answers, context: &Context) -> Result<Vec<Question>> {
        let (snapshot, cursor) = (context.snapshot()?, context.cursor.as_ref());
        let mut models: Vec<_> = part::models(snapshot)?.saved.keys().cloned().collect();
        if models.is_empty() && !known.has("model") {
            return Err(Error::new("this project has no sensitivity model yet")
                .offer(action!("Start a model…", start::Start)));
        }
        models.sort_by_key(|path| {
            cursor.is_none_or(|cursor| cursor.file != path.on_disk(snapshot.root()))
        });
        let workbook = unused_name(Path::new(known.text("model").unwrap_or("tornado")), context);
        Ok(vec![
            Question::new("model", "Which model?")
                .suggesting(models.iter().map(|path| Choice::new(path, ""))),
            Question::new("xlsx", "Where should the spreadsheet be saved?")
                .suggesting([Choice::new(workbook.display(), "A new file")]),
        ])
    }
}

/// `problems` start with at least one error.
fn refusal(model: &Path, problems: &[Problem]) -> Error {
    let at = |Problem { span, message, .. }: &Problem| {
        format!("{}:{}:{}: {message}", model.display(), span.start.line + 1, span.start.column + 1)
    };
    let error = Error::new(at(&problems[0]));
    match text::list(problems[1..].iter().map(at), FURTHER_ERRORS_SHOWN) {
        none if none.is_empty() => error,
        further => error.next(format!("Also {further}")),
    }
}

/// Beside the model. An earlier workbook may have been worked on since.
fn unused_name(model: &Path, context: &Context) -> PathBuf {
    let stem = model.file_prefix().unwrap_or_default().to_string_lossy();
    let named = |suffix: String| model.with_file_name(format!("{stem}{suffix}.xlsx"));
    let mut numbered = (2..1000).map(|number| named(format!("-{number}")));
    let is_free = |name: &PathBuf| !context.file(name).exists();
    Some(named(String::new()))
        .filter(is_free)
        .or_else(|| numbered.find(is_free))
        .unwrap_or_default()
}
