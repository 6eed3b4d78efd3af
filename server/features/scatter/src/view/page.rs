//! The pages of `scatter` and `backtest`, and the answer to an acceptance.

use serde::Serialize;
use tornado_base::{RelPath, text};
use tornado_workspace::page::{code, commit, dim, place, prose};
use tornado_workspace::{Line, Page, Present, Presentation, line};

use super::words;
use crate::part::Replay;
use crate::rules::Accepted;
use crate::{Decision, Instance, Scatter, Standing};

/// So many decisions are told in full; the others get a row each.
const IN_FULL: usize = 5;
const CHANGES_LISTED: usize = 3;
const CHANGES_LISTED_FOR_A_PATH: usize = 12;

#[derive(Serialize)]
pub struct Listed {
    pub path: RelPath,
    pub at: Option<String>,
    #[serde(flatten)]
    pub scatter: Scatter,
}

/// The evidence, which is also the checklist for the next such change.
pub fn describe(decision: &Decision, page: &mut Page) {
    page.paragraph(prose(format!("{}. {}.", decision.headline(), decision.record())));
    page.list(decision.files.iter().map(|file| match decision.place_in(file) {
        Some(at) => line![place(file, at.line), " ", code(text::shorten(&at.code, 70))],
        None => line![file, dim(" holds none of these names now")],
    }));
    page.paragraph(decision.state());
}

fn change_row(change: &Instance) -> Vec<Line> {
    vec![
        commit(&change.id),
        change.time.strftime("%-d %b %Y").to_string().into(),
        text::list(&change.names, 2).into(),
        dim(text::shorten(&change.subject, 60)),
    ]
}

impl Present for Listed {
    fn present(&self) -> Presentation {
        let Self { path, at, scatter } = self;
        let mut page = Page::new("Scattered decisions");
        let listed = if path.is_root() { CHANGES_LISTED } else { CHANGES_LISTED_FOR_A_PATH };
        let mut decisions: Vec<_> = scatter.decisions.iter().collect();
        decisions.sort_by_key(|decision| {
            (decision.key != *path, matches!(decision.standing, Standing::Accepted { .. }))
        });
        for (number, decision) in (1..).zip(decisions.iter().take(IN_FULL)) {
            page.heading(format!("{number}. Names like {}, in {}", decision.example, decision.key));
            describe(decision, &mut page);
            let changes = decision.changes.iter().rev().take(listed);
            page.table(&["Change", "Landed", "Added", "Subject"], changes.map(change_row));
            if at.is_none() {
                page.actions.extend(decision.actions().into_iter().skip(1));
            }
        }
        if decisions.len() > IN_FULL {
            page.heading("The others");
            let row = |decision: &&Decision| {
                let is_accepted = matches!(decision.standing, Standing::Accepted { .. });
                vec![
                    line![code(&decision.example), if is_accepted { " (accepted)" } else { "" }],
                    decision.files.len().to_string().into(),
                    decision.changes.len().to_string().into(),
                    (&decision.key).into(),
                ]
            };
            let head = ["Names like", "Files", "Times", "Main file"];
            page.table(&head, decisions[IN_FULL..].iter().map(row));
        }
        if decisions.is_empty() {
            let within = if path.is_root() { String::new() } else { format!(" at {path}") };
            page.paragraph(format!(
                "No scattered decision was found{within} in {}. One shows when new names have gone \
                 into the same files four times.",
                text::count(scatter.changes_read, "change")
            ));
        }
        if let Some(gap) = words::gap(scatter) {
            page.paragraph(format!("Some may be missing: {gap}."));
        }
        let open = decisions.iter().find(|decision| decision.standing == Standing::Open);
        if let Some(first) = open.filter(|_| at.is_none()) {
            page.heading("What to do").paragraph(
                "Declare each such name in one file, so that the others need not know it. If it \
                 has to be this way, accept it.",
            );
            let answers = first.actions().split_off(1);
            let mut others = std::mem::take(&mut page.actions);
            others.retain(|action| !answers.contains(action));
            for action in answers {
                page.offer(action);
            }
            page.actions.append(&mut others);
        }
        Presentation::Page(page)
    }
}

#[derive(Serialize)]
pub struct Recorded {
    pub accepted: Accepted,
}

impl Present for Recorded {
    fn present(&self) -> Presentation {
        Presentation::Message(format!(
            "Accepted: names like {} go into {}. It stays in hovers as a checklist. Commit .tornado/ to share that.",
            self.accepted.example,
            text::list(words::short_names(&self.accepted.files), 5)
        ))
    }
}

impl Present for Replay {
    fn present(&self) -> Presentation {
        let mut page = Page::default();
        let back = text::count(self.scatter.changes_back, "change");
        page.heading(format!("The costliest scattered decisions of {back} ago"));
        let rows = self.scatter.decisions.iter().map(|outcome| {
            vec![
                code(&outcome.example),
                text::list(words::short_names(&outcome.files), 3).into(),
                outcome.times_before.to_string().into(),
                outcome.times_since.to_string().into(),
            ]
        });
        page.table(&["Names like", "Files", "Times before", "Times since"], rows);
        page.paragraph(match self.scatter.recurred {
            Some(share) => format!("{:.0}% of them have happened again.", 100.0 * share),
            None => "There were none.".into(),
        });
        Presentation::Page(page)
    }
}
