//! Each comment here is the diagnostic's page in the manual.

tornado_base::diagnostics! {
    /// A [sensitivity model](../sensitivity.md) cannot be computed, so it has no ranking. In an
    /// editor, a mistyped name has a quick fix. A driver is one of the model's assumptions.
    ///
    /// | Mistake | Marked at |
    /// |---|---|
    /// | Bad JSON or TOML, a merge conflict marker, a missing key, a value of the wrong type, a limit passed | That place |
    /// | An unknown name or function, or anything else that a formula cannot hold | That piece of the formula |
    /// | A driver defined twice | The second name |
    /// | A base outside its range, or a low above its high | That number |
    /// | A division by zero, or a step that is not finite, at one end of a driver | That bound |
    /// | The same with every driver at its base | That piece of the formula |
    INVALID: "invalid_model", Error,
        "A sensitivity model that cannot be computed";

    /// Between a driver's low and its high, the output of a [sensitivity model](../sensitivity.md)
    /// turns around or is undefined. A bar shows only the two ends, so it can understate the swing:
    /// `x^2` from -3 to 3 has none at all.
    ///
    /// The message gives the span seen inside the range. Split the range where the output turns,
    /// and rank each part. Until then, the verdict never says to stop arguing about that driver.
    ///
    /// The output is sampled in 32 steps from the base to each end, so a turn narrower than one
    /// step can be missed.
    NON_MONOTONIC: "non_monotonic_output", Warning,
        "An assumption that may swing the result further than its bar shows";

    /// Every driver of a [sensitivity model](../sensitivity.md) moves by the same percentage of its
    /// base, both ways, allowing for rounding. The ranking then follows the formula's shape and
    /// holds nothing that you know: in a product, all the bars come out alike.
    ///
    /// Give each driver bounds that you could defend, such as the worst quarter on record or a
    /// contract's ceiling, and state their `provenance`.
    UNIFORM: "uniform_ranges", Warning,
        "A model whose ranges are all the same percentage";

    /// Something in a [sensitivity model](../sensitivity.md) has no effect, which usually means a
    /// misspelling: a key that tornado does not know, a driver that the formula never names, or a
    /// group with one member. The rest is still ranked.
    ///
    /// Correct it, with the quick fix if there is one, or remove it. Free text belongs in `note`.
    UNUSED: "unused_in_model", Warning,
        "A key, driver or group that has no effect on its model";
}
