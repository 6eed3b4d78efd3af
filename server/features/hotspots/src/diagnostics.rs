//! Each comment here is the diagnostic's page in the manual.

tornado_base::diagnostics! {
    /// The current change makes a [hotspot](../hotspots.md) longer by 200 lines, or by a fifth. Much
    /// of the project's work already has to go through this file, and each new line makes that harder.
    ///
    /// Put the new code in a file of its own, or move as much out. The warning goes when the change
    /// lands, and `tornado check --fail-on hotspots` fails on it.
    GROWN: "hotspot_growth", Warning,
        "The current change adds many lines to a hotspot";
}
