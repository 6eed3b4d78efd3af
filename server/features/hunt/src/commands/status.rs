use tornado_base::Result;
use tornado_base::text::prose;
use tornado_workspace::{Command, Context, Effect};

use super::arguments::area_name;
use crate::view::Report;

/// Show which areas are released, which are cut short, and which need more probes
#[derive(clap::Args)]
pub struct ShowHunt {
    /// One area, with its probes and finds
    #[arg(value_parser = prose)]
    pub area: Option<String>,
}

impl Command for ShowHunt {
    const WORDS: &str = "hunt status";
    const TITLE: Option<&str> = Some("Hunt: Show Hazard Areas");
    const EXAMPLES: &[&str] = &["", "src/ingest"];
    const EFFECT: Effect = Effect::Reads;
    type Output = Report;

    fn run(self, context: &Context) -> Result<Report> {
        let area = self.area.map(|area| area_name(&area, context)).transpose()?;
        Report::of(context.snapshot()?, area.as_deref())
    }
}
