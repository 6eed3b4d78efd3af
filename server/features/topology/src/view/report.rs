//! The result of `tornado topology`.

use serde::{Serialize, Serializer};
use tornado_base::text::{count, list};
use tornado_base::{Error, Finding};
use tornado_workspace::page::{Flavour, code, dim, toned};
use tornado_workspace::{Line, Page, Present, Presentation, Tone, Verdict, line};

use super::{findings, tally, tone};
use crate::part::Clusters;
use crate::rules::{Coverage, Detection, LIMITATION, Level, Pattern, ScanOutcome, Unreadable};

const NAMES_SHOWN: usize = 8;
const MARKDOWN_TITLE: &str = "Folder topology";

#[derive(Serialize)]
pub struct Report {
    pub outcome: ScanOutcome,
    status: Coverage,
    target: String,
    examined: usize,
    #[serde(serialize_with = "records")]
    findings: Vec<Detection>,
    /// Dismissed or accepted.
    #[serde(serialize_with = "records")]
    silenced: Vec<Detection>,
    /// Clusters below the lowest level shown.
    hidden: usize,
    unreadable: Vec<Unreadable>,
    /// If so, a file that is in no cluster may be unreadable too.
    pub only_members_opened: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    no_history: Option<Error>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub artifacts: Vec<String>,
}

fn records<S: Serializer>(found: &[Detection], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(found.iter().map(Detection::record))
}

impl Report {
    /// Of the clusters of level `lowest` or stronger.
    pub fn new(clusters: &Clusters, target: String, lowest: Level) -> Self {
        let scan = &clusters.scan;
        let findings: Vec<_> = scan.shown(lowest).cloned().collect();
        let silenced: Vec<_> =
            scan.detections.iter().filter(|found| found.is_silenced()).cloned().collect();
        Self {
            outcome: if findings.is_empty() { ScanOutcome::Clean } else { ScanOutcome::DriftFound },
            status: scan.status(),
            target,
            examined: scan.examined,
            hidden: scan.unlisted + scan.detections.len() - findings.len() - silenced.len(),
            findings,
            silenced,
            unreadable: scan.unreadable.clone(),
            only_members_opened: false,
            no_history: clusters.no_history.clone(),
            error: None,
            artifacts: Vec::new(),
        }
    }

    pub fn blocked(target: String, error: Error) -> Self {
        let nothing = Clusters { scan: Default::default(), no_history: None };
        Self {
            outcome: ScanOutcome::ScanBlocked,
            status: Coverage::Failed,
            error: Some(error),
            ..Self::new(&nothing, target, Level::Weak)
        }
    }

    /// `report.md`, which stands alone.
    pub fn to_markdown(&self, outcome: ScanOutcome, language: &str) -> String {
        let mut page = Page::new(MARKDOWN_TITLE);
        page.list([
            line!["Outcome: ", code(outcome.to_string())],
            line!["Status: ", code(self.status.to_string())],
            line!["Target: ", code(&self.target)],
            line!["Language: ", code(language)],
        ]);
        let mut patterns: Vec<_> = self.findings.iter().map(|it| it.cluster.pattern).collect();
        patterns.sort();
        let counts = patterns.chunk_by(PartialEq::eq);
        let row = |same: &[Pattern]| vec![code(same[0].code()), same.len().to_string().into()];
        page.table(&["Pattern", "Findings"], counts.map(row));
        page.append(self.page(usize::MAX)).paragraph(LIMITATION);
        page.to_markdown(Flavour::default())
    }

    fn page(&self, most_names: usize) -> Page {
        let mut page = Page::new("Clusters");
        let mut findings: Vec<&Detection> = self.findings.iter().collect();
        findings.sort_by_key(|found| found.cluster.level());
        for found in &findings {
            let cluster = &found.cluster;
            let level = toned(tone(cluster.level()), cluster.level().to_string());
            page.paragraph(line![level, " ", found.summary()]);
            let names = cluster.members.iter().map(|file| String::from_utf8_lossy(file.name()));
            let facts = [
                Some(list(names, most_names)),
                Some(format!("Why {}: {}", cluster.level(), list(&cluster.reasons, usize::MAX))),
                found.evidence.as_ref().map(ToString::to_string),
            ];
            page.list(facts.into_iter().flatten().map(dim).chain([cluster.advice().into()]));
        }
        let levels = findings.iter().map(|found| found.cluster.level());
        let total = format!(": {} (target: {})", tally(levels, self.examined), self.target);
        page.paragraph(line![self.headline(), total]);
        page.list(self.notes());
        page.actions.extend(findings.iter().map(|found| findings::preview(&found.cluster)).take(9));
        page.actions.extend((!findings.is_empty()).then(findings::accept_all));
        page
    }

    fn headline(&self) -> Line {
        match (self.status, self.outcome) {
            (Coverage::Complete, ScanOutcome::Clean) => toned(Tone::Good, self.outcome.to_string()),
            (Coverage::Complete, _) => self.outcome.to_string().into(),
            (Coverage::Partial, ScanOutcome::DriftFound) => {
                toned(Tone::Unknown, "drift-found, partial")
            }
            _ => toned(Tone::Unknown, self.status.to_string()),
        }
    }

    /// What the findings leave out.
    fn notes(&self) -> impl Iterator<Item = Line> {
        let unreadable = self.unreadable.iter().map(|Unreadable { file, detail }| {
            line![toned(Tone::Unknown, "Could not read "), file, ": ", detail]
        });
        let notes = [
            (self.hidden > 0).then(|| {
                let hidden = count(self.hidden, "cluster");
                line![format!("Not shown: {hidden} of a lower level, listed by "), code("--all")]
            }),
            (!self.silenced.is_empty()).then(|| {
                let silenced = count(self.silenced.len(), "cluster");
                format!("Not shown: {silenced} dismissed or accepted").into()
            }),
            self.only_members_opened.then(|| {
                line![
                    "Files in no cluster were not opened, as there are so many; ",
                    code("--output"),
                    " opens them all"
                ]
            }),
            self.no_history.as_ref().map(|error| format!("No history: {}", error.cause).into()),
        ];
        let written = self.artifacts.iter().map(|file| line!["Wrote ", code(file)]);
        unreadable.chain(notes.into_iter().flatten()).chain(written)
    }
}

impl Present for Report {
    fn present(&self) -> Presentation {
        match &self.error {
            Some(error) => Presentation::Message(format!("{}: {error}", self.outcome)),
            None => Presentation::Page(self.page(NAMES_SHOWN)),
        }
    }

    fn verdict(&self) -> Verdict {
        if self.error.is_some() { Verdict::Unjudged } else { Verdict::Fine }
    }

    fn annotations(&self) -> Option<Vec<Finding>> {
        Some(self.findings.iter().map(findings::on_place).collect())
    }
}
