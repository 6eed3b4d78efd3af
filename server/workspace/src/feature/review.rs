//! What the current change does, and nothing that was so before it.

use serde::Serialize;
use tornado_base::{Error, Finding, RelPath, Severity, text};

use crate::{Board, Document, Snapshot};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Review {
    /// Those that the change touches, counted or not, sorted. With none, there is nothing to review.
    pub files: Vec<RelPath>,
    /// What kind of change it is, in whole sentences.
    pub summary: Vec<String>,
    /// What it makes worse or may have forgotten, the most urgent first.
    pub findings: Vec<Finding>,
    /// What it makes better, in whole sentences.
    pub better: Vec<String>,
    /// Why a part of the review is missing.
    pub unknown: Vec<Error>,
}

impl Review {
    pub fn of(snapshot: &Snapshot) -> Self {
        let mut review = Self::default();
        match snapshot.current() {
            Ok(current) => review.files = [&current.files[..], &current.uncounted].concat(),
            Err(error) => review.unknown.push(error),
        }
        if review.files.is_empty() {
            return review;
        }
        review.files.sort();
        // An error that it brings to a file, such as a broken model, is the change's to mend.
        for finding in snapshot.get::<Board>().iter().flat_map(|board| board.listed()) {
            if finding.severity == Severity::Error
                && review.touches(&finding.path)
                && !is_inherited(snapshot, finding)
            {
                review.findings.push(finding.clone());
            }
        }
        for feature in snapshot.features().iter() {
            if let Err(error) = feature.review(&mut review, snapshot)
                && !review.unknown.contains(&error)
            {
                review.unknown.push(error);
            }
        }
        review.findings.sort_by_key(|finding| finding.severity);
        review
    }

    pub fn touches(&self, file: &RelPath) -> bool {
        self.files.binary_search(file).is_ok()
    }
}

/// Whether the base's copy of the file has the same mistake.
fn is_inherited(snapshot: &Snapshot, finding: &Finding) -> bool {
    let at_base = || {
        let base = snapshot.position().ok()?.base.as_ref()?.commit;
        let bytes =
            snapshot.repo().ok()?.with_blobs(|blobs| blobs.at(base, &finding.path)).ok()??;
        let (file, text) = (finding.path.on_disk(snapshot.root()), text::decode(&bytes).ok()?);
        let document =
            Document { file: &file, path: Some(finding.path.clone()), text: &text, cursor: None };
        snapshot.features().iter().find_map(|feature| feature.typed_findings(snapshot, &document))
    };
    at_base().is_some_and(|then| then.iter().any(|it| it.message == finding.message))
}
