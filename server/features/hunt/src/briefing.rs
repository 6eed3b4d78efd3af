//! The open finds in some files.

use tornado_base::text::shorten;
use tornado_base::{RelPath, Result};
use tornado_workspace::page::place;
use tornado_workspace::{Snapshot, Topic, line};

use crate::part;

const SHOWN: usize = 3;
const LONGEST_TEXT: usize = 100;

pub fn topic(snapshot: &Snapshot, files: &[RelPath]) -> Result<Topic> {
    let hunt = part::hunt(snapshot)?;
    let mut topic = Topic::new("finds", "Known bugs", SHOWN);
    let mut finds: Vec<_> = hunt.open_finds.iter().collect();
    finds.sort_by_key(|open| !open.is_verified());
    for open in finds {
        let Some(path) = open.find.path.as_ref().filter(|it| files.contains(it)) else { continue };
        let link = open.find.line.map_or_else(|| path.into(), |line| place(path, line));
        let kind = if open.is_verified() { "bug" } else { "unconfirmed bug" };
        let text = shorten(&open.find.text, LONGEST_TEXT);
        topic.add(open, line![link, format!(" {text} ({kind} {})", open.id)]);
    }
    if hunt.ledger.may_hide_a_find() {
        topic.gap = Some("a line of the review records in .forward/ cannot be read".into());
    }
    Ok(topic)
}
