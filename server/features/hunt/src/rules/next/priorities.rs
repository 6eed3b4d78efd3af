//! The areas that forward's own pages name: the load-bearing intents and the unease map.

use tornado_base::RelPath;

use super::bugs::{mentioned, words};
use crate::rules::{Hunt, Tree};

pub const INTENT: &str = ".forward/intent.md";
pub const CYCLES: &str = ".forward/cycle.md";

/// What a list names: paths, and areas that have none.
#[derive(Debug, Default)]
pub struct Named {
    paths: Vec<RelPath>,
    areas: Vec<String>,
}

impl Named {
    pub fn load_bearing(intent: &str, hunt: &Hunt) -> Self {
        Self::of(last_list(intent, "load-bearing").iter().map(String::as_str), hunt)
    }

    /// An entry reads `src/retry.rs — unease: high. Why.` The map also lists what is admired.
    pub fn uneasy(cycles: &str, hunt: &Hunt) -> Self {
        let entries = last_list(cycles, "unease map");
        let subjects = entries.iter().filter_map(|entry| {
            let dash = [" — ", " – ", " - ", " -- "].iter().filter_map(|it| entry.find(it)).min();
            let (subject, verdict) = entry.split_at(dash.unwrap_or(entry.len()));
            let is_at_ease = [subject, verdict].iter().any(|text| {
                let text = text.trim_start_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
                text.starts_with("admiration") || text.starts_with("unease: none")
            });
            (!is_at_ease).then_some(subject)
        });
        Self::of(subjects, hunt)
    }

    fn of<'t>(texts: impl Iterator<Item = &'t str>, hunt: &Hunt) -> Self {
        let mut named = Self::default();
        for word in texts.flat_map(words) {
            match hunt.areas().find(|(area, _)| area.name == word) {
                Some((area, _)) if area.path().is_none() => named.areas.push(word),
                _ => named.paths.extend(path_for(&word, &hunt.tree)),
            }
        }
        named
    }

    pub(super) fn has_file(&self, file: &RelPath) -> bool {
        self.paths.iter().any(|path| path.contains(file))
    }

    pub(super) fn has_area(&self, name: &str) -> bool {
        self.areas.iter().any(|area| area == name)
    }
}

/// These pages are about the code, so a bare word may be a folder, if it is spelled as one.
fn path_for(word: &str, tree: &Tree) -> Option<RelPath> {
    let is_exact = |path: &RelPath| word.contains(['/', '.']) || path.name() == word.as_bytes();
    mentioned(word, tree).filter(is_exact)
}

/// The items below the last heading, or line in bold, that starts with `title`.
fn last_list(page: &str, title: &str) -> Vec<String> {
    let (mut items, mut is_inside) = (Vec::<String>::new(), false);
    for line in page.lines() {
        if line.starts_with('#') || line.starts_with("**") {
            is_inside = line.trim_start_matches(['#', '*', ' ']).to_lowercase().starts_with(title);
            if is_inside {
                items.clear();
            }
        } else if is_inside {
            let text = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
            let item = ["- ", "* ", "+ ", ". ", ") "].iter().find_map(|it| text.strip_prefix(it));
            match (item, items.last_mut()) {
                (Some(item), _) => items.push(item.into()),
                (None, Some(last)) if line.starts_with([' ', '\t']) => *last += line,
                _ => {}
            }
        }
    }
    items
}
