use std::path::PathBuf;

use tornado_base::{Grain, RelPath, Result};
use tornado_workspace::{Command, Context, Effect};

use crate::chapter::Newest;
use crate::part;
use crate::rules::Timeline;
use crate::rules::rule::Rule;
use crate::view::TrendReport;

/// Say whether changes are getting wider, and where
#[derive(clap::Args)]
pub struct Show {
    /// Judge only the changes that touch this file or folder
    pub path: Option<PathBuf>,
    /// Read history as it stood at this revision
    #[arg(long, value_name = "REV")]
    pub at: Option<String>,
    /// How to judge [default: calibrated]
    #[arg(long, ignore_case = true)]
    pub rule: Option<Rule>,
    /// What one change is
    #[arg(long, ignore_case = true)]
    pub grain: Option<Grain>,
    /// List every change and folder that was left out
    #[arg(long)]
    pub set_aside: bool,
    /// Also show the statistics behind the verdict
    #[arg(long)]
    pub statistics: bool,
}

impl Command for Show {
    const WORDS: &str = "trend";
    const TITLE: Option<&str> = Some("Show Files per Change");
    const EXAMPLES: &[&str] = &["", "src/billing", "--at v2.0 --set-aside"];
    const AWAITS_READER: bool = true;
    const EFFECT: Effect = Effect::Reads;
    type Output = TrendReport;

    fn run(self, context: &Context) -> Result<TrendReport> {
        let trend =
            part::trend_with(context.snapshot()?, self.at.as_deref(), self.grain, self.rule)?;
        let path = self.path.map(|path| known_path(context, &trend.timeline, path)).transpose()?;
        let path = path.unwrap_or_default();
        let trend = trend.about(&path, context.snapshot()?);
        let mut report = TrendReport::of(&trend, &path, self.set_aside);
        report.shows_statistics = self.statistics || context.host.keeps_pages_open();
        if context.host.keeps_pages_open() {
            report.chart = Some(Newest::of(&trend, &path));
        }
        Ok(report)
    }
}

/// A path that is on disk, or that this history knows.
pub(super) fn known_path(
    context: &Context,
    timeline: &Timeline,
    typed: PathBuf,
) -> Result<RelPath> {
    let path = context.path(&typed)?;
    let is_in_history = timeline.history().files.iter().any(|file| path.contains(&file.path));
    if is_in_history { Ok(path) } else { context.existing_path(typed) }
}
