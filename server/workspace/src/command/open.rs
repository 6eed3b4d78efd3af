use std::path::PathBuf;

use serde::Serialize;
use tornado_base::Result;

use crate::{Command, Context, Effect, Present, Presentation};

/// Open one of the project's files in the editor; in a terminal, print where it is
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Open {
    /// The file
    pub path: PathBuf,
    /// The line, counted from 1
    #[arg(long, default_value_t = 1)]
    pub line: u32,
}

#[derive(Serialize)]
pub struct Opened {
    file: PathBuf,
    line: u32,
}

impl Command for Open {
    const WORDS: &str = "open";
    const TITLE: Option<&str> = None;
    const EXAMPLES: &[&str] = &["src/main.rs --line 12"];
    const EFFECT: Effect = Effect::Reads;
    type Output = Opened;

    fn run(self, context: &Context) -> Result<Opened> {
        Ok(Opened {
            file: context.existing_path(self.path)?.on_disk(context.snapshot()?.root()),
            line: self.line,
        })
    }
}

impl Present for Opened {
    fn present(&self) -> Presentation {
        let message = format!("{}:{}", self.file.display(), self.line);
        Presentation::Open { file: self.file.clone(), line: self.line.saturating_sub(1), message }
    }
}
