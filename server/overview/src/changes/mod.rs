mod page;

use tornado_base::{Grain, Result};
use tornado_workspace::{Base, Command, Context, Effect, Query, read_raw};

use self::page::{ChangeList, Listed};

/// List changes with the number of files that each touched, oldest first
#[derive(clap::Args)]
pub struct Changes {
    /// Read the newest N changes [default: 5000]
    #[arg(long, value_name = "N", conflicts_with = "all")]
    limit: Option<usize>,
    /// Read the whole history
    #[arg(long)]
    all: bool,
    /// Read history as it stood at this revision
    #[arg(long, value_name = "REV")]
    at: Option<String>,
    /// What one change is
    #[arg(long, ignore_case = true)]
    grain: Option<Grain>,
    /// Filter nothing and pair no renames, as git log --name-only --no-renames
    #[arg(long)]
    raw: bool,
}

impl Command for Changes {
    const WORDS: &str = "changes";
    const TITLE: Option<&str> = Some("List Changes");
    const EXAMPLES: &[&str] = &["--limit 200", "--all --raw --grain commit", "--at v2.0"];
    const EFFECT: Effect = Effect::Reads;
    type Output = ChangeList;

    fn run(self, context: &Context) -> Result<ChangeList> {
        let snapshot = context.snapshot()?;
        let repo = snapshot.repo()?;
        let mut query = if self.raw && self.at.is_none() {
            let base = repo.head()?.commit.map(|commit| Base::at("HEAD", commit));
            Query {
                base,
                grain: self.grain.unwrap_or_default(),
                limit: tornado_workspace::DEFAULT_LIMIT,
            }
        } else {
            snapshot.query(self.at.as_deref(), self.grain)?
        };
        query.limit = if self.all { usize::MAX } else { self.limit.unwrap_or(query.limit) };
        let (base, grain) = (query.base.clone(), query.grain);
        let (changes, end) = if self.raw {
            let (changes, end) = read_raw(&repo, &query)?;
            (Listed::Raw(changes), end)
        } else {
            let log = snapshot.read_log(query)?;
            let end = log.history.end;
            (Listed::Counted(log), end)
        };
        Ok(ChangeList { base, grain, end, changes })
    }
}
