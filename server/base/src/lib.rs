//! What every part of tornado shares. Nothing here knows git, the protocol or the clock.

mod change;
mod edit;
mod error;
mod finding;
mod from_text;
pub mod kind;
mod name;
mod path;
mod path_set;
pub mod records;
pub mod store;
pub mod text;

pub use change::{
    BlobId, Change, FileId, FileRecord, Grain, History, HistoryEnd, MergeStyle, SetAside, Versions,
};
pub use edit::{Depth, Edit, Edits, FileEdit, Unread, Vocabulary};
pub use error::{Context, Error, Result};
pub use finding::{Action, Finding, Position, Reach, Related, Severity, Span};
pub use from_text::FromText;
pub use kind::FileKind;
pub use name::Name;
pub use path::RelPath;
pub use path_set::{PathPattern, PathSet};
