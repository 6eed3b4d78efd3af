//! How likely each file is to be the forgotten one, and which are likely enough for a hint.

use tornado_base::{FileId, Name};

use super::evidence::{Evidence, Given, Setting};
use super::habits::WIDEST_PAIRING;
use super::third::Third;
use super::trace::{Clue, Link};

const LIKELY: f64 = 0.52;
/// A habit this strong is a hint whatever the edits say. The other given files' opinion has
/// `AGREEMENT` of the weight, so that one habit counts for less in a large change.
const STRONG_HABIT: f64 = 0.7;
const STRONG_HABIT_OF_TESTS_AND_PROSE: f64 = 0.8;
const AGREEMENT: f64 = 0.4;
const FEWEST_TOGETHER: usize = 3;
/// From here, a habit is a better reason than a name shared with another of the given files.
const TELLING_HABIT: f64 = 0.5;
/// The marks of a source file that was not read.
const USUAL_SIZE: usize = 400;

pub struct Ranked {
    pub file: FileId,
    pub confidence: f64,
    pub is_hint: bool,
    /// The place of the given file that points to it.
    pub of: usize,
    pub cause: Cause,
}

/// The best reason to give for a file.
pub enum Cause {
    Third(Third),
    UndefinedUse(Name),
    Shares(Clue),
    Habit,
    Beside,
}

/// What each file's evidence is set against.
struct Field {
    given: usize,
    added_lines: usize,
    most_names: f64,
    most_lines: f64,
}

/// The log-odds that a source file is the forgotten one. The manual says how these were fitted.
fn score(it: &Evidence, size: usize, field: &Field) -> f64 {
    let of_best = |own: f64, best: f64| if own > 0.0 { own / best } else { 0.0 };
    let terms = [
        (-5.87, 1.0),
        (4.29, it.habit),
        (2.21, it.alike),
        (0.51, it.loyalty),
        (0.44, it.recent.ln_1p()),
        (2.29, of_best(names(it), field.most_names)),
        (0.37, of_best(lines(it), field.most_lines)),
        (0.33, shared(it, &[Link::Added])),
        (0.63, shared(it, &[Link::Gone])),
        (0.63, shared(it, &[Link::Undefined])),
        (0.19, shared(it, &[Link::Redefined])),
        (0.68, it.beside.is_some().into()),
        (0.31, it.has_namesake.into()),
        (0.29, it.is_named.into()),
        (1.44, it.undefined_use.is_some().into()),
        (-0.18, (size as f64).ln_1p()),
        (-0.42, (field.given as f64).ln_1p()),
        (-0.11, (field.added_lines as f64).ln_1p()),
    ];
    terms.iter().map(|(weight, value)| weight * value).sum()
}

/// Tests and prose are not read, and seldom what is forgotten. This was chosen, not fitted.
const NOT_SOURCE: f64 = -2.0;

fn shared(evidence: &Evidence, links: &[Link]) -> f64 {
    (4.0 * links.iter().map(|link| evidence.links[*link as usize]).sum::<f64>()).ln_1p()
}

fn names(evidence: &Evidence) -> f64 {
    shared(evidence, &[Link::Added, Link::Removed, Link::Near])
}

fn lines(evidence: &Evidence) -> f64 {
    shared(evidence, &[Link::AddedLine, Link::RemovedLine, Link::NearLine])
}

impl Setting<'_> {
    /// The `most` likeliest files, and all the hints. None for a change that is too wide to judge.
    pub fn rank(&self, given: &[Given], most: usize) -> Vec<Ranked> {
        if given.len() > WIDEST_PAIRING {
            return Vec::new();
        }
        let (all, mut thirds) = (self.evidence(given), self.thirds(given));
        let field = Field {
            given: given.len(),
            added_lines: given.iter().map(|it| it.trace.added.len()).sum(),
            most_names: all.values().map(names).fold(0.0, f64::max),
            most_lines: all.values().map(lines).fold(0.0, f64::max),
        };
        let mut ranked: Vec<_> = all
            .iter()
            .filter_map(|(&file, it)| self.judge(file, it, thirds.remove(&file), given, &field))
            .collect();
        let path = |it: &Ranked| &self.past.habits.history.file(it.file).path;
        ranked.sort_by(|one, other| {
            other.confidence.total_cmp(&one.confidence).then_with(|| path(one).cmp(path(other)))
        });
        ranked.truncate(most.max(ranked.iter().filter(|it| it.is_hint).count()));
        ranked
    }

    fn judge(
        &self,
        file: FileId,
        evidence: &Evidence,
        third: Option<Third>,
        given: &[Given],
        field: &Field,
    ) -> Option<Ranked> {
        let is_source = self.past.habits.history.file(file).kind.counts();
        let score = if is_source {
            score(evidence, self.sources.get(&file).map_or(USUAL_SIZE, |it| it.count()), field)
        } else {
            score(evidence, 0, field) + NOT_SOURCE
        };
        let mut confidence = 1.0 / (1.0 + (-score).exp());
        let record = |of: usize| self.past.record(given[of].id.as_slice(), file);
        let habit = (1.0 - AGREEMENT) * evidence.habit + AGREEMENT * evidence.mean_habit;
        let strong = if is_source { STRONG_HABIT } else { STRONG_HABIT_OF_TESTS_AND_PROSE };
        let is_habitual = habit >= strong
            && evidence.habit_of.is_some_and(|of| record(of).together >= FEWEST_TOGETHER);
        if is_habitual {
            confidence = confidence.max(habit);
        }
        let (of, cause) = match (third, evidence.undefined_use, evidence.clue, evidence.habit_of) {
            (Some(third), ..) => {
                confidence = confidence.max(third.share).max(LIKELY);
                (third.holders[0], Cause::Third(third))
            }
            (_, Some((of, name)), ..) => (of, Cause::UndefinedUse(name)),
            (.., Some((_, of, _)), Some(usual))
                if evidence.habit >= TELLING_HABIT && of != usual =>
            {
                (usual, Cause::Habit)
            }
            (.., Some((_, of, clue)), _) => (of, Cause::Shares(clue)),
            (.., Some(of)) => (of, Cause::Habit),
            _ => (evidence.beside?, Cause::Beside),
        };
        let is_hint = confidence >= LIKELY;
        Some(Ranked { file, confidence, is_hint, of, cause })
    }
}
