//! Each comment here is the diagnostic's page in the manual.

tornado_base::diagnostics! {
    /// Changes here touch clearly more files than they used to, which usually means that one
    /// decision is spread over many modules. The warning is on the smallest folder that accounts
    /// for the rise, and on the few files that the wide changes keep editing. "Wide, though not
    /// getting wider" means that the repository's changes usually touch more than `trend.ceiling`
    /// files, which is 8 unless you set it.
    ///
    /// Click the lens, or run `tornado trend PATH`, to see the wide changes and the files they
    /// share. Then [name the cause, dismiss the alarm, or accept wide changes as
    /// normal](../trend.md#answering-an-alarm).
    ALARM: "change_amplification", Warning,
        "Changes are getting wider";

    /// Someone named the cause of an alarm, and the alarm has since ended, but later changes are
    /// still wider than they were before it. Wide changes have become the norm, and nothing was
    /// repaired.
    ///
    /// Repair the cause that the message names, or accept wide changes as normal there, with the
    /// quick fix or `tornado alarm accept PATH --reason TEXT`. See [answering an
    /// alarm](../trend.md#answering-an-alarm).
    SETTLED: "settled_higher", Information,
        "An alarm ended, but its cause was never repaired";

    /// The change still being written is [wider than nearly all](../trend.md#the-current-change) of
    /// this repository's recent changes. The warning is on the smallest folder that holds it.
    ///
    /// If it is several pieces of work, split it. If it is one, ask which decision needs all those
    /// files, and whether one module could own it. The warning goes when the change narrows or
    /// lands. Files that should never count belong in `history.set-aside.paths`.
    WIDE_CHANGE: "wide_change", Warning,
        "The current change is wider than nearly all before it";
}
