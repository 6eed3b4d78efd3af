use std::path::PathBuf;

use tornado_base::Result;
use tornado_render::{Board, status};

use crate::{Command, Context};

/// Show what needs attention, and how everything stands
#[derive(clap::Args)]
pub struct Status {
    /// Only the findings that concern this file or folder
    path: Option<PathBuf>,
}

impl Command for Status {
    const WORDS: &str = "status";
    const TITLE: Option<&str> = Some("Show Status");
    const EXAMPLES: &[&str] = &["", "src/billing"];
    type Output = status::Status;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let path = self.path.map(|path| context.existing_path(path)).transpose()?;
        Ok(status::Status::of(&*context.snapshot()?.get::<Board>()?, path.unwrap_or_default()))
    }
}
