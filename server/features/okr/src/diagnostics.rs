//! Each comment here is the diagnostic's page in the manual.

tornado_base::diagnostics! {
    /// A goal's draft has a mistake at the marked place, and cannot be recorded until it is mended.
    /// [Goals](../okr.md#the-frame) lists every key.
    MISTAKE: "invalid_goal_draft", Error,
        "A mistake in a goal's draft";

    /// A [flag](../okr.md#flags) of a goal is open or acknowledged, and blocks work. The message
    /// gives its cause. A goal that has ended shows this for a breach or a flag that arrived
    /// afterwards, as in a merge.
    ///
    /// Take the cause away and run the action **Resolve**, or **Waive** it with a reason to go on
    /// in spite of it.
    FLAG: "goal_flag", Error,
        "An unresolved flag of a goal";

    /// A goal's drift wall is near its threshold, or a wall is past it with no flag blocking work:
    /// the breach is live and not yet read, or was waived.
    ///
    /// Bring the metric back. Changing the threshold takes [a new frame](../okr.md#the-frame).
    WALL: "goal_wall", Warning,
        "A goal's wall that is breached, or nearly";

    /// A goal's metric has never been read, or its last read is older than `max_age`, failed, came
    /// before the last move, was of [other files than the project has
    /// now](../okr.md#a-read-is-of-the-files-that-it-measured), or is dated ahead of the clock. A
    /// stale or unread wall is not held.
    ///
    /// Run the action that reads it. A light goal never shows this for the age of a [built-in
    /// metric](../okr.md#metrics).
    STALE: "stale_read", Warning,
        "A goal's metric that needs a new read";

    /// The current change edits a file under a wall that an ended goal left
    /// [standing](../okr.md#the-end), and no open goal has that wall. Or the path that such a wall
    /// guards is gone, so that no edit could.
    ///
    /// Draft a successor, which inherits it. If there is nothing left to guard, retire it with a
    /// reason.
    STANDING: "standing_wall", Warning,
        "An edit under a wall that an ended goal left standing";

    /// A goal's records in `.okra/` are torn, forked, edited, incomplete or saved in another
    /// encoding. Nothing is appended to a broken chain.
    ///
    /// `tornado okr verify` lists all the damage, and `tornado okr repair` [mends
    /// it](../okr.md#the-store) and keeps the originals.
    DAMAGE: "damaged_store", Warning,
        "Damage to a goal's records";
}
