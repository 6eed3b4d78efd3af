//! The one list of what to fix first, from every feature's concerns.

use serde::Serialize;
use tornado_base::{Action, Finding, RelPath, Severity, text};

use super::{Board, Concern, Urgency};
use crate::Tone;

const MOST_ITEMS: usize = 5;
const MOST_ASIDES: usize = 2;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FixFirst {
    /// How things stand, in whole sentences.
    pub summary: String,
    /// Good only if everything was measured, and nothing needs attention.
    pub tone: Tone,
    pub items: Vec<Item>,
    /// How many more there would be.
    pub left_out: usize,
    /// The titles of the features that could not measure.
    pub unknown: Vec<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Item {
    /// One sentence, with the evidence.
    pub sentence: String,
    /// The command line that drafts its goal.
    pub goal: String,
    #[serde(flatten)]
    pub lead: Concern,
    /// The other concerns about the same files.
    pub also: Vec<Concern>,
}

impl FixFirst {
    pub const TITLE: &str = "Fix first";
}

impl Item {
    fn new(lead: &Concern, also: &[&Concern]) -> Self {
        let asides = also.iter().take(MOST_ASIDES).map(|concern| concern.aside.as_str());
        let clauses: Vec<_> = std::iter::once(lead.evidence.as_str()).chain(asides).collect();
        Self {
            sentence: format!("{}.", clauses.join("; ")),
            goal: lead.goal_line(),
            lead: lead.clone(),
            also: also.iter().copied().cloned().collect(),
        }
    }

    /// The lead first.
    pub fn concerns(&self) -> impl Iterator<Item = &Concern> {
        std::iter::once(&self.lead).chain(&self.also)
    }

    pub fn tone(&self) -> Tone {
        if self.lead.urgency == Urgency::Rising { Tone::Bad } else { Tone::Warning }
    }

    /// A goal for each concern that its sentence names, then the lead's details.
    pub fn actions(&self) -> Vec<Action> {
        let mut actions: Vec<_> =
            self.concerns().take(1 + MOST_ASIDES).map(Concern::goal).collect();
        actions.push(self.lead.details.clone());
        actions
    }
}

/// By urgency. Features of equal urgency take turns, since their figures cannot be compared.
pub(super) fn in_order(by_feature: Vec<Vec<Concern>>) -> Vec<Concern> {
    let mut all: Vec<_> = by_feature.into_iter().flat_map(|own| own.into_iter().zip(0..)).collect();
    all.sort_by_key(|(concern, turn)| (concern.urgency, *turn));
    all.into_iter().map(|(concern, _)| concern).collect()
}

/// Each concern joins the first item that is about the same files, or else starts one.
fn gathered<'c>(
    concerns: impl Iterator<Item = &'c Concern>,
) -> Vec<(&'c Concern, Vec<&'c Concern>)> {
    let mut items: Vec<(&Concern, Vec<&Concern>)> = Vec::new();
    for concern in concerns {
        match items.iter_mut().find(|(lead, _)| lead.shares_files_with(concern)) {
            Some((_, also)) => also.push(concern),
            None => items.push((concern, Vec::new())),
        }
    }
    items
}

impl Board {
    /// At, below and above `path`.
    pub fn fix_first(&self, path: &RelPath) -> FixFirst {
        let all = gathered(self.concerns.iter().filter(|concern| concern.reaches(path)));
        let items: Vec<_> =
            all.iter().take(MOST_ITEMS).map(|(lead, also)| Item::new(lead, also)).collect();
        let unknown = self.sections.iter().filter(|(_, section)| section.tone == Tone::Unknown);
        let unknown: Vec<_> = unknown.map(|(title, _)| *title).collect();
        let troubled = self.troubled(path);
        let named =
            |titles: &[&str]| text::list(titles.iter().map(|it| it.to_lowercase()), usize::MAX);
        let place = if path.is_root() { String::new() } else { format!(" in {path}") };

        let things = text::count(items.len(), "thing");
        let (mut summary, tone) = match items.first() {
            Some(worst) if all.len() > items.len() => {
                (format!("{things} to fix first{place}, of {} found.", all.len()), worst.tone())
            }
            Some(worst) => (format!("{things} to fix first{place}."), worst.tone()),
            None if self.is_partial => ("Still reading the history.".into(), Tone::Unknown),
            None if self.hides_concerns => {
                (format!("Nothing to fix{place} in what is switched on."), Tone::Plain)
            }
            None if !unknown.is_empty() => {
                (format!("Nothing to fix{place} in what could be measured."), Tone::Unknown)
            }
            None if !troubled.is_empty() => (format!("No refactoring is due{place}."), Tone::Plain),
            None => {
                (format!("Nothing needs attention{place}: no check found a problem."), Tone::Good)
            }
        };
        if items.is_empty() && !troubled.is_empty() {
            summary += &format!(" Look at the {}.", named(&troubled));
        }
        if !unknown.is_empty() {
            summary += &format!(" Not enough is known to judge the {}.", named(&unknown));
        }
        FixFirst { summary, tone, left_out: all.len() - items.len(), items, unknown }
    }

    /// [`Self::listed`] at, below and above `path`, less the kinds that Fix first ranks there.
    pub fn beside_fix_first(&self, path: &RelPath) -> Vec<&Finding> {
        let concerns = self.concerns.iter().filter(|concern| concern.reaches(path));
        let ranked: Vec<_> = concerns.filter_map(|concern| concern.diagnostic).collect();
        let mut findings = self.listed();
        findings.retain(|finding| finding.path.overlaps(path) && !ranked.contains(&finding.kind));
        findings
    }

    /// The titles of the features that warn of something there. A section speaks of the whole project.
    fn troubled(&self, path: &RelPath) -> Vec<&'static str> {
        let mut urgent = self.listed();
        urgent.retain(|it| it.severity <= Severity::Warning && it.path.overlaps(path));
        let warns = |title| {
            let own = self.sections.iter().filter(|(its, _)| *its == title && path.is_root());
            own.into_iter().any(|(_, section)| matches!(section.tone, Tone::Bad | Tone::Warning))
        };
        let troubled = self.features.iter().filter(|feature| {
            warns(feature.title())
                || urgent.iter().any(|it| feature.diagnostics().contains(&it.kind))
        });
        troubled.map(|feature| feature.title()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metric::{Builtin, draft_action};

    fn concern(urgency: Urgency, files: &str) -> Concern {
        Concern {
            kind: "test",
            urgency,
            path: RelPath::root(),
            files: files.split(' ').map(RelPath::new).collect(),
            name: files.into(),
            evidence: String::new(),
            aside: String::new(),
            next: String::new(),
            metric: Builtin::Lines,
            diagnostic: None,
            details: draft_action(Builtin::Lines, &RelPath::root()),
        }
    }

    #[test]
    fn features_take_turns_and_the_same_files_are_one_item() {
        let all = |urgency, files: &[&str]| files.iter().map(|it| concern(urgency, it)).collect();
        let concerns = in_order(vec![
            all(Urgency::Untidy, &["x y z"]),
            all(Urgency::Chronic, &["a b c", "c d e", "a b f g"]),
            all(Urgency::Chronic, &["h", "a", "i"]),
            all(Urgency::Rising, &["p q"]),
        ]);
        let items = gathered(concerns.iter());
        let items: Vec<_> = items.iter().map(|(lead, also)| (&*lead.name, also.len())).collect();
        assert_eq!(
            items,
            [("p q", 0), ("a b c", 2), ("h", 0), ("c d e", 0), ("i", 0), ("x y z", 0)]
        );
    }
}
