//! The clusters most worth a move.

use askama::Template;
use tornado_base::Result;
use tornado_workspace::{Chapter, Snapshot};

use crate::part;
use crate::rules::{Config, Detection, Level};
use crate::view::concerns::worth;

pub(crate) const CHAPTER: Chapter =
    Chapter { id: "clusters", question: "Which folders hide a module?", style: "", draw };

const MOST_CLUSTERS: usize = 12;

#[derive(Template)]
#[template(path = "clusters.html")]
struct Table<'s> {
    found: Vec<&'s Detection>,
    /// How many others `topology` lists.
    more: usize,
}

fn draw(snapshot: &Snapshot) -> Result<String> {
    let clusters = part::clusters(snapshot)?;
    let mut found: Vec<_> = clusters.scan.shown(snapshot.config().of::<Config>().show).collect();
    let shown = found.len();
    found.retain(|found| found.is_pressing());
    found.sort_by_key(|found| worth(found));
    found.truncate(MOST_CLUSTERS);
    tornado_workspace::chart::render(&Table { more: shown - found.len(), found })
}
