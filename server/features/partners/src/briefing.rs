//! The ranked partners of some files, and past changes to copy from.

use tornado_base::{RelPath, Result, text};
use tornado_workspace::page::commit;
use tornado_workspace::{Snapshot, Topic, line};

use crate::{part, view};

const PARTNERS_SHOWN: usize = 10;
const EXAMPLES_SHOWN: usize = 2;
const LONGEST_SUBJECT: usize = 70;

pub fn topics(snapshot: &Snapshot, files: &[RelPath]) -> Result<Vec<Topic>> {
    let heading = "Files that may need an edit too";
    let mut partners = Topic::new("partners", heading, PARTNERS_SHOWN);
    let mut examples = Topic::new("examples", "Past changes to copy from", EXAMPLES_SHOWN);
    if snapshot.repo().is_ok() {
        let found = part::partners(snapshot, files)?;
        for partner in &found.ranked {
            partners.add(partner, view::describe(partner));
        }
        for example in part::examples(snapshot, files, &found)? {
            let subject = text::shorten(&example.subject, LONGEST_SUBJECT);
            let about = format!(" {subject} ({})", text::count(example.files.len(), "file"));
            examples.add(&example, line![commit(&example.id), about]);
        }
        partners.gap = found.gap;
    }
    Ok(vec![partners, examples])
}
