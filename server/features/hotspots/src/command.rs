use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use tornado_base::{RelPath, Result};
use tornado_workspace::{Command, Context, Effect};

use crate::view::Listed;
use crate::{Ranking, part};

/// List the source files where work and fixes pile up, the worst first
#[derive(clap::Args)]
pub struct Show {
    /// Only the files at or below this path
    pub path: Option<PathBuf>,
    /// Read history and files as they stood at this revision
    #[arg(long, value_name = "REV")]
    pub at: Option<String>,
    /// How many files to list
    #[arg(long, value_name = "N", default_value = "10")]
    pub limit: NonZeroUsize,
}

impl Command for Show {
    const WORDS: &str = "hotspots";
    const TITLE: Option<&str> = Some("Show Hotspots");
    const EXAMPLES: &[&str] = &["", "src/billing", "--at v2.0 --limit 30"];
    const EFFECT: Effect = Effect::Reads;
    type Output = Listed;

    fn run(self, context: &Context) -> Result<Listed> {
        let snapshot = context.snapshot()?;
        let ranking = match &self.at {
            Some(revision) => Arc::new(part::hotspots_at(snapshot, revision)?),
            None => part::hotspots(snapshot)?,
        };
        let path = self.path.map(|path| known_path(context, &ranking, path)).transpose()?;
        Ok(Listed::of(&ranking, path.unwrap_or_default(), self.at, self.limit.get()))
    }
}

/// A path that is on disk, or that the ranking knows.
fn known_path(context: &Context, ranking: &Ranking, typed: PathBuf) -> Result<RelPath> {
    let path = context.path(&typed)?;
    let is_ranked = ranking.files.iter().any(|file| path.contains(&file.path));
    if is_ranked { Ok(path) } else { context.existing_path(typed) }
}
