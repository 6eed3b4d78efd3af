//! Everything that all the features have to say about a snapshot.

use std::sync::Arc;

use jiff::Timestamp;
use tornado_base::{Finding, Reach, RelPath, Result};

use crate::{Events, Feature, Features, Part, Section, Snapshot, Tone};

pub struct Board {
    /// By path, then most urgent first.
    pub findings: Vec<Finding>,
    /// Each under its feature's title.
    pub sections: Vec<(&'static str, Section)>,
    pub expires: Option<Timestamp>,
    features: Features,
}

impl Board {
    pub fn findings_at(&self, path: &RelPath) -> &[Finding] {
        let from_here =
            &self.findings[self.findings.partition_point(|finding| finding.path < *path)..];
        &from_here[..from_here.partition_point(|finding| finding.path == *path)]
    }

    /// Each finding once, without its echoes on files: by severity, then in the order of the features.
    pub fn listed(&self) -> Vec<&Finding> {
        let mut listed: Vec<_> =
            self.findings.iter().filter(|finding| finding.reach == Reach::Everywhere).collect();
        listed.sort_by_cached_key(|finding| {
            (finding.severity, self.features.diagnostics().position(|kind| kind == finding.kind))
        });
        listed
    }
}

impl Part for Board {
    fn compute(snapshot: &Snapshot, _: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let features = snapshot.features();
        // Side by side, so that files are listed while history is read.
        let faces: Vec<_> = std::thread::scope(|scope| {
            scope.spawn(|| snapshot.contents());
            let threads: Vec<_> = features
                .iter()
                .map(|feature| scope.spawn(move || face(feature, snapshot)))
                .collect();
            threads.into_iter().map(std::thread::ScopedJoinHandle::join).collect()
        });
        let mut board =
            Self { findings: Vec::new(), sections: Vec::new(), expires: None, features };
        for (feature, face) in features.iter().zip(faces) {
            let (findings, section) = face.unwrap_or_else(|_| {
                (Vec::new(), Some(unknown("a bug in tornado; please report it")))
            });
            board.findings.extend(findings);
            board.sections.extend(section.map(|section| (feature.title(), section)));
        }
        board
            .findings
            .sort_by(|one, other| (&one.path, one.severity).cmp(&(&other.path, other.severity)));
        board.expires = features.iter().filter_map(|feature| feature.expires(snapshot)).min();
        Ok(Arc::new(board))
    }

    fn is_touched(_: &Events) -> bool {
        true
    }
}

fn face(feature: &dyn Feature, snapshot: &Snapshot) -> (Vec<Finding>, Option<Section>) {
    match feature.findings(snapshot) {
        Ok(findings) => {
            (findings, feature.section(snapshot).unwrap_or_else(|error| Some(unknown(error))))
        }
        Err(error) => (Vec::new(), Some(unknown(error))),
    }
}

fn unknown(cause: impl std::fmt::Display) -> Section {
    Section { summary: format!("unknown: {cause}"), tone: Tone::Unknown, ..Section::default() }
}
