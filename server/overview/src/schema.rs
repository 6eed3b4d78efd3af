use serde::Serialize;
use serde_json::{Value, json};
use tornado_base::Result;
use tornado_workspace::{Command, Config, Context, Effect, Entry, Present, Presentation, Switch};

use crate::FEATURES;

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
    const EFFECT: Effect = Effect::Reads;
    type Output = Described;

    fn run(self, _: &Context) -> Result<Described> {
        Ok(Described(match self.subject {
            Subject::Config => Config::schema(FEATURES),
            Subject::Model => tornado_sensitivity::rules::schema(),
            Subject::Commands => {
                json!({"commands": FEATURES.editor_commands().map(Entry::describe).collect::<Vec<_>>()})
            }
            Subject::Switches => {
                let lenses = FEATURES.iter().flat_map(|feature| feature.lens_switches());
                let diagnostics = FEATURES.diagnostics().filter(|kind| !kind.is_gate_only);
                let diagnostics =
                    diagnostics.map(|kind| Switch { name: kind.code, about: kind.about });
                json!({"lenses": Vec::from_iter(lenses), "diagnostics": Vec::from_iter(diagnostics)})
            }
        }))
    }
}

impl Present for Described {
    fn present(&self) -> Presentation {
        Presentation::Verbatim(format!("{:#}\n", self.0))
    }
}
