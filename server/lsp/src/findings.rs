//! The findings of an open file.

use tornado_base::{Finding, Severity};

use crate::projects::Published;
use crate::state::{Located, State};

/// Those that the user wants to see.
pub(crate) fn shown(state: &State, located: &Located, published: &Published) -> Vec<Finding> {
    let saved = located
        .document(None)
        .path
        .map(|path| published.board.findings_at(&path))
        .unwrap_or_default();
    let mut findings = match typed_findings(located, published) {
        // Those with a place are about the saved text.
        Some(typed) => saved
            .iter()
            .filter(|finding| finding.span.is_none() && finding.severity != Severity::Error)
            .cloned()
            .chain(typed)
            .collect(),
        None => saved.to_vec(),
    };
    let moved = moved_findings(located, published);
    findings.retain(|finding| moved.iter().all(|it| it.kind != finding.kind));
    findings.extend(moved);
    findings.retain(|finding| state.settings.borrow().shows_diagnostic(finding.kind.code));
    findings
}

/// Whether an edit can change the findings of an open file before it is saved.
pub(crate) fn follows_typing(located: &Located) -> bool {
    located.project.newest().is_some_and(|published| {
        typed_findings(located, &published).is_some()
            || !moved_findings(located, &published).is_empty()
    })
}

fn moved_findings(located: &Located, published: &Published) -> Vec<Finding> {
    let document = located.document(None);
    let features = published.snapshot.features().iter();
    features.flat_map(|feature| feature.moved_findings(&published.snapshot, &document)).collect()
}

fn typed_findings(located: &Located, published: &Published) -> Option<Vec<Finding>> {
    let document = located.document(None);
    let mut features = published.snapshot.features().iter();
    features.find_map(|feature| feature.typed_findings(&published.snapshot, &document))
}
