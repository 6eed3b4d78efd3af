mod lines;
mod page;
mod service;

use clap::builder::{PossibleValue, PossibleValuesParser};
use tornado_base::{Error, Result, Severity};
use tornado_workspace::{
    Board, Command, Condition, Context, Effect, Gate, Position, Review, Snapshot, Tool, Unjudged,
    config,
};

use self::lines::Lines;
use self::page::{Added, Checked, Decision, Inherited};
use self::service::Job;
use crate::FEATURES;

const NONE: &str = "none";

/// Review the current change, and fail if it sets off or adds to an alarm about wide changes
#[derive(clap::Args)]
pub struct Check {
    /// Judge what differs from this revision [default: the target of the pull request in CI, or else the nearest default branch]
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// What else should fail the check, separated by commas
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true, value_parser = choices())]
    fail_on: Vec<String>,
    /// Judge what is being committed: git's index, not the files on disk
    #[arg(long)]
    staged: bool,
    /// Also list the findings that were there before this change
    #[arg(long)]
    all: bool,
    /// Exit 0 when there is too little history to judge by, as a commit hook should
    #[arg(long)]
    pass_unjudged: bool,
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

/// What is judged.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    /// Up to the base.
    History,
    /// What differs from the base.
    Change,
    Both,
}

impl Scope {
    fn at(position: Option<&Position>, is_base_given: bool) -> Self {
        let Some(Position { head, base: Some(base) }) = position else { return Self::History };
        // A detached HEAD is the default branch in CI, and a branch to whoever names its base.
        if !base.is_followed_by(head) || (head.branch.is_none() && is_base_given) {
            Self::Change
        } else if is_base_given || base.on_branch {
            Self::Both
        } else {
            Self::History
        }
    }
}

impl Command for Check {
    const WORDS: &str = "check";
    const TITLE: Option<&str> = Some("Check as CI Would");
    const EXAMPLES: &[&str] =
        &["", "--staged", "--base origin/main --format github", "--fail-on clusters,flags"];
    const EFFECT: Effect = Effect::Reads;
    const TOOL: Option<Tool> = Some(Tool {
        name: "review",
        when: "Call it before you finish, to learn what you forgot or made worse.",
        arguments: &["base", "staged"],
    });
    type Output = Checked;

    fn run(mut self, context: &Context) -> Result<Checked> {
        let is_in_editor = context.host.keeps_pages_open();
        self.all |= is_in_editor;
        Ok(Checked { is_in_editor, ..self.decide(context)? })
    }
}

impl Check {
    fn decide(&self, context: &Context) -> Result<Checked> {
        let snapshot =
            if self.staged { &context.staged_snapshot()? } else { context.snapshot()? };
        snapshot.require_valid_config()?;
        let job = Job::in_repository(snapshot);
        let request = if self.base.is_some() {
            None
        } else {
            match job.request_base(snapshot) {
                Ok(request) => request,
                Err(error) => return self.unjudged(error),
            }
        };
        let is_change = self.staged || request.is_some();
        let base = self.base.clone().or(request).or_else(|| job.mainline(snapshot));
        let snapshot = &base.map_or_else(|| snapshot.clone(), |base| snapshot.against(base));
        let scope = match is_change {
            true => Scope::Change,
            false => Scope::at(snapshot.position().ok().as_deref(), self.base.is_some()),
        };
        let checked = self.judge(snapshot, scope, &job)?;
        if self.staged && checked.verdict == Decision::Fail {
            let alone = snapshot.against("HEAD".into());
            if is_a_bystander(&alone)? {
                return self.judge(&alone, scope, &job);
            }
        }
        Ok(checked)
    }
}

/// Whether what is staged touches neither source nor the rules, and so is not to blame for the
/// branch that it goes on.
fn is_a_bystander(against_head: &Snapshot) -> Result<bool> {
    let mut is_harmless = false;
    against_head.repo()?.changed_since(&["HEAD"], &*against_head.contents()?, |_, staged| {
        is_harmless = !staged.is_empty() && !staged.keys().any(config::holds_rules);
    })?;
    Ok(is_harmless && against_head.current()?.files.is_empty())
}

impl Check {
    fn judge(&self, snapshot: &Snapshot, scope: Scope, job: &Job) -> Result<Checked> {
        let conditions = self.conditions()?;
        let findings: Vec<_> = snapshot.get::<Board>()?.listed().into_iter().cloned().collect();
        let review = Review::of(snapshot);
        let (judges_history, judges_branch) = (scope != Scope::Change, scope != Scope::History);
        let gate = Gate { snapshot, findings: &findings, judges_history, judges_branch };

        let (mut failures, mut unknown) = (Vec::new(), Vec::new());
        let mut is_only_young = true;
        for condition in conditions {
            match (condition.failures)(&gate) {
                Ok(found) => {
                    failures.extend(found.into_iter().map(|it| it.graded(Severity::Error)))
                }
                Err(unjudged) => {
                    is_only_young &= matches!(unjudged, Unjudged::ShortHistory(_));
                    let error = unjudged.into_error();
                    if !unknown.contains(&error) {
                        unknown.push(error);
                    }
                }
            }
        }
        let added = if judges_branch { snapshot.rules_added_by_branch()? } else { Vec::new() };
        let mut checked = Checked {
            verdict: match (&failures[..], &unknown[..]) {
                ([], []) => Decision::Pass,
                ([], _) => Decision::Unjudged,
                _ => Decision::Fail,
            },
            base: snapshot.position().ok().and_then(|position| position.base.clone()),
            judged_branch: judges_branch,
            staged: self.staged,
            added_by_branch: added.into_iter().map(|(path, entry)| Added { path, entry }).collect(),
            inherited: match self.all {
                true => Inherited::All,
                // With no change to review, the project itself is what was asked about.
                false if judges_history && review.files.is_empty() => Inherited::FirstFew,
                false => Inherited::Counted,
            },
            passes_unjudged: self.pass_unjudged && is_only_young,
            review,
            failures,
            unknown,
            findings,
            ..Checked::default()
        };
        // Code scanning takes an alert that the default branch stops reporting for one that is fixed.
        let inherited = if self.all || judges_history {
            checked.inherited().cloned().collect()
        } else {
            Vec::new()
        };
        let lines = Lines { snapshot, review: &checked.review };
        checked.annotations =
            checked.own().iter().map(|it| lines.place(it)).chain(inherited).collect();
        if let Some(head) = snapshot.repo().ok().and_then(|repo| job.head(&repo)) {
            checked.on_diff =
                Some(checked.annotations.iter().map(|it| lines.renumber(it, head)).collect());
        }
        Ok(checked)
    }

    fn unjudged(&self, cause: Error) -> Result<Checked> {
        let passes_unjudged = self.conditions()?.is_empty();
        let checked = Checked { unknown: vec![cause], passes_unjudged, ..Checked::default() };
        Ok(Checked { annotations: checked.own(), ..checked })
    }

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
