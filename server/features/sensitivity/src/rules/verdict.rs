//! What the ranking means for the meeting.

use serde::Serialize;
use tornado_base::{figure, text};

use crate::rules::{Bar, Model, Provenance, Tornado};

/// The widest bars that together reach this share deserve diligence,
const DECISIVE_SHARE: f64 = 0.8;
/// and so does any that is this part of the widest,
const RIVAL: f64 = 0.5;
/// or this part of the last of them.
const TIE: f64 = 0.9;
const NAMES_SHOWN: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Advice {
    /// Wide, on bounds that somebody can defend.
    Diligence,
    /// Wide, on guessed bounds.
    FindRange,
    /// Narrow from end to end, but the ends do not tell the whole story.
    LookInside,
    Settle,
    /// It does not move the output from the base, though it might from elsewhere.
    Idle,
}

impl Advice {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Diligence => "worth checking",
            Self::FindRange => "find its real range",
            Self::LookInside => "look inside its range",
            Self::Settle => "precise enough",
            Self::Idle => "no effect on its own",
        }
    }

    pub fn is_wide(self) -> bool {
        matches!(self, Self::Diligence | Self::FindRange)
    }
}

/// `bars` are ranked, with their shares.
pub(crate) fn advise(model: &Model, bars: &mut [Bar]) {
    let decisive = bars.iter().find(|bar| bar.cumulative_share >= DECISIVE_SHARE - 1e-9);
    let least_wide =
        decisive.map_or(f64::INFINITY, |last| (RIVAL * bars[0].swing).min(TIE * last.swing));
    for bar in bars {
        let is_wide = bar.swing >= least_wide;
        let is_fixed = bar
            .members
            .iter()
            .map(|&member| &model.drivers[member])
            .all(|driver| driver.low == driver.high);
        bar.advice = match bar.provenance {
            Provenance::Guess if is_wide => Advice::FindRange,
            _ if is_wide => Advice::Diligence,
            _ if bar.non_monotonic.is_some() => Advice::LookInside,
            _ if bar.swing == 0.0 && !is_fixed => Advice::Idle,
            _ => Advice::Settle,
        };
    }
}

impl Tornado {
    pub fn headline(&self) -> String {
        let base = format!(
            "{} is {} with every assumption at its base value",
            self.model.output,
            self.figure(self.base)
        );
        match self.top() {
            Some(top) => format!(
                "{base}. {} matters most: from its low to its high it swings the result by {}, which is {} of the total swing.",
                top.name,
                self.figure(top.swing),
                figure::percent(top.share)
            ),
            None => format!("{base}, and the same at both ends of every range."),
        }
    }

    /// Whole sentences, most important first.
    pub fn verdict(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        let mut say = |bars: Chosen, sentence: &dyn Fn(Chosen) -> String| {
            if bars.count > 0 {
                sentences.push(sentence(bars));
            }
        };
        say(self.choose(|bar| bar.advice.is_wide()), &|Chosen { names, share, .. }| {
            format!("Check {names} with care: {share} of the swing.")
        });
        let are_all_guesses = self.bars.iter().all(|bar| bar.provenance == Provenance::Guess);
        say(
            self.choose(|bar| bar.advice == Advice::FindRange),
            &|Chosen { names, count, .. }| match (are_all_guesses && self.bars.len() > 1, count) {
                (true, _) => format!(
                    "Every range is a guess, so the ranking is one too. Find the real range of {names} first."
                ),
                (false, 1) => {
                    format!("{names} matters, but its range is a guess: find the real one.")
                }
                (false, _) => {
                    format!("{names} matter, but their ranges are guesses: find the real ones.")
                }
            },
        );
        say(self.choose(|bar| bar.non_monotonic.is_some()), &|Chosen { names, .. }| {
            format!(
                "Do not judge {names} by the bar: the result turns around between the low and the high, so it may swing further than the bar shows."
            )
        });
        say(self.choose(|bar| bar.advice == Advice::Settle), &|Chosen { names, share, .. }| {
            format!("Stop arguing about {names}: {share} of the swing. Decide, and move on.")
        });
        say(self.choose(|bar| bar.advice == Advice::Idle), &|Chosen { names, .. }| {
            format!(
                "The result does not respond to {names} while the rest stay at their base values."
            )
        });
        if self.bars.len() > 1 && self.bars.iter().all(|bar| bar.advice.is_wide()) {
            sentences.push("No assumption is small enough to stop arguing about.".into());
        }
        sentences
    }

    /// What the method cannot tell.
    pub fn caveats(&self) -> Vec<String> {
        let groups = self.bars.iter().filter(|bar| bar.members.len() > 1).map(|bar| {
            let drivers = self.drivers_of(bar).into_iter();
            let names = drivers.map(|driver| {
                format!("{}{}", driver.name, if driver.inverse { " (inversely)" } else { "" })
            });
            format!(
                "{} are varied together, under the name {}.",
                text::list(names, NAMES_SHOWN),
                bar.name
            )
        });
        let mut caveats: Vec<_> = groups.collect();
        let which = if caveats.is_empty() { "Assumptions" } else { "Other assumptions" };
        caveats.push(format!(
            "{which} are varied one at a time, which misses any that move together. Give those the same group."
        ));
        caveats.push(
            "A wide bar shows what would matter most if it were wrong, not what is most likely to be wrong."
                .into(),
        );
        caveats
    }

    fn choose(&self, is_chosen: impl Fn(&Bar) -> bool) -> Chosen {
        let bars: Vec<_> = self.bars.iter().filter(|bar| is_chosen(bar)).collect();
        Chosen {
            names: text::list(bars.iter().map(|bar| &bar.name), NAMES_SHOWN),
            count: bars.len(),
            share: figure::percent(bars.iter().fold(0.0, |sum, bar| sum + bar.share)),
        }
    }
}

struct Chosen {
    names: String,
    count: usize,
    share: String,
}
