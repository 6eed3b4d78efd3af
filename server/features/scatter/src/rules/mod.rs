//! From edits to scattered decisions, and from the files that hold their names to a spread.

mod config;
mod definitions;
mod mirrored;
mod pattern;
mod routine;
mod spread;
mod thread;
mod threaded;

pub use config::{Accepted, Config};
pub use definitions::definitions;
pub use mirrored::Candidates;
pub use pattern::{Form, Occurrence, Pattern, merged};
pub use spread::{Holders, Holding, Role, Spread};
pub use thread::{Thread, threads, threads_of_change};
pub use threaded::threaded;
