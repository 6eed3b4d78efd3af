//! Why a file is a partner, in words.

use tornado_base::{RelPath, text};

use crate::rules::{Link, Record};

const IT: &str = "it";
const LONGEST_LINE: usize = 40;
/// A lesser record is left out where there is something else to say.
const WORTH_QUOTING: usize = 3;

pub enum Reason<'r> {
    /// A new name is in the other files of a scattered decision.
    Third {
        name: String,
        holders: Vec<&'r RelPath>,
        sibling: Option<String>,
    },
    UndefinedUse(String),
    /// With the name or the line.
    Shares(Link, String),
    History,
    Beside,
}

impl Reason<'_> {
    /// For a list, where it follows the partner's path.
    pub fn in_list(&self, of: &RelPath, record: Record) -> String {
        let of = name(of);
        self.sentence(IT, &format!("to {of}"), &format!("in {of}"), record)
    }

    /// For the edited file.
    pub fn at_edit(&self, partner: &RelPath, record: Record) -> String {
        self.sentence(&partner.to_string(), "here", "here", record)
    }

    fn sentence(&self, partner: &str, to_edited: &str, edited: &str, record: Record) -> String {
        let Record { together, changes } = record;
        let habit = match changes {
            1 => format!("the last change {to_edited} also changed {partner}"),
            _ => format!(
                "{together} of the last {changes} changes {to_edited} also changed {partner}"
            ),
        };
        let with_habit = |clause: String| match together {
            WORTH_QUOTING.. => format!("{habit}, and it {clause}"),
            _ => format!("{partner} {clause}"),
        };
        match self {
            Self::Third { name: new, holders, sibling } => {
                let holders = text::list(holders.iter().map(|file| name(file)), 3);
                let like = sibling.as_ref().map_or("names like it".into(), |it| format!("`{it}`"));
                let place = if partner == IT { "this file" } else { partner };
                format!("`{new}` is new in {holders}, but not in {place}, which has {like}")
            }
            Self::UndefinedUse(name) => {
                with_habit(format!("may have to define `{name}`, which is newly used {edited}"))
            }
            Self::Shares(link, what) => with_habit(shares(*link, what, edited)),
            Self::History if together > 0 => habit,
            Self::History => format!("older changes {to_edited} also changed {partner}"),
            Self::Beside => format!("{partner} shares a folder with the code {edited}"),
        }
    }
}

fn shares(link: Link, what: &str, edited: &str) -> String {
    let line = text::shorten(what, LONGEST_LINE);
    match link {
        Link::Undefined => format!("still has `{what}`, whose definition {edited} is gone"),
        Link::Redefined => format!("has `{what}`, whose definition {edited} changed"),
        Link::Gone => format!("still has `{what}`, which is no longer {edited}"),
        Link::Added => format!("shares the name `{what}` with a line added {edited}"),
        Link::Removed => format!("shares the name `{what}` with a line removed {edited}"),
        Link::Near => format!("shares the name `{what}` with a line near an edit {edited}"),
        Link::RemovedLine => format!("still has the line `{line}`, which was changed {edited}"),
        Link::AddedLine => format!("has the line `{line}`, which was added {edited}"),
        Link::NearLine => format!("has the line `{line}`, which is beside an edit {edited}"),
    }
}

/// With its folder, since many files are called `index.ts` or `mod.rs`.
fn name(path: &RelPath) -> String {
    let text = path.to_string();
    let start = text.rmatch_indices('/').nth(1).map_or(0, |(slash, _)| slash + 1);
    text[start..].to_owned()
}
