//! The result of `tornado topology`.

use serde::{Serialize, Serializer};
use tornado_base::text::{count, list};
use tornado_base::{Error, Finding};
use tornado_workspace::page::{Flavour, code, dim, toned};
use tornado_workspace::{Line, Page, Present, Presentation, Tone, Verdict, line};

use super::{concerns, findings, tally, tone};
use crate::part::Clusters;
use crate::rules::{
    Coverage, Detection, LIMITATION, Level, Pattern, ScanOutcome, Skipped, Unreadable,
};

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
    not_compared: Skipped,
    #[serde(skip)]
    is_mostly_uncompared: bool,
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
            outcome: ScanOutcome::of(findings.len()),
            status: scan.status(),
            target,
            examined: scan.examined,
            hidden: scan.unlisted + scan.detections.len() - findings.len() - silenced.len(),
            findings,
            silenced,
            unreadable: scan.unreadable.clone(),
            not_compared: scan.skipped.clone(),
            is_mostly_uncompared: scan.is_mostly_uncompared(),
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
        findings.sort_by_key(|found| (found.severity(), concerns::worth(found)));
        for found in &findings {
            let cluster = &found.cluster;
            let level = toned(tone(cluster.level()), cluster.level().to_string());
            page.paragraph(line![level, " ", found.summary()]);
            let names = cluster.members.iter().map(|file| String::from_utf8_lossy(file.name()));
            page.list([dim(list(names, most_names)), dim(found.why()), cluster.advice().into()]);
        }
        page.paragraph(self.headline(findings.iter().map(|found| found.cluster.level())));
        page.list(self.notes());
        page.actions.extend(findings.iter().map(|found| findings::preview(&found.cluster)).take(9));
        if !findings.is_empty() {
            page.actions.push(findings::accept_all());
        }
        page
    }

    fn headline(&self, levels: impl Iterator<Item = Level> + Clone) -> Line {
        let place = if self.target == "." { "this repository" } else { &self.target };
        let total = format!("In {place}: {}", tally(levels, self.examined));
        match (self.status, self.outcome) {
            (Coverage::Partial, _) => {
                toned(Tone::Unknown, format!("{total}, but the scan is partial"))
            }
            (Coverage::Complete, ScanOutcome::DriftFound) => total.into(),
            (Coverage::Complete, _) if !self.is_mostly_uncompared => toned(Tone::Good, total),
            _ => toned(Tone::Unknown, total),
        }
    }

    /// What the findings leave out.
    fn notes(&self) -> Vec<Line> {
        let mut notes = Vec::new();
        for Unreadable { file, detail } in &self.unreadable {
            notes.push(line![toned(Tone::Unknown, "Could not read "), file, ": ", detail]);
        }
        let kinds = self.not_compared.kinds();
        if !kinds.is_empty() {
            let named = kinds.iter().map(|kind| format!("{kind} ({})", kind.first()));
            notes.push(format!("Not compared: {}", list(named, usize::MAX)).into());
        }
        if self.hidden > 0 {
            let hidden = count(self.hidden, "less likely cluster");
            notes.push(line![format!("Not shown: {hidden}, listed by "), code("--all")]);
        }
        if !self.silenced.is_empty() {
            let silenced = count(self.silenced.len(), "cluster");
            notes.push(format!("Not shown: {silenced} dismissed or accepted").into());
        }
        if self.only_members_opened {
            let unopened = "Files in no cluster were not opened, as there are so many; ";
            notes.push(line![unopened, code("--output"), " opens them all"]);
        }
        if let Some(error) = &self.no_history {
            notes.push(format!("No history, so no cluster counts as new: {}", error.cause).into());
        }
        notes.extend(self.artifacts.iter().map(|file| line!["Wrote ", code(file)]));
        notes
    }
}

impl Present for Report {
    fn present(&self) -> Presentation {
        match &self.error {
            Some(error) => {
                Presentation::Message(format!("Nothing was scanned ({}): {error}", self.outcome))
            }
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
