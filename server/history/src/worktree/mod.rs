//! The files on disk: which there are, and what they hold.

mod contents;
mod hashing;
mod ignore;
mod index;
mod listing;
mod now;
mod staged;

pub use contents::Contents;
pub use ignore::Ignored;
pub use index::Index;
pub use listing::{Folder, FolderEntry, Listing};
