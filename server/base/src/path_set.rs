//! Path patterns, with one meaning wherever users write them.

use std::borrow::Cow;
use std::str::FromStr;

use bstr::ByteSlice;
use globset::{Glob, GlobSet, GlobSetBuilder};
use serde::{Deserialize, Serialize};

use crate::{Context, Error, RelPath, Result};

/// Matches a path that equals it or lies below it, literally or as a glob whose `*` crosses `/`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "String")]
pub struct PathPattern {
    literal: RelPath,
    globs: Vec<Glob>,
}

impl FromStr for PathPattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().is_empty() {
            return Err(Error::new("a path pattern is empty").next("Write . for the whole project"));
        }
        let literal = RelPath::parse(text.trim().trim_start_matches('/'))?.composed().into_owned();
        let mut globs = Vec::new();
        if text.contains(['*', '?', '[', '{']) {
            for glob in [literal.to_string(), format!("{literal}/*")] {
                globs.push(Glob::new(&glob).context("bad path pattern")?);
            }
        }
        Ok(Self { literal, globs })
    }
}

crate::deserialize_from_text!(PathPattern);

impl From<PathPattern> for String {
    fn from(pattern: PathPattern) -> Self {
        pattern.literal.to_string()
    }
}

/// Any number of patterns, matched at once.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "Vec<PathPattern>", into = "Vec<PathPattern>")]
pub struct PathSet {
    patterns: Vec<PathPattern>,
    globs: GlobSet,
}

impl PathSet {
    pub fn new(patterns: impl IntoIterator<Item = PathPattern>) -> Result<Self> {
        let patterns: Vec<_> = patterns.into_iter().collect();
        let mut builder = GlobSetBuilder::new();
        for glob in patterns.iter().flat_map(|pattern| &pattern.globs) {
            builder.add(glob.clone());
        }
        let globs = builder.build().map_err(|_| {
            Error::new("the globs are too many or too long").next("Name folders instead of files")
        })?;
        Ok(Self { patterns, globs })
    }

    pub fn patterns(&self) -> &[PathPattern] {
        &self.patterns
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    pub fn matches(&self, path: &RelPath) -> bool {
        let path = path.composed();
        self.patterns.iter().any(|pattern| pattern.literal.contains(&path))
            || (!self.globs.is_empty() && self.globs.is_match(path.as_bytes().to_path_lossy()))
    }
}

impl PartialEq for PathSet {
    fn eq(&self, other: &Self) -> bool {
        self.patterns == other.patterns
    }
}

impl TryFrom<Vec<PathPattern>> for PathSet {
    type Error = Error;

    fn try_from(patterns: Vec<PathPattern>) -> Result<Self> {
        Self::new(patterns)
    }
}

impl From<PathSet> for Vec<PathPattern> {
    fn from(set: PathSet) -> Self {
        set.patterns
    }
}

impl schemars::JsonSchema for PathSet {
    fn schema_name() -> Cow<'static, str> {
        "PathPatterns".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "type": "array",
            "items": {"type": "string"},
            "description": "Paths from the project's root, or globs in which * crosses folders",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(pattern: &str, path: &str) -> bool {
        PathSet::new([pattern.parse().unwrap()]).unwrap().matches(&RelPath::new(path))
    }

    #[test]
    fn a_pattern_matches_itself_what_is_below_it_and_its_glob() {
        assert!(matches("src/old/", "src/old"));
        assert!(matches("src/old", "src/old/deep/a.rs"));
        assert!(!matches("src/old", "src/older/a.rs"));
        assert!(matches("*.pb.go", "api/v1/user.pb.go"));
        assert!(matches("packages/*/gen", "packages/web/gen/a.ts"));
        assert!(matches("app/[id]", "app/[id]/page.tsx"));
        assert!(
            matches("caf\u{e9}/*.py", "cafe\u{301}/a.py") && matches("cafe\u{301}", "caf\u{e9}")
        );
    }

    #[test]
    fn a_bad_or_empty_pattern_is_refused() {
        assert!("src/[".parse::<PathPattern>().is_err());
        assert!(" ".parse::<PathPattern>().is_err());
    }
}
