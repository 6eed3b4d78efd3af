//! Drives the built `tornado` from outside, on real repositories, sealed off from the machine.

mod editor;
mod mutations;
mod project;
mod run;
mod wire;

pub use editor::{Abilities, Editor};
pub use mutations::mutations;
pub use project::Project;
pub use run::Run;
pub use wire::Wire;

use std::path::{Path, PathBuf};

/// The binary that cargo built beside the running test.
pub fn binary() -> PathBuf {
    let test = std::env::current_exe().unwrap();
    test.ancestors().nth(2).unwrap().join("tornado").with_extension(std::env::consts::EXE_EXTENSION)
}

/// A path in tornado's own checkout.
pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().join(path)
}
