//! Each comment here is the diagnostic's page in the manual.

tornado_base::diagnostics! {
    /// Each new option, endpoint or the like has to be written into this file and into the others
    /// that the message names, or this file mirrors another. It has happened at least four times.
    /// Only the three costliest such decisions are diagnostics, and they never fail a check.
    ///
    /// Run `tornado scatter FILE` to see each place of one example. Then let one file own the
    /// decision, or, if it has to be this way, run `tornado decision accept FILE --reason TEXT`.
    /// See [scattered decisions](../scatter.md).
    SCATTERED: "scattered_decision", Information,
        "Each new name of one kind has to be added to the same files";
}
