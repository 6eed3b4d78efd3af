//! From history and a change's edits to the files that it may need too.

mod backtest;
mod evidence;
mod examples;
mod habits;
mod marks;
mod model;
mod third;
mod trace;
mod words;

pub use backtest::Backtest;
pub use evidence::{Given, Setting};
pub use examples::examples;
pub use habits::{Habits, Past, Record, WIDEST_PAIRING, can_pair};
pub use marks::{Holders, Mark, Marks, Sources};
pub use model::{Cause, Ranked};
pub use third::threads;
pub use trace::{Link, Trace};
