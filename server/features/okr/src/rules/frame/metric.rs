//! Where a metric's value comes from.

use std::fmt;

use tornado_base::{Period, RelPath};
use tornado_workspace::metric::Builtin;

use crate::rules::wording::length;

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Builtin(Builtin, RelPath),
    /// Names where a person looks it up.
    Manual(String),
    /// A program and its arguments; no shell reads them.
    Command {
        line: Vec<String>,
        timeout: Period,
    },
}

impl Source {
    pub fn path(&self) -> Option<&RelPath> {
        if let Self::Builtin(_, path) = self { Some(path) } else { None }
    }

    pub fn builtin(&self) -> Option<Builtin> {
        if let Self::Builtin(builtin, _) = self { Some(*builtin) } else { None }
    }

    pub fn is_manual(&self) -> bool {
        matches!(self, Self::Manual(_))
    }

    pub(crate) fn method(&self) -> &'static str {
        match self {
            Self::Builtin(..) => "builtin",
            Self::Manual(_) => "manual",
            Self::Command { .. } => "command",
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Builtin(builtin, path) => write!(f, "{builtin} in {path}"),
            Self::Manual(source) => f.write_str(source),
            Self::Command { line, .. } => {
                f.write_str(&shlex::try_join(line.iter().map(String::as_str)).unwrap_or_default())
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Metric {
    pub source: Source,
    /// None where another tool wrote it as prose, and then no read of it is fresh.
    pub max_age: Option<Period>,
    pub owner: Option<String>,
    pub definition: Option<String>,
}

impl Metric {
    /// Each way in which a read of `new` would say less than a read of this.
    pub(crate) fn loosenings_in(&self, label: &str, new: Option<&Self>) -> Vec<String> {
        let Some(new) = new else { return vec![format!("no longer says how to measure {label}")] };
        let (was, is) = (&self.source, &new.source);
        let mut found = Vec::new();
        if was.method() != is.method() || was.to_string() != is.to_string() {
            found.push(format!("measures {label} in another way, with {is} in place of {was}"));
        }
        if let Some((was, is)) = self.max_age.zip(new.max_age).filter(|(was, is)| is > was) {
            let (was, is) = (length(was), length(is));
            found.push(format!("trusts a measurement of {label} for {is}, up from {was}"));
        }
        found
    }
}
