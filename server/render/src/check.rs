//! The gate's verdict.

use serde::Serialize;
use tornado_base::{Error, Finding, RelPath, Severity, text};
use tornado_hunt::Hunt;
use tornado_trend::Offence;
use tornado_workspace::Base;

use crate::page::{code, dim, toned};
use crate::status::finding_line;
use crate::trend::{ALARM, words};
use crate::{Page, Present, Presentation, Tone, Verdict, line};

/// A pull request's comment has a size limit, and a reader has less patience than that.
const FINDINGS_SHOWN: usize = 30;

#[derive(Serialize)]
pub struct Checked {
    pub verdict: Outcome,
    pub base: Option<Base>,
    /// Whether a branch was judged, rather than history.
    pub judged_branch: bool,
    pub failures: Vec<Finding>,
    /// What could not be judged.
    pub unknown: Vec<Error>,
    /// Dismissals and settings that the branch itself brings.
    pub added_by_branch: Vec<Added>,
    /// The same as `status` and the editor have.
    pub findings: Vec<Finding>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Pass,
    Fail,
    Unjudged,
}

#[derive(Serialize)]
pub struct Added {
    pub path: RelPath,
    pub entry: String,
}

pub fn offence(offence: &Offence) -> Finding {
    let (alarm, said) = match offence {
        Offence::Starts(alarm) => (alarm, "This branch would start an alarm".into()),
        Offence::WideInside(alarm, change) => {
            let what = if change.id.is_empty() {
                "This branch".into()
            } else {
                format!("Commit {:.8}", change.id)
            };
            (alarm, format!("{what} touches {} inside an alarm", text::count(change.files, "file")))
        }
    };
    let message = format!(
        "{said}. {}. Narrow it, or dismiss its commit with a reason under history.dismissed",
        words::alarm(alarm)
    );
    Finding::new(ALARM, Severity::Error, alarm.path.clone(), message)
}

/// Each hazard area that is not released, and each ledger line that might be hiding one.
pub fn unreleased(hunt: &Hunt) -> Vec<Finding> {
    let areas = hunt.areas().filter(|(_, status)| !status.is_settled()).map(|(_, status)| {
        let message = format!(
            "The hazard area {} is not released: {}",
            status.area,
            crate::hunt::standing(status)
        );
        Finding::new(
            "unreleased_area",
            Severity::Error,
            status.path.clone().unwrap_or_default(),
            message,
        )
    });
    areas.chain(hunt.ledger.problems.iter().map(crate::hunt::unreadable)).collect()
}

impl Checked {
    /// The findings that do not fail it.
    fn others(&self) -> impl Iterator<Item = &Finding> {
        let has_failed = |finding: &Finding| {
            self.failures.iter().any(|failure| {
                (&failure.path, &failure.message) == (&finding.path, &finding.message)
            })
        };
        self.findings.iter().filter(move |finding| !has_failed(finding))
    }

    fn scope(&self) -> String {
        match &self.base {
            Some(base) if self.judged_branch => format!("this branch, against {base}"),
            Some(base) => format!("history up to {base}"),
            None => "no history".into(),
        }
    }
}

impl Present for Checked {
    fn present(&self) -> Presentation {
        let (tone, word) = match self.verdict {
            Outcome::Pass => (Tone::Good, "Passed"),
            Outcome::Fail => (Tone::Bad, "Failed"),
            Outcome::Unjudged => (Tone::Unknown, "Not judged"),
        };
        let mut page = Page::new("tornado check");
        page.paragraph(line![toned(tone, word), format!(": {}.", self.scope())]);
        page.list(self.failures.iter().map(finding_line))
            .list(self.unknown.iter().map(Error::to_string));
        if self.judged_branch
            && self.verdict == Outcome::Pass
            && self.findings.iter().any(|finding| finding.code == ALARM)
        {
            page.paragraph(
                "The alarm below is inherited from the base, so it does not hold this branch back.",
            );
        }
        if !self.added_by_branch.is_empty() {
            page.heading("For the reviewer: dismissals and settings that this branch adds");
            page.list(
                self.added_by_branch
                    .iter()
                    .map(|added| line![&added.path, ": ", code(&added.entry)]),
            );
        }
        let others = self.others().count();
        if others > 0 {
            page.heading("Findings that do not fail it")
                .list(self.others().take(FINDINGS_SHOWN).map(finding_line));
        }
        if others > FINDINGS_SHOWN {
            page.paragraph(dim(format!(
                "and {} more; --format json lists them all",
                others - FINDINGS_SHOWN
            )));
        }
        Presentation::Page(page)
    }

    fn verdict(&self) -> Verdict {
        match self.verdict {
            Outcome::Pass => Verdict::Fine,
            Outcome::Fail => Verdict::Against,
            Outcome::Unjudged => Verdict::Unjudged,
        }
    }

    fn annotations(&self) -> Option<Vec<Finding>> {
        let unknown = self.unknown.iter().map(|why| {
            Finding::new("not_judged", Severity::Error, RelPath::root(), why.to_string())
        });
        let added = self.added_by_branch.iter().map(|Added { path, entry }| {
            Finding::new(
                "added_by_branch",
                Severity::Information,
                path.clone(),
                format!("This branch adds {entry}"),
            )
        });
        Some(
            self.failures
                .iter()
                .cloned()
                .chain(unknown)
                .chain(added)
                .chain(self.others().cloned())
                .collect(),
        )
    }
}
