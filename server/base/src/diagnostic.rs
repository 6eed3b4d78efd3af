//! The kinds of finding.

use serde::{Serialize, Serializer};

use crate::Severity;

/// One kind of finding. Its switch, its page in the manual and its SARIF rule come from this.
#[derive(Debug, Eq)]
pub struct Diagnostic {
    /// Stable, and in snake case.
    pub code: &'static str,
    /// What its findings have, unless they say otherwise.
    pub severity: Severity,
    /// A few words.
    pub about: &'static str,
    /// What it means and what to do about it, in Markdown.
    pub page: &'static str,
    /// Whether `tornado check` alone reports it, so that editors need no switch for it.
    pub is_gate_only: bool,
}

impl PartialEq for Diagnostic {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code
    }
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code)
    }
}

/// Declares a feature's diagnostics, and `ALL` of them. The doc comments are their pages.
#[macro_export]
macro_rules! diagnostics {
    ($(
        $(#[doc = $line:literal])+
        $name:ident: $code:literal, $severity:ident $(in $gate:ident)?, $about:literal;
    )+) => {
        $(pub const $name: &$crate::Diagnostic = &$crate::Diagnostic {
            code: $code,
            severity: $crate::Severity::$severity,
            about: $about,
            page: concat!($($line, "\n"),+),
            is_gate_only: $crate::diagnostics!(@only $($gate)?),
        };)+

        pub const ALL: &[&$crate::Diagnostic] = &[$($name),+];
    };
    (@only) => { false };
    (@only gate) => { true };
}
