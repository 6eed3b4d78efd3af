//! Everything that all the features have to say about a snapshot.

use std::sync::Arc;

use jiff::Timestamp;
use tornado_base::{Error, Finding, Reach, RelPath, Result};

use super::fix_first::in_order;
use crate::{Concern, Events, Feature, Features, Part, Section, Snapshot, Tone};

#[derive(Clone)]
pub struct Board {
    /// By path, then most urgent first.
    pub findings: Vec<Finding>,
    /// Each under its feature's title.
    pub sections: Vec<(&'static str, Section)>,
    /// The most urgent first.
    pub concerns: Vec<Concern>,
    pub expires: Option<Timestamp>,
    pub(super) features: Features,
    /// Whether Fix first would have more, but for the user's switches.
    pub(super) hides_concerns: bool,
    /// Whether a slow part was put off, so that a fuller board follows.
    pub(super) is_partial: bool,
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
        let (mut findings, mut sections, mut concerns) = (Vec::new(), Vec::new(), Vec::new());
        for (feature, face) in features.iter().zip(faces) {
            let face =
                face.unwrap_or_else(|_| unknown(Error::new("a bug in tornado; please report it")));
            findings.extend(face.findings);
            sections.extend(face.section.map(|section| (feature.title(), section)));
            concerns.push(face.concerns);
        }
        findings
            .sort_by(|one, other| (&one.path, one.severity).cmp(&(&other.path, other.severity)));
        let expires = features.iter().filter_map(|feature| feature.expires(snapshot)).min();
        Ok(Arc::new(Self {
            findings,
            sections,
            concerns: in_order(concerns),
            expires,
            features,
            hides_concerns: false,
            is_partial: snapshot.has_put_off(),
        }))
    }

    fn is_touched(_: &Events) -> bool {
        true
    }
}

/// All that one feature has to say.
#[derive(Default)]
struct Face {
    findings: Vec<Finding>,
    section: Option<Section>,
    concerns: Vec<Concern>,
}

fn face(feature: &dyn Feature, snapshot: &Snapshot) -> Face {
    let findings = match feature.findings(snapshot) {
        Ok(findings) => findings,
        Err(error) => return unknown(error),
    };
    match (feature.section(snapshot), feature.concerns(snapshot)) {
        (Ok(section), Ok(concerns)) => Face { findings, section, concerns },
        // A feature with no section is not in use here.
        (Ok(None), Err(_)) => Face { findings, ..Face::default() },
        (Err(error), _) | (_, Err(error)) => Face { findings, ..unknown(error) },
    }
}

fn unknown(error: Error) -> Face {
    let summary = format!("unknown: {}", error.without_command());
    let action = error.action.map(|action| *action);
    let section = Section { summary, tone: Tone::Unknown, action, ..Section::default() };
    Face { section: Some(section), ..Face::default() }
}
