//! Each comment here is the diagnostic's page in the manual.

tornado_base::diagnostics! {
    /// A [probe](../hunt.md) found a problem here, and nobody has marked it fixed or refuted. An
    /// open find is a warning. An unverified one is a note, and keeps its areas from being
    /// released.
    ///
    /// Use the code action, or `tornado hunt mark ID fixed|refuted|open`. `tornado hunt next --find
    /// ID` lists where the same mistake is likely to be.
    ///
    /// The diagnostic stays on its code as the file is edited, saved or not, and when it is
    /// renamed. If the file is gone, it moves to the find's line in `.forward/hunt.jsonl`.
    OPEN_FIND: "open_find", Warning,
        "A find that is neither fixed nor refuted";

    /// A line in `.forward/` cannot be read: it is cut off, it is a merge conflict marker, or a
    /// field has the wrong type. Every other line still loads.
    ///
    /// No area is released while the line may hold a find. A line of `worth.jsonl` holds back every
    /// area that has no `value` in `tornado.toml`. Repair the line, or delete it and record the
    /// probe again with `tornado hunt probe --late`. [The hunt](../hunt.md#the-ledgers) describes
    /// the formats.
    INVALID_LEDGER: "invalid_ledger", Error,
        "An unreadable line in .forward/";

    /// `tornado check --fail-on hazards` found a [hazard area](../hunt.md) that has not had enough
    /// clean probes since its last find or change. `tornado hunt status AREA` says what it lacks.
    UNRELEASED: "unreleased_area", Error in gate,
        "A hazard area that is not released";
}
