//! Reads git objects into changes, and the working tree into the current change.
//!
//! This crate alone knows gix. It writes nothing, and runs nothing that a repository configures.

mod base;
mod branch;
mod commit;
pub mod config;
mod current;
mod departures;
mod dismissals;
mod edits;
mod integration;
mod kinds;
mod location;
mod log;
mod mainlines;
mod objects;
mod patch;
mod queue;
mod references;
mod renames;
mod repo;
mod since;
mod stack;
mod tree;
mod worktree;

pub use base::Base;
pub use branch::Branch;
pub use current::Current;
pub use edits::{
    EditReader, Mention, NamesAtStart, Wanted, code_and_imports, code_lines, mentions,
    numbered_code_lines,
};
pub use kinds::Kinds;
pub use location::{
    locate_for_command, locate_for_server, pass_repository_to, require_named_repository,
};
pub use log::{CommitsRead, DEFAULT_LIMIT, Log, Query, RawChange, Row, Steps, read_raw};
pub use mainlines::is_usual_mainline;
pub use objects::{Blobs, Store};
pub use patch::{Patch, Patched};
pub use references::Head;
pub use repo::Repo;
pub use tree::Difference;
pub use worktree::{Contents, Folder, FolderEntry, Ignored, Index, Listing};

/// A git object's id: of a commit, or of a file's content.
pub type Id = gix::ObjectId;
