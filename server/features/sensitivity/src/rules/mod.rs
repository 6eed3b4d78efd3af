//! One-at-a-time sensitivity: a model's text in, its drivers ranked by swing out.

mod bar;
mod document;
mod driver;
mod fields;
mod formula;
mod model;
mod problem;
mod tornado;
mod verdict;
mod warnings;

use std::path::Path;

pub use bar::{Bar, Inside};
pub use document::Syntax;
pub use driver::{Driver, End, Provenance};
pub use model::Model;
pub use problem::Problem;
pub use tornado::Tornado;
pub use verdict::Advice;

/// The most bytes in a model's file.
pub const SIZE_LIMIT: u64 = 1 << 20;

/// What a model's text comes to.
#[derive(Debug)]
pub struct Analysis {
    /// None if any of the problems is an error.
    pub tornado: Option<Tornado>,
    /// Errors first.
    pub problems: Vec<Problem>,
}

pub fn analyse(text: &str, syntax: Syntax) -> Analysis {
    let mut problems = problem::Problems::new(text);
    let tornado = document::parse(text, syntax, &mut problems)
        .and_then(|root| Model::read(&root, &mut problems))
        .and_then(|model| Tornado::of(model, &mut problems))
        .inspect(|tornado| warnings::check(tornado, &mut problems));
    Analysis { tornado, problems: problems.finish() }
}

/// Whether a file is taken for a model without being named as one.
pub fn is_model(name: &[u8]) -> bool {
    let ending = &name[name.len().saturating_sub(".tornado.json".len())..];
    ending.eq_ignore_ascii_case(b".tornado.json") || ending.eq_ignore_ascii_case(b".tornado.toml")
}

pub fn schema() -> serde_json::Value {
    serde_json::from_str(include_str!("../../model.schema.json")).expect("the schema is JSON")
}

impl Syntax {
    pub fn of(file: &Path) -> Self {
        let is_toml = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
        if is_toml { Self::Toml } else { Self::Json }
    }
}

#[cfg(test)]
mod tests;
