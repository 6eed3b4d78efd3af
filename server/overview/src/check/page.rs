//! The gate's verdict.

use serde::Serialize;
use tornado_base::{Error, Finding, RelPath};
use tornado_workspace::page::{code, dim, finding_line, toned};
use tornado_workspace::{Base, Page, Present, Presentation, Tone, Verdict, line};

use crate::diagnostics::{ADDED_BY_BRANCH, NOT_JUDGED};

/// A pull request's comment has a size limit, and a reader has less patience than that.
const FINDINGS_SHOWN: usize = 30;

#[derive(Serialize)]
pub struct Checked {
    pub verdict: Decision,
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
    /// Said only if it passes.
    #[serde(skip)]
    pub remarks: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    Pass,
    Fail,
    Unjudged,
}

#[derive(Serialize)]
pub struct Added {
    pub path: RelPath,
    pub entry: String,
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
            Decision::Pass => (Tone::Good, "Passed"),
            Decision::Fail => (Tone::Bad, "Failed"),
            Decision::Unjudged => (Tone::Unknown, "Not judged"),
        };
        let mut page = Page::new("tornado check");
        page.paragraph(line![toned(tone, word), format!(": {}.", self.scope())]);
        page.list(self.failures.iter().map(finding_line))
            .list(self.unknown.iter().map(Error::to_string));
        if self.verdict == Decision::Pass {
            for remark in &self.remarks {
                page.paragraph(remark);
            }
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
            Decision::Pass => Verdict::Fine,
            Decision::Fail => Verdict::Against,
            Decision::Unjudged => Verdict::Unjudged,
        }
    }

    fn annotations(&self) -> Option<Vec<Finding>> {
        let unknown = self
            .unknown
            .iter()
            .map(|why| Finding::new(NOT_JUDGED, RelPath::root(), why.to_string()));
        let added = self.added_by_branch.iter().map(|Added { path, entry }| {
            Finding::new(ADDED_BY_BRANCH, path.clone(), format!("This branch adds {entry}"))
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
