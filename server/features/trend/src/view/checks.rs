//! A rule's comparisons and thresholds, in words.

use serde::Serialize;
use tornado_base::text;
use tornado_workspace::page::{dim, toned};
use tornado_workspace::{Line, Tone, line};

use crate::rules::rule::{AlarmState, BlindSpot, Check, Excuse, RECOVERY, Rule, Test, Thresholds};

/// Where the thresholds came from.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Basis {
    Defaults,
    Config,
    Flags,
}

impl Basis {
    pub fn unless_default(self, thresholds: &Thresholds) -> Self {
        if *thresholds == Thresholds::of(thresholds.rule) { Self::Defaults } else { self }
    }
}

pub(super) fn outcome(verdict: AlarmState) -> tornado_workspace::Verdict {
    match verdict {
        AlarmState::Ok => tornado_workspace::Verdict::Fine,
        AlarmState::Alarm => tornado_workspace::Verdict::Against,
        AlarmState::InsufficientHistory => tornado_workspace::Verdict::Unjudged,
    }
}

pub(super) fn label(verdict: AlarmState) -> Line {
    match verdict {
        AlarmState::Ok => toned(Tone::Good, "ok"),
        AlarmState::Alarm => toned(Tone::Bad, "ALARM"),
        AlarmState::InsufficientHistory => toned(Tone::Unknown, "too little history"),
    }
}

/// Two decimals, or as many more as keep the limit exact and the line from reading `9.00 > 9.00`.
fn compare(value: f64, limit: f64, unit: &str) -> String {
    let at = |digits: usize| [value, limit].map(|number| format!("{number:.digits$}"));
    let is_faithful = |[shown, shown_limit]: &[String; 2]| {
        let is_exact =
            shown_limit.parse().is_ok_and(|read: f64| (read - limit).abs() <= limit * 1e-12);
        is_exact && (shown != shown_limit || value == limit)
    };
    let [shown, shown_limit] = (2..=17)
        .map(at)
        .find(is_faithful)
        .unwrap_or_else(|| [value, limit].map(|number| format!("{number:e}")));
    format!("{shown}{unit} {} {shown_limit}{unit}", if value > limit { ">" } else { "<=" })
}

pub(super) fn comparison(check: &Check) -> String {
    match check.test {
        Test::Climb { recent, baseline, ratio, limit, rank } => {
            let rank = rank
                .map(|rank| format!(", rank z {}", compare(rank.z, rank.limit, "")))
                .unwrap_or_default();
            format!("climb {recent:.2}/{baseline:.2} = {}{rank}", compare(ratio, limit, "x"))
        }
        Test::Burst { wide_from, wide, wide_earlier, chance, limit } => {
            format!(
                "burst {wide} of {wide_from}+ files against {wide_earlier} earlier, chance {}",
                compare(chance, limit, "")
            )
        }
        Test::Ceiling { level, limit } => format!("ceiling {}", compare(level, limit, "")),
    }
}

pub(super) fn row(check: &Check) -> Vec<Line> {
    let span = match check.earlier {
        0 => format!("last {}", check.window),
        earlier => format!("last {} against {earlier}", check.window),
    };
    let result = if check.breached { toned(Tone::Warning, "too high") } else { dim("passed") };
    vec![result, span.into(), comparison(check).into()]
}

pub(super) fn thresholds(thresholds: &Thresholds, basis: Basis) -> String {
    let Thresholds { rule, window, baseline, climb, ceiling } = thresholds;
    let (method, defaults) = match rule {
        Rule::Fixed => (
            format!("means, window {window}, baseline {baseline}"),
            "default placeholders, not calibrated",
        ),
        Rule::Calibrated => (
            "geometric means and ranks against this history's own spread".into(),
            "defaults, backtested on public repositories",
        ),
    };
    let basis = match basis {
        Basis::Defaults => defaults,
        Basis::Config => "set in tornado.toml",
        Basis::Flags => "set on the command line",
    };
    format!("Rule: {rule} ({method}), climb {climb}x, ceiling {ceiling}. Basis: {basis}.")
}

pub(super) fn excuse(excuse: &Excuse) -> Line {
    match excuse {
        Excuse::Recovered => {
            format!("The last {RECOVERY} changes are as narrow as before, so the rise is over.")
                .into()
        }
        Excuse::Explained => {
            "Bulk edits, releases, reverts, consolidations and large features raise no alarm."
                .into()
        }
        Excuse::StyleShift(shift) => line![
            toned(Tone::Unknown, "The way of merging has changed"),
            format!(
                ": {:.0}% of the last {} changes are whole pull requests, against {:.0}% before. Their sizes cannot be compared, so this fails no check.",
                100.0 * shift.recent_share,
                shift.window,
                100.0 * shift.earlier_share
            )
        ],
    }
}

pub(super) fn blind_spot(&BlindSpot { window, factor }: &BlindSpot) -> String {
    let changes = text::count(window, "change");
    match factor {
        Some(factor) => {
            format!(
                "This could miss a rise in the last {changes}, unless they are {factor} times as wide as usual."
            )
        }
        None => format!("This could miss a rise of any size in the last {changes}."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comparison_never_contradicts_itself() {
        assert_eq!(compare(9.0, 8.0, ""), "9.00 > 8.00");
        assert_eq!(compare(9.0, 9.0, ""), "9.00 <= 9.00");
        assert_eq!(compare(9.0, 8.999, ""), "9.000 > 8.999");
        assert_eq!(compare(1.5001, 1.5, "x"), "1.5001x > 1.5000x");
        assert_eq!(compare(0.2, 0.0003, ""), "0.2000 > 0.0003");
        assert_eq!(compare(2.0, 1e-30, ""), "2e0 > 1e-30");
    }
}
