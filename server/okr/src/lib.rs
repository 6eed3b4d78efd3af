//! The OKR loop. Records fold into a [`Run`]; each rule decides on a [`Turn`], which holds the
//! run, the time and the records to append; the [`Store`] alone touches the disk. Nothing here
//! reads a clock, measures a metric or asks a person.

#[macro_use]
mod words;

pub mod frame;
mod json;
mod okra;
mod period;
pub mod rules;
pub mod state;
pub mod status;
pub mod store;

pub use frame::Frame;
pub use json::sha256;
pub use period::Period;
pub use rules::{Decision, Refusal, Stop, Turn};
pub use state::Run;
pub use status::Status;
pub use store::Store;
pub use words::{id, is_same_name, number};
