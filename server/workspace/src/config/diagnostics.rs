//! Each comment here is the diagnostic's page in the manual.

tornado_base::diagnostics! {
    /// `tornado.toml` has a mistake at the marked place: bad TOML, a merge conflict marker, an
    /// unknown key, a value of the wrong type, or a glob or regular expression that does not parse.
    ///
    /// The saved answers in `.tornado/` are checked in the same way, and may hold no setting.
    ///
    /// The editor keeps using the last configuration that had no mistake, but refuses `check` and
    /// any command that records something. The command line stops with exit status 2. The
    /// [configuration reference](../config.md) lists every key.
    ///
    /// A [topology root](../topology.md#scope) that matches no folder is marked too. It stops only
    /// the scan for clusters.
    MISTAKE: "invalid_config", Error,
        "A mistake in tornado.toml";
}
