//! Each comment here is the diagnostic's page in the manual.

tornado_base::diagnostics! {
    /// Changes here touch clearly more files than they used to, which usually means that one
    /// decision is spread over many modules. The warning is on the smallest folder that accounts
    /// for the climb, and on the few files that recur in the wide changes. "Steady and wide, not
    /// climbing" means that the repository's usual change is above the ceiling.
    ///
    /// Click the lens, or run `tornado trend PATH`, to see the wide changes and the files they
    /// share. Then [hand the alarm on, dismiss it or accept the
    /// level](../trend.md#answering-an-alarm).
    ALARM: "change_amplification", Warning,
        "Changes are getting wider";

    /// An alarm that was handed on has ended, but later changes are still wider than the baseline
    /// that it fired against. The wide changes have become the norm; nothing was repaired.
    ///
    /// Repair the decision that the message names, or run `tornado alarm accept PATH --reason
    /// TEXT`. See [answering an alarm](../trend.md#answering-an-alarm).
    SETTLED: "settled_higher", Information,
        "An alarm that was handed on ended with no repair";

    /// The change still being written is [wider than nearly all](../trend.md#the-current-change) of
    /// this repository's recent changes. The warning is on the smallest folder that holds it.
    ///
    /// If it is several pieces of work, split it. If it is one, ask which decision needs all those
    /// files, and whether one module could own it. The warning goes when the change narrows or
    /// lands. Files that should never count belong in `history.set-aside.paths`.
    WIDE_CHANGE: "wide_change", Warning,
        "The current change is wider than nearly all before it";
}
