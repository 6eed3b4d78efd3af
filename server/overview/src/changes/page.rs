//! Changes as rows for `scan`, and as JSON.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::{Serialize, Serializer};
use tornado_base::{Grain, HistoryEnd, MergeStyle, SetAside, text};
use tornado_workspace::{Base, Log, Present, Presentation, RawChange};

#[derive(Serialize)]
pub struct ChangeList {
    pub base: Option<Base>,
    pub grain: Grain,
    pub end: HistoryEnd,
    pub changes: Listed,
}

pub enum Listed {
    Raw(Vec<RawChange>),
    Counted(Log),
}

/// What a change has in JSON, raw or not.
#[derive(Serialize)]
struct Item<'c, P> {
    id: String,
    files: usize,
    paths: Vec<P>,
    set_aside: Option<SetAside>,
    #[serde(flatten)]
    counted: Option<Details<'c>>,
}

#[derive(Serialize)]
struct Details<'c> {
    uncounted: usize,
    renames_skipped: bool,
    time: i64,
    style: MergeStyle,
    author: &'c str,
    subject: &'c str,
}

impl Serialize for Listed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Raw(changes) => serializer.collect_seq(changes.iter().map(|change| Item {
                id: change.id.to_string(),
                files: change.files,
                paths: change.paths().map(String::from_utf8_lossy).collect(),
                set_aside: None,
                counted: None,
            })),
            Self::Counted(log) => serializer.collect_seq(log.rows().into_iter().map(|row| Item {
                id: row.change.id.clone(),
                files: row.change.width(),
                paths: row.paths,
                set_aside: row.change.set_aside,
                counted: Some(Details {
                    uncounted: row.change.uncounted.len(),
                    renames_skipped: row.pairing_skipped,
                    time: row.change.time,
                    style: row.change.style,
                    author: &row.change.author,
                    subject: &row.change.subject,
                }),
            })),
        }
    }
}

impl Present for ChangeList {
    fn present(&self) -> Presentation {
        let base =
            self.base.as_ref().map_or("no commits yet".into(), |base| format!("up to {base}"));
        let mut output =
            format!("# grain: {}; oldest first; {}\n", self.grain, text::printable(&base));
        let mut without_row: BTreeMap<String, usize> = BTreeMap::new();
        let mut add =
            |id: &dyn std::fmt::Display, files: usize, set_aside: Option<&str>| match set_aside {
                Some(reason) => {
                    *without_row.entry(format!("set aside ({reason})")).or_default() += 1
                }
                None if files == 0 => {
                    *without_row.entry("with no file that counts".into()).or_default() += 1
                }
                None => _ = writeln!(output, "{id}\t{files}"),
            };
        let mut unpaired = 0;
        match &self.changes {
            Listed::Raw(changes) => {
                changes.iter().for_each(|change| add(&change.id, change.files, None))
            }
            Listed::Counted(log) => {
                for change in &log.history.changes {
                    add(
                        &change.id,
                        change.width(),
                        change.set_aside.map(|reason| reason.describe()),
                    );
                }
                unpaired = log.steps.with_renames_skipped();
            }
        }
        for (why, number) in without_row {
            _ = writeln!(output, "# no row for {} {why}", text::count(number, "change"));
        }
        if unpaired > 0 {
            _ = writeln!(
                output,
                "# {} moved too many edited files to pair their renames",
                text::count(unpaired, "change")
            );
        }
        output += match self.end {
            HistoryEnd::Root => "",
            HistoryEnd::Limit => "# older changes were not read; --all reads them\n",
            HistoryEnd::Shallow => {
                "# history is cut: this is a shallow clone; git fetch --unshallow gets the rest\n"
            }
        };
        Presentation::Verbatim(output)
    }
}
