//! The worst files, with their changes and fixes.

use askama::Template;
use tornado_base::Result;
use tornado_workspace::chart::{Percent, Scale, render};
use tornado_workspace::{Chapter, Snapshot};

use crate::rules::TOP;
use crate::{RankedFile, hotspots};

pub const CHAPTER: Chapter = Chapter {
    id: "hotspots",
    question: "Which files do the work and the fixes pile up in?",
    style: include_str!("../templates/chapter.css"),
    draw,
};

#[derive(Template)]
#[template(path = "hotspots.html")]
struct Worst<'r> {
    files: &'r [RankedFile],
    of_last: usize,
    most_changes: usize,
}

fn draw(snapshot: &Snapshot) -> Result<String> {
    let ranking = hotspots(snapshot)?;
    let files = &ranking.files[..TOP.min(ranking.files.len())];
    let most_changes = files.iter().map(|file| file.changes).max().unwrap_or(0);
    render(&Worst { files, of_last: ranking.of_last, most_changes })
}

impl Worst<'_> {
    /// The widths of its fixes, and of its other changes.
    fn bars(&self, file: &RankedFile) -> [Percent; 2] {
        let scale = Scale { from: 0.0, to: self.most_changes as f64 };
        [file.fixes, file.changes - file.fixes].map(|changes| scale.at(changes as f64))
    }
}
