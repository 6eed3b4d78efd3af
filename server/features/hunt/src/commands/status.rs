use tornado_base::Result;
use tornado_base::text::prose;
use tornado_workspace::{Command, Context, Effect};

use super::arguments::area_name;
use crate::view::Report;

/// Show which areas have been reviewed enough for bugs, and which need more
#[derive(clap::Args)]
pub struct ShowHunt {
    /// One area, to see its reviews and its bugs
    #[arg(value_parser = prose)]
    pub area: Option<String>,
    /// Also show the statistics behind the count of clean reviews
    #[arg(long)]
    pub statistics: bool,
}

impl Command for ShowHunt {
    const WORDS: &str = "hunt status";
    const TITLE: Option<&str> = Some("Hunt: Show Reviews and Open Bugs");
    const EXAMPLES: &[&str] = &["", "src/ingest"];
    const EFFECT: Effect = Effect::Reads;
    type Output = Report;

    fn run(self, context: &Context) -> Result<Report> {
        let area = self.area.map(|area| area_name(&area, context)).transpose()?;
        let snapshot = context.snapshot()?;
        let mut report = Report::of(snapshot, area.as_deref(), |file| {
            context.host.open_text(&file.on_disk(snapshot.root()))
        })?;
        report.shows_statistics = self.statistics || context.host.keeps_pages_open();
        Ok(report)
    }
}
