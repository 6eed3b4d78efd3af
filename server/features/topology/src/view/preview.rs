//! The folder that a cluster would become.

use serde::Serialize;
use tornado_base::{Action, RelPath};
use tornado_workspace::page::{code, dim, toned};
use tornado_workspace::{Listing, Page, Present, Presentation, Tone};

use super::findings;
use crate::rules::{Detection, LIMITATION};

#[derive(Serialize)]
pub struct Preview {
    folder: RelPath,
    moves: Vec<Move>,
    #[serde(skip)]
    messages: Vec<String>,
    #[serde(skip)]
    actions: [Action; 4],
}

#[derive(Serialize)]
struct Move {
    from: RelPath,
    to: RelPath,
    /// Whether another file has that name, or would get it.
    taken: bool,
}

impl Preview {
    /// Of detections that share a folder and a prefix. None if there are none.
    pub fn of(found: &[Detection], listing: &Listing) -> Option<Self> {
        let first = &found.first()?.cluster;
        let mut pairs: Vec<_> = found.iter().flat_map(|found| found.cluster.preview()).collect();
        pairs.sort();
        pairs.dedup();
        let mut wanted: Vec<&RelPath> = pairs.iter().map(|(_, to)| to).collect();
        wanted.sort();
        let moves = pairs.iter().map(|(from, to)| {
            let is_shared =
                wanted.get(wanted.partition_point(|other| *other < to) + 1) == Some(&to);
            let taken = from != to && (is_shared || listing.contains(to));
            Move { from: from.clone(), to: to.clone(), taken }
        });
        Some(Self {
            folder: first.new_folder(),
            moves: moves.collect(),
            messages: found.iter().map(|found| found.message()).collect(),
            actions: findings::silencers(first),
        })
    }
}

impl Present for Preview {
    fn present(&self) -> Presentation {
        let mut page = Page::new(format!("Preview of {}/", self.folder));
        for message in &self.messages {
            page.paragraph(message);
        }
        let row = |Move { from, to, taken }: &Move| {
            let to = match (from == to, taken) {
                (true, _) => dim("stays"),
                (_, true) => {
                    tornado_workspace::line![code(to.to_string()), toned(Tone::Warning, " (taken)")]
                }
                _ => code(to.to_string()),
            };
            vec![from.into(), to]
        };
        page.table(&["Today", "It would be"], self.moves.iter().map(row));
        page.paragraph(dim(format!("Nothing was moved. {LIMITATION}")));
        page.actions = self.actions.to_vec();
        Presentation::Page(page)
    }
}
