use tornado_base::Result;
use tornado_base::text::prose;
use tornado_render::hunt::Report;

use super::arguments::area_name;
use crate::{Command, Context};

/// Show which areas are released, which are cut short, and which need more probes
#[derive(clap::Args)]
pub struct Status {
    /// One area, with its probes and finds
    #[arg(value_parser = prose)]
    area: Option<String>,
}

impl Command for Status {
    const WORDS: &str = "hunt status";
    const TITLE: Option<&str> = Some("Hunt: Show Hazard Areas");
    const EXAMPLES: &[&str] = &["", "src/ingest"];
    type Output = Report;

    fn run(self, context: &Context) -> Result<Report> {
        let area = self.area.map(|area| area_name(&area, context)).transpose()?;
        Report::of(context.snapshot()?, area.as_deref())
    }
}
