//! Each comment here is the diagnostic's page in the manual.

tornado_base::diagnostics! {
    /// The current change has edited this file, and [probably needs another](../partners.md) that
    /// it has not. The message says why: the two usually change together, the other still has a
    /// name that went from this one, or a new name is in all but one place of a scattered decision.
    ///
    /// Check whether that file needs an edit. It is advice and never fails a check. It goes
    /// when that file is edited or the change lands.
    MISSING_PARTNER: "missing_partner", Information,
        "A file that this change probably needs has not changed";
}
