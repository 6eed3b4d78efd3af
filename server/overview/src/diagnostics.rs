//! Each comment here is the diagnostic's page in the manual.

tornado_base::diagnostics! {
    /// `tornado check` could not judge something that it was asked to, so it did not pass. The
    /// message gives the cause, such as a shallow clone, and what to do. See [CI](../ci.md).
    NOT_JUDGED: "not_judged", Error in gate,
        "Something that the check could not judge";

    /// The branch that was checked adds a setting or a dismissal, which may be why it passes.
    /// Nothing is wrong, but a reviewer should see it. See [CI](../ci.md).
    ADDED_BY_BRANCH: "added_by_branch", Information in gate,
        "A setting or a dismissal that the branch adds";
}
