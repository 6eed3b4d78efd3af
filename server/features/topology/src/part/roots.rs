//! Topology roots that read well, but name no folder.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;
use tornado_base::{Finding, PathPattern, Span};
use tornado_workspace::Snapshot;
use tornado_workspace::config::mistake;

use crate::rules::Scope;

#[derive(Deserialize)]
struct Placed {
    topology: Roots,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Roots {
    roots: Vec<Spanned<PathPattern>>,
    language_roots: BTreeMap<String, Vec<Spanned<PathPattern>>>,
}

/// Each root of this configuration that matches no folder, at its place.
pub(crate) fn missing_roots(snapshot: &Snapshot, text: &str) -> Vec<Finding> {
    let Ok(Placed { topology }) = toml::from_str(text) else { return Vec::new() };
    let missing = |root: Spanned<PathPattern>| {
        let (span, listing) = (Span::of(text, root.span()), snapshot.listing().ok()?);
        let error = Scope::check_root(root.into_inner(), listing.folders().keys()).err()?;
        Some(mistake(error.to_string()).at(span))
    };
    let of_languages = topology.language_roots.into_values().flatten();
    topology.roots.into_iter().chain(of_languages).filter_map(missing).collect()
}
