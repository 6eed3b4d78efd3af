//! The review and the gate's verdict.

use serde::Serialize;
use tornado_base::{Error, Finding, RelPath, Severity, text};
use tornado_workspace::page::{code, dim, finding_line, prose, toned};
use tornado_workspace::{Base, Line, Page, Present, Presentation, Review, Tone, Verdict, line};

use crate::diagnostics::{ADDED_BY_BRANCH, NOT_JUDGED};

/// A pull request's comment has a size limit, and a reader has less patience than that.
const FINDINGS_SHOWN: usize = 30;

#[derive(Default, Serialize)]
pub struct Checked {
    pub verdict: Decision,
    pub base: Option<Base>,
    /// Whether a branch was judged, rather than history.
    pub judged_branch: bool,
    pub staged: bool,
    /// What the current change does, whether or not that fails it.
    pub review: Review,
    pub failures: Vec<Finding>,
    /// What could not be judged.
    pub unknown: Vec<Error>,
    /// Dismissals and settings that the branch itself brings.
    pub added_by_branch: Vec<Added>,
    /// The same as `status` and the editor have.
    pub findings: Vec<Finding>,
    #[serde(skip)]
    pub inherited: Inherited,
    #[serde(skip)]
    pub passes_unjudged: bool,
    /// There a next step is said without its command line.
    #[serde(skip)]
    pub is_in_editor: bool,
    #[serde(skip)]
    pub annotations: Vec<Finding>,
    /// The same by the lines of a pull request's own newest commit, where one is known.
    #[serde(skip)]
    pub on_diff: Option<Vec<Finding>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    Pass,
    Fail,
    #[default]
    Unjudged,
}

/// How the page shows the findings that were there before the change.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Inherited {
    #[default]
    Counted,
    FirstFew,
    All,
}

#[derive(Serialize)]
pub struct Added {
    pub path: RelPath,
    pub entry: String,
}

impl Checked {
    /// What the review found that does not fail it.
    fn advice(&self) -> impl Iterator<Item = &Finding> {
        self.review.findings.iter().filter(|finding| !is_among(finding, &self.failures))
    }

    /// The findings that neither fail it nor come from the change.
    pub fn inherited(&self) -> impl Iterator<Item = &Finding> + Clone {
        let is_told =
            |it: &Finding| is_among(it, &self.failures) || is_among(it, &self.review.findings);
        self.findings.iter().filter(move |finding| !is_told(finding))
    }

    /// All the rest that it has to say, as findings, the most urgent first.
    pub fn own(&self) -> Vec<Finding> {
        let unknown = |why: &Error| Finding::new(NOT_JUDGED, RelPath::root(), why.to_string());
        let added = |Added { path, entry }: &Added| {
            Finding::new(ADDED_BY_BRANCH, path.clone(), format!("This branch adds {entry}"))
                .about(entry)
        };
        let mut own = self.failures.clone();
        own.extend(self.unknown.iter().map(unknown));
        own.extend(self.advice().cloned());
        own.extend(self.added_by_branch.iter().map(added));
        own
    }

    fn scope(&self) -> String {
        match &self.base {
            Some(base) if self.staged && base.on_branch => {
                format!("this branch with what is staged, against {base}")
            }
            Some(base) if self.staged => format!("what is staged, against {base}"),
            Some(base) if self.judged_branch => format!("this branch, against {base}"),
            Some(base) => format!("this repository's history up to {base}"),
            None => "there is no base to compare with".into(),
        }
    }

    fn draw_review(&self, page: &mut Page) {
        let Review { summary, better, unknown, .. } = &self.review;
        if !summary.is_empty() {
            page.paragraph(summary.join(" "));
        } else if self.judged_branch && self.review.files.is_empty() && unknown.is_empty() {
            page.paragraph("There is no change to review.");
        }
        let mut items: Vec<_> = self.failures.iter().map(finding_line).collect();
        items.extend(self.unknown.iter().map(|why| Line::from(self.said(why))));
        items.extend(self.listed(self.advice().collect()));
        items
            .extend(better.iter().map(|said| line![toned(Tone::Good, "better"), " ", prose(said)]));
        let unreviewed = unknown.iter().filter(|why| !self.unknown.contains(why));
        items.extend(
            unreviewed.map(|why| line![toned(Tone::Unknown, "not reviewed"), ": ", self.said(why)]),
        );
        page.list(items);
    }

    fn said(&self, why: &Error) -> String {
        if self.is_in_editor { why.without_command() } else { why.to_string() }
    }

    fn listed(&self, findings: Vec<&Finding>) -> Vec<Line> {
        let most = if self.inherited == Inherited::All { usize::MAX } else { FINDINGS_SHOWN };
        let mut lines: Vec<_> = findings.iter().copied().take(most).map(finding_line).collect();
        if findings.len() > most {
            lines.push(line![
                dim(format!("and {} more: ", findings.len() - most)),
                code("tornado check --all")
            ]);
        }
        lines
    }

    fn draw_inherited(&self, page: &mut Page) {
        let inherited: Vec<_> = self.inherited().collect();
        match self.inherited {
            _ if inherited.is_empty() => page,
            Inherited::Counted => page.paragraph(tally(&inherited)),
            _ => page
                .heading("Findings that were there before, and do not fail the check")
                .list(self.listed(inherited)),
        };
    }
}

fn is_among(finding: &Finding, others: &[Finding]) -> bool {
    others.iter().any(|other| other.is_same_as(finding))
}

fn tally(inherited: &[&Finding]) -> Line {
    let mut urgent = Vec::new();
    for (severity, noun) in [(Severity::Error, "error"), (Severity::Warning, "warning")] {
        let number = inherited.iter().filter(|finding| finding.severity == severity).count();
        if number > 0 {
            urgent.push(text::count(number, noun));
        }
    }
    let urgent =
        if urgent.is_empty() { String::new() } else { format!(" ({})", urgent.join(", ")) };
    let (verb, them) = if inherited.len() == 1 { ("was", "it") } else { ("were", "them") };
    let findings = text::count(inherited.len(), "finding");
    line![
        format!("{findings}{urgent} {verb} there before. "),
        code("tornado check --all"),
        format!(" lists {them}.")
    ]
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
        self.draw_review(&mut page);
        if !self.added_by_branch.is_empty() {
            page.heading("For the reviewer: dismissals and settings that this branch adds");
            page.list(
                self.added_by_branch
                    .iter()
                    .map(|added| line![&added.path, ": ", code(&added.entry)]),
            );
        }
        self.draw_inherited(&mut page);
        Presentation::Page(page)
    }

    fn verdict(&self) -> Verdict {
        match self.verdict {
            Decision::Pass => Verdict::Fine,
            Decision::Fail => Verdict::Against,
            Decision::Unjudged if self.passes_unjudged => Verdict::Fine,
            Decision::Unjudged => Verdict::Unjudged,
        }
    }

    fn annotations(&self) -> Option<Vec<Finding>> {
        Some(self.annotations.clone())
    }

    fn annotations_on_diff(&self) -> Option<Vec<Finding>> {
        self.on_diff.clone().or_else(|| self.annotations())
    }
}
