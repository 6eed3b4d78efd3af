//! The OKR loop. Records fold into a [`Run`]; each rule decides on a [`Turn`], which holds the
//! run, the time and the records to append; the store does the writing. Nothing here
//! touches the disk, reads a clock, measures a metric or asks a person.

pub mod frame;
pub(crate) mod json;
pub(crate) mod okra;
pub mod record;
mod remedy;
pub mod state;
pub mod status;
pub mod turn;
pub(crate) mod wording;
pub(crate) mod words;

pub use frame::Frame;
pub use remedy::Remedy;
pub use state::Run;
pub use status::GoalStatus;
pub use turn::{Decision, Refusal, Stop, Turn};
pub use words::{id, is_same_name, number};
