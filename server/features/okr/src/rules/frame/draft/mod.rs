//! A frame as people write it, in TOML.

mod read;
mod tables;
mod write;

use serde::Serialize;
use tornado_base::Span;
pub use write::draft_text;

use super::Frame;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Problem {
    pub span: Span,
    pub message: String,
}

impl std::fmt::Display for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}: {}", self.span.start.line + 1, self.span.start.column + 1, self.message)
    }
}

/// A frame that is not recorded yet.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub frame: Frame,
    /// The run that it is meant for.
    pub run: Option<String>,
}

impl Draft {
    /// # Errors
    /// Every problem found, in the order of the text.
    pub fn parse(text: &str) -> Result<Self, Vec<Problem>> {
        let file = toml::from_str(text).map_err(|error| {
            let span = Span::of(text, error.span().unwrap_or_default());
            vec![Problem { span, message: error.message().trim().into() }]
        })?;
        read::draft(text, &file)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::json::{Object, canonical};

    const SAMPLE: &str = "intent = 'Fast'
[objective]
metric = 'a'
comparator = '<'
target = 1.5
[[wall]]
metric = 'b'
comparator = '>='
threshold = 8
kind = 'drift'
warn_at = 9
[metric.a]
builtin = 'clusters'
path = 'src'
max_age = '1d'
[metric.b]
command = 'wc -l x'
max_age = '90m'
";

    #[test]
    fn whatever_parses_survives_the_store_and_a_new_draft() {
        let texts = tornado_testkit::mutations(SAMPLE.as_bytes())
            .filter_map(|bytes| String::from_utf8(bytes).ok());
        assert!(Draft::parse(SAMPLE).is_ok());
        for Draft { frame, .. } in
            texts.chain([SAMPLE.into()]).filter_map(|text| Draft::parse(&text).ok())
        {
            assert_eq!(Draft::parse(&draft_text(&frame, "run")).unwrap().frame, frame);
            let stored =
                crate::rules::okra::frame(&Object::parse(&canonical(&frame.document())).unwrap());
            assert_eq!(stored, Frame { version: 1, ..frame });
        }
    }
}
