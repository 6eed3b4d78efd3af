//! Starting a model from an example that already computes.

use std::path::{Path, PathBuf};

use serde::Serialize;
use tornado_base::{Action, Error, Result, store};
use tornado_workspace::{
    Answers, Command, Context, Effect, Present, Presentation, Question, action,
};

use super::Sensitivity;
use crate::rules::{Syntax, is_model};

/// Start a sensitivity model from a small example, to fill in with your own figures
#[derive(clap::Args)]
pub struct Start {
    /// Its name or path. The file ends in .tornado.toml, or in .tornado.json if you say .json
    pub name: PathBuf,
}

#[derive(Serialize)]
pub struct Started {
    model: String,
    #[serde(skip)]
    file: PathBuf,
}

impl Command for Start {
    const WORDS: &str = "model new";
    const TITLE: Option<&str> = Some("Sensitivity: Start a Model");
    const EXAMPLES: &[&str] = &["profit", "plans/ltv.json"];
    const EFFECT: Effect = Effect::Writes;
    type Output = Started;

    fn run(self, context: &Context) -> Result<Started> {
        let model = unused_file(&self.name, context)?;
        let example = match Syntax::of(&model) {
            Syntax::Json => include_str!("../../templates/example.json"),
            Syntax::Toml => include_str!("../../templates/example.toml"),
        };
        let file = context.file(&model);
        if !store::create_once(&file, example.as_bytes())? {
            return Err(taken(&model));
        }
        Ok(Started { model: model.display().to_string(), file })
    }

    fn questions(known: &Answers, context: &Context) -> Result<Vec<Question>> {
        if let Some(name) = known.text("name") {
            unused_file(Path::new(name), context)?;
        }
        Ok(vec![Question::new("name", "What should the model be called? For example, profit")])
    }
}

/// `ltv` is `ltv.tornado.toml`, and `ltv.json` is `ltv.tornado.json`: editors know no other name.
fn unused_file(name: &Path, context: &Context) -> Result<PathBuf> {
    let typed = name.file_name().ok_or_else(|| Error::new("the model needs a name"))?;
    let typed = typed.to_string_lossy();
    let (stem, ending) = match typed.rsplit_once('.') {
        Some((stem, ending @ ("json" | "toml"))) => (stem, ending),
        _ => (&*typed, "toml"),
    };
    let model = match is_model(typed.as_bytes()) {
        true => name.to_owned(),
        false => {
            name.with_file_name(format!("{}.tornado.{ending}", stem.trim_end_matches(".tornado")))
        }
    };
    if context.file(&model).symlink_metadata().is_ok() { Err(taken(&model)) } else { Ok(model) }
}

fn taken(model: &Path) -> Error {
    Error::new(format!("{} exists already", model.display())).next("Give another name")
}

impl Present for Started {
    fn present(&self) -> Presentation {
        let message = format!("Started {}. Put your own formula and figures in it.", self.model);
        Presentation::Open { file: self.file.clone(), line: 0, message }
    }

    fn next_steps(&self) -> Vec<Action> {
        vec![action!("Show which assumptions matter", Sensitivity { model: self.model })]
    }
}
