//! Finds the modules that flat folders hide, from file names and then from the names inside them.
//! Nothing here touches the disk: the caller lists folders and reads the few files that matter.

mod advice;
mod artifacts;
mod cluster;
mod config;
mod descriptor;
mod eligible;
mod folder;
mod grade;
mod home;
mod language;
mod listing;
pub mod moves;
mod name;
mod names;
mod python;
mod record;
mod reserved;
mod scan;
mod scope;
mod skipped;
mod ties;
mod words;

#[cfg(test)]
mod tests;

pub use artifacts::{Artifacts, Inventory, LIMITATION};
pub use cluster::{Cluster, Level, Pattern, Reason};
pub use config::{Accepted, Config, Dismissal, MinSize};
pub use descriptor::Descriptors;
pub(crate) use eligible::Exclusion;
pub use folder::{FolderScan, examine};
pub(crate) use grade::Place;
pub use home::Home;
pub use language::Language;
pub use listing::{Entry, Listing};
pub use names::{CodeLine, Names};
pub use record::{Coverage, Record, ScanOutcome};
pub use scan::{Detection, Scan, Standing, Unreadable};
pub use scope::{Request, Scope};
pub use skipped::Skipped;
pub use ties::Ties;
