//! A project as it stands: its configuration, and the snapshot that hands each analysis its inputs.

pub mod clock;
pub mod config;
mod edits;
mod events;
mod files;
mod gate;
mod git;
pub mod hunt;
pub mod okr;
pub mod outside;
mod root;
pub mod sensitivity;
mod snapshot;
pub mod topology;
pub mod trend;
mod watch;
mod worker;

pub use config::Config;
pub use edits::EDITS_READ;
pub use events::Events;
pub use git::Position;
pub use root::{find_root, real_path};
pub use snapshot::{Part, Snapshot};
pub use tornado_history::{
    Base, Contents, Current, DEFAULT_LIMIT, Difference, Folder, FolderEntry, Head, Id, Listing,
    Log, Query, RawChange, Repo, read_raw,
};
pub use worker::Worker;
