use std::path::PathBuf;
use std::sync::Arc;

use tornado_base::{RelPath, Result};
use tornado_workspace::{Command, Context, Effect};

use crate::part;
use crate::rules::Habits;
use crate::view::Listed;

/// List the files that a change has probably forgotten to edit
#[derive(clap::Args)]
pub struct Show {
    /// The files of a change [default: the current change]
    pub files: Vec<PathBuf>,
    /// Go by history alone, as it stood at this revision
    #[arg(long, value_name = "REV")]
    pub at: Option<String>,
}

impl Command for Show {
    const WORDS: &str = "partners";
    const TITLE: Option<&str> = Some("Show Files That This Change May Have Forgotten");
    const EXAMPLES: &[&str] = &["", "src/billing/tax.ts"];
    const EFFECT: Effect = Effect::Reads;
    type Output = Listed;

    fn run(self, context: &Context) -> Result<Listed> {
        let snapshot = context.snapshot()?;
        let query = snapshot.query(self.at.as_deref(), None)?;
        // A file that the change adds is known to no history.
        let named = self.files.iter().map(|file| context.path(file));
        let mut named = named.collect::<Result<Vec<_>>>()?;
        named.sort();
        named.dedup();
        let mut files = named.clone();
        if named.is_empty() {
            let current = snapshot.current()?;
            files = [&current.files[..], &current.uncounted].concat();
            files.sort();
        }
        let base = query.base.clone();
        let (habits, partners) = if self.at.is_some() {
            let history = snapshot.read_log(query)?.history;
            let habits = Arc::new(Habits::new(history.clone(), history.changes.len()));
            (habits.clone(), part::by_history(snapshot, &habits, &files))
        } else if named.is_empty() {
            (snapshot.get()?, Arc::unwrap_or_clone(part::missing(snapshot)?))
        } else {
            (snapshot.get()?, part::partners(snapshot, &files)?)
        };
        let is_unknown = |path: &RelPath| {
            path.on_disk(snapshot.root()).symlink_metadata().is_err()
                && !habits.history.files.iter().any(|file| path.contains(&file.path))
        };
        let unknown = named.into_iter().filter(is_unknown).collect();
        let missing = partners.hints().cloned().collect();
        Ok(Listed { base, files, unknown, missing, gap: partners.gap })
    }
}
