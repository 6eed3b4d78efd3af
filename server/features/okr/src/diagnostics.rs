//! Each comment here is the diagnostic's page in the manual.

tornado_base::diagnostics! {
    /// A goal's draft has a mistake at the marked place, and cannot be recorded until you correct
    /// it. [Goals](../okr.md#the-draft) lists every key.
    MISTAKE: "invalid_goal_draft", Error,
        "A mistake in a goal's draft";

    /// A goal has an open [warning](../okr.md#warnings), such as a broken limit, and work on it is
    /// held up. The message gives the cause. A goal that has ended shows this for bad news that
    /// arrived afterwards, as in a merge.
    ///
    /// If a figure was mistyped, enter it again. Once the cause is gone, choose **Resolve the
    /// warning**. To go on in spite of it, choose **Waive the warning** and say why.
    FLAG: "goal_flag", Error,
        "An open warning of a goal";

    /// A metric is close to a limit that a goal has set. Or it is past the limit, and no warning
    /// holds up the work, because that has not been recorded yet or the warning was waived.
    ///
    /// Bring the metric back. If the limit itself is wrong, [change the
    /// goal](../okr.md#changing-a-goal).
    WALL: "goal_wall", Warning,
        "A goal's limit that is broken, or nearly";

    /// A goal's metric has never been measured, or its last measurement no longer counts: it is
    /// too old, it failed, or it was taken before the last step or [before the files
    /// changed](../okr.md#when-a-measurement-stops-counting). Until there is a new one, tornado
    /// does not say that the limit is kept.
    ///
    /// Choose **Measure now**, or enter the figure. A [built-in metric](../okr.md#metrics) is
    /// measured all the time, so it never gets too old, except in a delegated goal.
    STALE: "stale_read", Warning,
        "A goal's metric that needs measuring";

    /// You are editing a file where a goal that has ended [left a limit in
    /// place](../okr.md#closing-a-goal), and no open goal watches that limit. Or the path that such
    /// a limit protects is gone.
    ///
    /// Draft a follow-up goal, which takes the limit over. If it is no longer needed, end it and
    /// say why.
    STANDING: "standing_wall", Warning,
        "An edit where an ended goal left a limit";

    /// A goal's records in `.okra/` were cut off, edited, saved in another encoding, or added to on
    /// two branches. Nothing more is recorded until they are whole again.
    ///
    /// Choose **Repair the records**, or run `tornado okr repair`. It [keeps the
    /// originals](../okr.md#working-in-a-team). `tornado okr verify` lists all the damage.
    DAMAGE: "damaged_store", Warning,
        "Damage to a goal's records";
}
