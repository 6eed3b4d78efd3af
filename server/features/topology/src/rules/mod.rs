//! Finds the modules that flat folders hide, from file names. Nothing here touches the disk: the
//! caller lists folders and hands over the first bytes of the few files that matter.

mod advice;
mod artifacts;
mod cluster;
mod config;
mod descriptor;
mod eligible;
mod evidence;
mod folder;
mod grade;
mod home;
mod language;
mod listing;
mod name;
mod python;
mod record;
mod reserved;
mod scan;
mod scope;
mod words;

#[cfg(test)]
mod tests;

pub use artifacts::{Artifacts, Inventory, LIMITATION};
pub use cluster::{Cluster, Level, Pattern, Reason};
pub use config::{Accepted, Config, Dismissal, MinSize};
pub use descriptor::Descriptors;
use eligible::Exclusion;
pub use evidence::{Evidence, Witness};
pub use folder::{FolderScan, examine};
pub use home::Home;
pub use language::Language;
pub use listing::{Entry, Listing};
pub use record::{Coverage, Record, ScanOutcome};
pub use scan::{Detection, Scan, Standing, Unreadable};
pub use scope::{Request, Scope};
