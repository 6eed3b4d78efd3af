//! Every test that drives the built binary, in one runner.

mod cli;
mod layout;
mod protocol;
