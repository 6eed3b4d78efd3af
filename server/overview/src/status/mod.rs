mod page;

use std::path::PathBuf;

use tornado_base::{Period, Result};
use tornado_workspace::{Board, Command, Context, Effect, Since, Tool};

use self::page::{Extent, Overview};

/// Show what to fix first, and how everything stands
#[derive(clap::Args)]
pub struct ShowOverview {
    /// Only the findings that concern this file or folder
    path: Option<PathBuf>,
    /// Also say what got better and worse in this much time, such as 7d or 12h
    #[arg(long, value_name = "TIME", value_parser = |text: &str| Period::try_from(text.to_owned()))]
    since: Option<Period>,
    /// List every finding, even if that takes more than one screen
    #[arg(long)]
    all: bool,
}

impl Command for ShowOverview {
    const WORDS: &str = "status";
    const TITLE: Option<&str> = Some("Show Status");
    const EXAMPLES: &[&str] = &["", "src/billing", "--since 7d"];
    const EFFECT: Effect = Effect::Reads;
    const TOOL: Option<Tool> = Some(Tool {
        name: "status",
        when: "Call it when you are asked what to fix first.",
        arguments: &["path"],
    });
    type Output = Overview;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let path = self.path.map(|path| context.existing_path(path)).transpose()?;
        let (snapshot, path) = (context.snapshot()?, path.unwrap_or_default());
        let whole = snapshot.get::<Board>()?;
        let board = whole.showing(|kind| context.host.shows(kind));
        let since =
            self.since.map(|period| Since::of(snapshot, &path, period.before(snapshot.now())));
        let extent = match self.all {
            _ if context.host.keeps_pages_open() => Extent::OpenPage,
            true => Extent::All,
            false => Extent::OneScreen,
        };
        Ok(Overview::of(&board, path, since, extent))
    }
}
