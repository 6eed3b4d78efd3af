use serde::Serialize;
use serde_json::{Value, json};
use tornado_base::Result;
use tornado_render::{Present, Presentation, VIEWS};
use tornado_workspace::Config;

use crate::{Command, Context, Entry};

/// Print a JSON schema, or what an editor plugin needs to know of this version
#[derive(clap::Args)]
pub struct Schema {
    /// What to describe
    subject: Subject,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Subject {
    /// The JSON schema of tornado.toml
    Config,
    /// The JSON schema of a sensitivity model
    Model,
    /// The workspace commands and their arguments
    Commands,
    /// The lenses and diagnostics that a user can turn off
    Switches,
}

#[derive(Serialize)]
pub struct Described(Value);

impl Command for Schema {
    const WORDS: &str = "schema";
    const TITLE: Option<&str> = None;
    const EXAMPLES: &[&str] = &["config"];
    const IN_EDITORS: bool = false;
    type Output = Described;

    fn run(self, _: &Context) -> Result<Described> {
        Ok(Described(match self.subject {
            Subject::Config => Config::schema(),
            Subject::Model => tornado_sensitivity::schema(),
            Subject::Commands => {
                json!({"commands": crate::editor_table().map(Entry::describe).collect::<Vec<_>>()})
            }
            Subject::Switches => json!({
                "lenses": VIEWS.iter().flat_map(|view| view.lens_switches()).collect::<Vec<_>>(),
                "diagnostics": VIEWS.iter().flat_map(|view| view.diagnostic_switches()).collect::<Vec<_>>(),
            }),
        }))
    }
}

impl Present for Described {
    fn present(&self) -> Presentation {
        Presentation::Verbatim(format!("{:#}\n", self.0))
    }
}
