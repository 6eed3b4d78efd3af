mod map;
mod page;

use std::path::PathBuf;

use tornado_base::{Result, store};
use tornado_workspace::{Command, Context, Effect, Export, outside};

use self::page::Written;

/// Write one self-contained HTML page: what needs attention, with the charts behind it
#[derive(clap::Args)]
pub struct Report {
    /// Where to write it [default: tornado's own folder, outside the repository]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Command for Report {
    const WORDS: &str = "report";
    const TITLE: Option<&str> = Some("Show Report");
    const EXAMPLES: &[&str] = &["--output report.html"];
    const EFFECT: Effect = Effect::Writes;
    type Output = Written;

    fn run(self, context: &Context) -> Result<Written> {
        let snapshot = context.snapshot()?;
        let report = page::Report::of(snapshot)?;
        // An editor opens the report, so its reader needs no path that they did not choose.
        let is_path_told = self.output.is_some() || !context.host.keeps_pages_open();
        let file = match self.output {
            Some(typed) => context.export(&typed, Export::Html(report.html))?,
            None => {
                let file = outside::folder(snapshot.root())?.join("report.html");
                store::replace(&file, report.html.as_bytes())?;
                file
            }
        };
        Ok(Written { file, headline: report.headline, is_path_told })
    }
}
