//! Everything that all the features have to say about a snapshot.

use std::sync::Arc;

use jiff::Timestamp;
use tornado_base::{Finding, Reach, RelPath, Result};
use tornado_workspace::{Events, Part, Snapshot};

use crate::{Section, Tone, VIEWS, View};

pub struct Board {
    /// By path, then most urgent first.
    pub findings: Vec<Finding>,
    /// Each under its view's title.
    pub sections: Vec<(&'static str, Section)>,
    pub expires: Option<Timestamp>,
}

impl Board {
    pub fn findings_at(&self, path: &RelPath) -> &[Finding] {
        let from_here =
            &self.findings[self.findings.partition_point(|finding| finding.path < *path)..];
        &from_here[..from_here.partition_point(|finding| finding.path == *path)]
    }

    /// Each finding once, without its echoes on files: by severity, then in the order of the views.
    pub fn listed(&self) -> Vec<&Finding> {
        let mut listed: Vec<_> =
            self.findings.iter().filter(|finding| finding.reach == Reach::Everywhere).collect();
        let codes = || VIEWS.iter().flat_map(|view| view.diagnostic_switches());
        listed.sort_by_cached_key(|finding| {
            (finding.severity, codes().position(|switch| switch.name == finding.code))
        });
        listed
    }
}

impl Part for Board {
    fn compute(snapshot: &Snapshot, _: Option<Arc<Self>>) -> Result<Arc<Self>> {
        // Side by side, so that files are listed while history is read.
        let faces: Vec<_> = std::thread::scope(|scope| {
            scope.spawn(|| snapshot.contents());
            let threads: Vec<_> =
                VIEWS.iter().map(|view| scope.spawn(|| face(*view, snapshot))).collect();
            threads.into_iter().map(std::thread::ScopedJoinHandle::join).collect()
        });
        let mut board = Self { findings: Vec::new(), sections: Vec::new(), expires: None };
        for (view, face) in VIEWS.iter().zip(faces) {
            let (findings, section) = face.unwrap_or_else(|_| {
                (Vec::new(), Some(unknown("a bug in tornado; please report it")))
            });
            board.findings.extend(findings);
            board.sections.extend(section.map(|section| (view.title(), section)));
        }
        board
            .findings
            .sort_by(|one, other| (&one.path, one.severity).cmp(&(&other.path, other.severity)));
        board.expires = VIEWS.iter().filter_map(|view| view.expires(snapshot)).min();
        Ok(Arc::new(board))
    }

    fn is_touched(_: &Events) -> bool {
        true
    }
}

fn face(view: &dyn View, snapshot: &Snapshot) -> (Vec<Finding>, Option<Section>) {
    match view.findings(snapshot) {
        Ok(findings) => {
            (findings, view.section(snapshot).unwrap_or_else(|error| Some(unknown(error))))
        }
        Err(error) => (Vec::new(), Some(unknown(error))),
    }
}

fn unknown(cause: impl std::fmt::Display) -> Section {
    Section { summary: format!("unknown: {cause}"), tone: Tone::Unknown, ..Section::default() }
}
