use std::path::PathBuf;

use tornado_base::Result;
use tornado_okr::Period;
use tornado_render::since::Since;
use tornado_render::{Board, status};

use crate::{Command, Context};

/// Show what needs attention, and how everything stands
#[derive(clap::Args)]
pub struct Status {
    /// Only the findings that concern this file or folder
    path: Option<PathBuf>,
    /// Also say what got better and worse in this much time, such as 7d or 12h
    #[arg(long, value_name = "TIME", value_parser = |text: &str| Period::try_from(text.to_owned()))]
    since: Option<Period>,
    /// List every finding, even if that takes more than one screen
    #[arg(long)]
    all: bool,
}

impl Command for Status {
    const WORDS: &str = "status";
    const TITLE: Option<&str> = Some("Show Status");
    const EXAMPLES: &[&str] = &["", "src/billing", "--since 7d"];
    type Output = status::Status;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let path = self.path.map(|path| context.existing_path(path)).transpose()?;
        let (snapshot, path) = (context.snapshot()?, path.unwrap_or_default());
        let board = snapshot.get::<Board>()?;
        let since =
            self.since.map(|period| Since::of(snapshot, &path, period.before(snapshot.now())));
        Ok(status::Status::of(&board, path, since, self.all || !context.host.is_terminal()))
    }
}
