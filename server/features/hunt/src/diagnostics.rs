//! Each comment here is the diagnostic's page in the manual.

tornado_base::diagnostics! {
    /// A [review](../hunt.md) found a bug here, and nobody has marked it as fixed or as not a bug.
    /// A confirmed bug is a warning. An unconfirmed one is a note, and its area does not count as
    /// reviewed enough until someone checks it.
    ///
    /// In an editor, the quick fixes mark it and look for more like it. In a terminal,
    /// `tornado hunt status` gives its id, `tornado hunt mark ID fixed|refuted|open` marks it, and
    /// `tornado hunt next --find ID` lists where the same mistake is likely to be.
    ///
    /// The diagnostic stays on its code as the file is edited, saved or not, and when it is
    /// renamed. If the file is gone, it moves to the bug's line in `.forward/hunt.jsonl`.
    OPEN_FIND: "open_find", Warning,
        "A bug that a review found is still open";

    /// A line of the review records in `.forward/` cannot be read: it is cut off, it is a merge
    /// conflict marker, or a field has the wrong type. Every other line still loads.
    ///
    /// The line may hold a bug, so no area counts as reviewed enough until it is repaired. A line
    /// of `worth.jsonl` may hold a rating, so it holds back every area that has no `value` in
    /// `tornado.toml`. Repair the line, or delete it and record the review again with
    /// `tornado hunt probe --late`. [Stored formats](../formats.md#the-hunts-records) describes
    /// the files.
    INVALID_LEDGER: "invalid_ledger", Error,
        "An unreadable line in .forward/";

    /// `tornado check --fail-on hazards` found a [hazard area](../hunt.md) that has not had enough
    /// clean reviews since its last bug or edit. `tornado hunt status AREA` says what it lacks.
    UNRELEASED: "unreleased_area", Error in gate,
        "An area that has not been reviewed enough for bugs";
}
