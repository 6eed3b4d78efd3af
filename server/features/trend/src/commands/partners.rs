use std::path::PathBuf;

use tornado_base::Result;
use tornado_workspace::{Command, Context, Effect};

use super::show::known_path;
use crate::part;
use crate::view::PartnerList;

/// List the files that usually change with these, and are missing
#[derive(clap::Args)]
pub struct Partners {
    /// The files of a change [default: the current change]
    pub files: Vec<PathBuf>,
    /// Read history as it stood at this revision
    #[arg(long, value_name = "REV")]
    pub at: Option<String>,
}

impl Command for Partners {
    const WORDS: &str = "partners";
    const TITLE: Option<&str> = Some("Show Missing Partners");
    const EXAMPLES: &[&str] = &["", "src/billing/tax.ts"];
    const EFFECT: Effect = Effect::Reads;
    type Output = PartnerList;

    fn run(self, context: &Context) -> Result<PartnerList> {
        let snapshot = context.snapshot()?;
        let trend = part::trend_with(snapshot, self.at.as_deref(), None, None)?;
        let is_current = self.files.is_empty();
        let mut files = if is_current {
            let current = snapshot.current()?;
            [&current.files[..], &current.uncounted].concat()
        } else {
            // A file that the change adds is known to no history.
            self.files.iter().map(|file| context.path(file)).collect::<Result<_>>()?
        };
        files.sort();
        files.dedup();
        let unknown = self
            .files
            .into_iter()
            .filter(|file| known_path(context, &trend.timeline, file.clone()).is_err());
        let unknown = unknown.map(|file| context.path(file)).collect::<Result<_>>()?;
        let missing = if is_current && self.at.is_none() {
            trend.missing.clone()
        } else {
            trend.timeline.missing_partners(&files)
        };
        Ok(PartnerList { base: trend.base.clone(), files, unknown, missing })
    }
}
