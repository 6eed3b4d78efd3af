//! What every part of tornado shares. Nothing here knows git, the protocol or the clock.

mod action;
pub mod cache;
mod change;
mod diagnostic;
mod digest;
mod edit;
mod error;
pub mod figure;
mod finding;
mod from_text;
pub mod kind;
mod name;
mod path;
mod path_set;
mod period;
pub mod records;
pub mod store;
pub mod text;
mod words;

pub use action::Action;
pub use cache::Cache;
pub use change::{
    BlobId, Change, FileId, FileRecord, Grain, History, HistoryEnd, MergeStyle, Movement, SetAside,
    Versions,
};
pub use diagnostic::Diagnostic;
pub use digest::{file_hash, fingerprint, sha256};
pub use edit::{Depth, Detail, Edit, Edits, FileEdit, Unread, Vocabulary};
pub use error::{Context, Error, Result};
pub use finding::{Finding, Fix, Position, Reach, Related, Severity, Span};
pub use from_text::FromText;
pub use kind::FileKind;
pub use name::Name;
pub use path::RelPath;
pub use path_set::{PathPattern, PathSet};
pub use period::Period;
#[doc(hidden)]
pub use strum;
pub use words::Word;
