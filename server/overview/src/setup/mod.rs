//! Setting up an editor that has no plugin.

mod helix;
mod installed;
mod languages;

pub use helix::SetupHelix;

pub const GROUPS: &[(&str, &str)] = &[("setup", "Add tornado to an editor's configuration")];
