use tornado_base::{Error, Finding, Result, Severity};
use tornado_render::check::{Added, Checked, Outcome, offence, unreleased};
use tornado_render::trend::{ALARM, WIDE_CHANGE};
use tornado_render::{Board, okr};
use tornado_topology::Level;
use tornado_workspace::{Position, Snapshot};

use crate::{Command, Context};

/// Gate on the findings: fail on the alarm, or on a branch, on what that branch does to it
#[derive(clap::Args)]
pub struct Check {
    /// Judge what differs from this revision [default: the nearest default branch]
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// What else fails it, separated by commas
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    fail_on: Vec<Condition>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
enum Condition {
    /// The alarm, which is always included
    Alarm,
    /// A strong cluster
    #[value(aliases = ["cluster", "strong", "strong-clusters"])]
    Clusters,
    /// A current change that is wider than nearly all before it
    #[value(aliases = ["wide-change"])]
    Wide,
    /// A hazard area that is not released
    #[value(aliases = ["hazard", "unreleased"])]
    Hazards,
    /// A goal's open flag
    #[value(aliases = ["flag", "open-flags"])]
    Flags,
    /// Nothing: report, and pass
    None,
}

/// What an alarm is looked for in.
#[derive(Clone, Copy)]
struct Judged {
    /// Up to the base.
    history: bool,
    /// What differs from the base.
    branch: bool,
}

impl Judged {
    fn at(position: Option<&Position>, is_base_given: bool) -> Self {
        let Some(Position { head, base: Some(base) }) = position else {
            return Self { history: true, branch: false };
        };
        // A detached HEAD is the default branch in CI, and a branch to whoever names its base.
        let history = base.is_followed_by(head) && (head.branch.is_some() || !is_base_given);
        Self { history, branch: !history || is_base_given || base.on_branch }
    }
}

impl Command for Check {
    const WORDS: &str = "check";
    const TITLE: Option<&str> = Some("Check as CI Would");
    const EXAMPLES: &[&str] =
        &["", "--base origin/main --format github", "--fail-on clusters,flags"];
    type Output = Checked;

    fn run(self, context: &Context) -> Result<Checked> {
        let conditions = self.conditions()?;
        let snapshot = context.snapshot()?;
        snapshot.require_valid_config()?;
        let is_base_given = self.base.is_some();
        let snapshot = &self.base.map_or_else(|| snapshot.clone(), |base| snapshot.against(base));
        let findings: Vec<_> = snapshot.get::<Board>()?.listed().into_iter().cloned().collect();
        let position = snapshot.position().ok();
        let base = position.as_ref().and_then(|position| position.base.as_ref());
        let judged = Judged::at(position.as_deref(), is_base_given);

        let (mut failures, mut unknown) = (Vec::new(), Vec::new());
        for condition in conditions {
            match condition.failures(snapshot, &findings, judged) {
                Ok(found) => failures.extend(
                    found
                        .into_iter()
                        .map(|finding| Finding { severity: Severity::Error, ..finding }),
                ),
                Err(error) if unknown.contains(&error) => {}
                Err(error) => unknown.push(error),
            }
        }
        let added = if judged.branch { snapshot.rules_added_by_branch()? } else { Vec::new() };
        Ok(Checked {
            verdict: match (&failures[..], &unknown[..]) {
                ([], []) => Outcome::Pass,
                ([], _) => Outcome::Unjudged,
                _ => Outcome::Fail,
            },
            base: base.cloned(),
            judged_branch: judged.branch,
            added_by_branch: added.into_iter().map(|(path, entry)| Added { path, entry }).collect(),
            failures,
            unknown,
            findings,
        })
    }
}

impl Check {
    fn conditions(&self) -> Result<std::collections::BTreeSet<Condition>> {
        match self.fail_on[..] {
            [Condition::None] => Ok([].into()),
            _ if self.fail_on.contains(&Condition::None) => {
                Err(Error::new("--fail-on has none beside something else")
                    .next("Give none alone, or leave it out"))
            }
            _ => Ok(self.fail_on.iter().copied().chain([Condition::Alarm]).collect()),
        }
    }
}

impl Condition {
    /// An error means that it could not be judged.
    fn failures(
        self,
        snapshot: &Snapshot,
        findings: &[Finding],
        judged: Judged,
    ) -> Result<Vec<Finding>> {
        let coded = |code: &str| {
            findings.iter().filter(|finding| finding.code == code).cloned().collect::<Vec<_>>()
        };
        let found = match self {
            Self::Alarm => {
                let mut found = if judged.history { coded(ALARM) } else { Vec::new() };
                if judged.branch {
                    found.extend(snapshot.offences()?.iter().map(offence));
                }
                found
            }
            Self::Wide => snapshot.current().map(|_| coded(WIDE_CHANGE))?,
            Self::Clusters => snapshot
                .clusters()?
                .scan
                .shown(Level::Strong)
                .map(tornado_render::topology::on_place)
                .collect(),
            Self::Hazards => unreleased(&*snapshot.hunt()?),
            Self::Flags => {
                snapshot.goals().map(|_| [coded(okr::FLAG), coded(okr::DAMAGE)].concat())?
            }
            Self::None => Vec::new(),
        };
        match self {
            _ if !found.is_empty() => Ok(found),
            Self::Alarm => snapshot.require_judgeable_history().map(|()| found),
            Self::Wide => {
                snapshot.require_judgeable_history()?;
                snapshot.require_every_folder_listed().map(|()| found)
            }
            Self::Clusters => snapshot.clusters()?.scan.require_all_read().map(|()| found),
            _ => Ok(found),
        }
    }
}
