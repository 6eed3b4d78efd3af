mod page;

use clap::builder::{PossibleValue, PossibleValuesParser};
use tornado_base::{Error, Result, Severity};
use tornado_workspace::{Board, Command, Condition, Context, Effect, Gate, Position};

use self::page::{Added, Checked, Decision};
use crate::FEATURES;

const NONE: &str = "none";

/// Gate on the findings: fail on the alarm, or on a branch, on what that branch does to it
#[derive(clap::Args)]
pub struct Check {
    /// Judge what differs from this revision [default: the nearest default branch]
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// What else fails it, separated by commas
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true, value_parser = choices())]
    fail_on: Vec<String>,
}

fn conditions() -> impl Iterator<Item = &'static Condition> {
    FEATURES.iter().flat_map(|feature| feature.conditions())
}

fn choice(condition: &Condition) -> PossibleValue {
    PossibleValue::new(condition.name).aliases(condition.aliases).help(condition.help)
}

fn choices() -> PossibleValuesParser {
    let none = PossibleValue::new(NONE).help("Nothing: report, and pass");
    PossibleValuesParser::new(conditions().map(choice).chain([none]))
}

/// Whether history up to the base is judged, and whether what differs from the base is.
fn scope(position: Option<&Position>, is_base_given: bool) -> (bool, bool) {
    let Some(Position { head, base: Some(base) }) = position else { return (true, false) };
    // A detached HEAD is the default branch in CI, and a branch to whoever names its base.
    let history = base.is_followed_by(head) && (head.branch.is_some() || !is_base_given);
    (history, !history || is_base_given || base.on_branch)
}

impl Command for Check {
    const WORDS: &str = "check";
    const TITLE: Option<&str> = Some("Check as CI Would");
    const EXAMPLES: &[&str] =
        &["", "--base origin/main --format github", "--fail-on clusters,flags"];
    const EFFECT: Effect = Effect::Reads;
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
        let (judges_history, judges_branch) = scope(position.as_deref(), is_base_given);
        let gate = Gate { snapshot, findings: &findings, judges_history, judges_branch };

        let (mut failures, mut unknown) = (Vec::new(), Vec::new());
        for condition in conditions {
            match (condition.failures)(&gate) {
                Ok(found) => {
                    failures.extend(found.into_iter().map(|it| it.graded(Severity::Error)))
                }
                Err(error) if unknown.contains(&error) => {}
                Err(error) => unknown.push(error),
            }
        }
        let added = if judges_branch { snapshot.rules_added_by_branch()? } else { Vec::new() };
        Ok(Checked {
            verdict: match (&failures[..], &unknown[..]) {
                ([], []) => Decision::Pass,
                ([], _) => Decision::Unjudged,
                _ => Decision::Fail,
            },
            base: base.cloned(),
            judged_branch: judges_branch,
            added_by_branch: added.into_iter().map(|(path, entry)| Added { path, entry }).collect(),
            remarks: FEATURES.iter().filter_map(|feature| feature.remark_on_pass(&gate)).collect(),
            failures,
            unknown,
            findings,
        })
    }
}

impl Check {
    fn conditions(&self) -> Result<Vec<&'static Condition>> {
        if self.fail_on.iter().any(|typed| typed.eq_ignore_ascii_case(NONE)) {
            if self.fail_on.len() > 1 {
                return Err(Error::new("--fail-on has none beside something else")
                    .next("Give none alone, or leave it out"));
            }
            return Ok(Vec::new());
        }
        let is_named =
            |it: &Condition| self.fail_on.iter().any(|typed| choice(it).matches(typed, true));
        Ok(conditions().filter(|condition| condition.is_default || is_named(condition)).collect())
    }
}
