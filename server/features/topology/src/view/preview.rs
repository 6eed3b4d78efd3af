//! The folder that a cluster would become, and what the move would cost.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tornado_base::text::{count, list};
use tornado_base::{Action, RelPath};
use tornado_workspace::page::{code, dim, place, toned};
use tornado_workspace::{Line, Page, Present, Presentation, Tone, action, line};

use super::findings;
use crate::commands::moving::Leftovers;
use crate::part::moves::Searched;
use crate::rules::Detection;
use crate::rules::moves::{Reference, Rename, Role};

#[derive(Serialize)]
pub struct Preview {
    pub(crate) folder: RelPath,
    moves: Vec<Move>,
    /// For a POSIX shell. There are none if a file cannot move.
    commands: Vec<String>,
    #[serde(flatten)]
    pub(crate) searched: Searched,
    /// What else the move changes in this language.
    pub(crate) consequences: Vec<String>,
    #[serde(skip)]
    pub(crate) plan: Vec<Rename>,
    #[serde(skip)]
    messages: Vec<String>,
    #[serde(skip)]
    actions: Vec<Action>,
    #[serde(skip)]
    way: Way,
}

#[derive(Serialize)]
struct Move {
    #[serde(flatten)]
    rename: Rename,
    /// Whether another file has that name, or would get it.
    taken: bool,
    /// Why it cannot move.
    #[serde(skip_serializing_if = "Option::is_none")]
    obstacle: Option<String>,
}

/// How the reader would make the move.
#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Editor,
    Shell,
}

pub enum Obstacle {
    /// By this file or folder, which has the name or would get it.
    Taken(RelPath),
    Ignored,
    Link,
}

impl Obstacle {
    pub fn explain(&self, from: &RelPath, to: &RelPath) -> String {
        let reason = match self {
            Self::Taken(holder) if holder == to => "which exists".into(),
            Self::Taken(holder) => format!("which would clash with {holder}"),
            Self::Ignored => "which git ignores".into(),
            Self::Link => "and a symbolic link is in the way".into(),
        };
        format!("{from} would become {to}, {reason}")
    }
}

/// What a command works out for a [`Preview`].
pub struct Proposal {
    pub plan: Vec<Rename>,
    /// By the file that cannot move.
    pub obstacles: BTreeMap<RelPath, Obstacle>,
    pub commands: Vec<String>,
    pub searched: Searched,
    pub consequences: Vec<String>,
}

impl Preview {
    /// Of one or more detections that share a folder and a prefix.
    pub fn of(found: &[Detection], proposal: Proposal, way: Way) -> Self {
        let Proposal { plan, obstacles, commands, searched, consequences } = proposal;
        let first = &found[0].cluster;
        let moves = plan.iter().map(|rename| {
            let obstacle = obstacles.get(&rename.from);
            Move {
                rename: rename.clone(),
                taken: matches!(obstacle, Some(Obstacle::Taken(_))),
                obstacle: obstacle.map(|it| it.explain(&rename.from, &rename.to)),
            }
        });
        let mut actions = Vec::new();
        if way == Way::Editor && obstacles.is_empty() {
            actions.extend(findings::move_into_folder(first));
        }
        actions.extend(findings::silencers(first));
        Self {
            folder: first.new_folder(),
            moves: moves.collect(),
            messages: found.iter().map(|found| found.message()).collect(),
            commands,
            searched,
            consequences,
            plan,
            actions,
            way,
        }
    }

    fn moving(&self) -> impl Iterator<Item = &Rename> {
        self.plan.iter().filter(|rename| rename.from != rename.to)
    }

    /// `6 source files and 4 tests`.
    fn tally(&self) -> String {
        let mut roles: BTreeMap<Role, usize> = BTreeMap::new();
        self.moving().for_each(|rename| *roles.entry(rename.role).or_default() += 1);
        list(roles.into_iter().map(|(role, number)| count(number, noun(role))), usize::MAX)
    }

    pub(crate) fn question(&self, most: usize) -> String {
        let renames = self.moving().map(|Rename { from, to, .. }| format!("{from} → {to}"));
        format!(
            "Move {} into {}/? {}. Your language server will be told, to mend the imports. {}",
            self.tally(),
            self.folder,
            list(renames, most),
            self.cost(),
        )
    }

    fn cost(&self) -> String {
        match &self.searched.references[..] {
            [] => "No line was found that the move breaks.".into(),
            references => format!("The move affects {}.", extent(references)),
        }
    }

    fn add_moves(&self, page: &mut Page) {
        let row = |Rename { from, to, role }: &Rename| {
            let role = if *role == Role::Member { "" } else { noun(*role) };
            vec![
                from.into(),
                if from == to { dim("stays") } else { code(to.to_string()) },
                dim(role),
            ]
        };
        if self.way == Way::Editor || self.commands.is_empty() {
            page.table(&["Today", "It would be", ""], self.plan.iter().map(row));
        } else {
            page.paragraph("Run these commands in the project's root:").drawing(&self.commands);
        }
        let obstacles: Vec<_> = self.moves.iter().filter_map(|it| it.obstacle.as_ref()).collect();
        if !obstacles.is_empty() {
            page.paragraph(toned(Tone::Warning, "The move cannot be made as things are:"));
            page.list(obstacles);
        }
    }
}

impl Present for Preview {
    fn present(&self) -> Presentation {
        let mut page = Page::new(format!("Preview of {}/", self.folder));
        for message in &self.messages {
            page.paragraph(message);
        }
        if self.moving().next().is_some() {
            page.heading(format!("Move {}", self.tally()));
        }
        self.add_moves(&mut page);
        page.heading("What it costs").paragraph(self.cost()).list(&self.consequences);
        add_references(&mut page, &self.searched);
        page.paragraph(dim(format!("Nothing was moved. {TEXT_ONLY}")));
        page.actions = self.actions.clone();
        Presentation::Page(page)
    }

    fn next_steps(&self) -> Vec<Action> {
        if self.way == Way::Editor || self.commands.is_empty() {
            return Vec::new();
        }
        let (from, to): (Vec<_>, Vec<_>) = self.moving().map(|it| (&it.from, &it.to)).unzip();
        vec![action!(
            "After the move, list the lines left to mend",
            Leftovers { from: from, to: to }
        )]
    }
}

pub(super) const TEXT_ONLY: &str = "tornado searches the text for these files' names, so it misses a \
    pattern or a path that is put together as the program runs.";

fn noun(role: Role) -> &'static str {
    match role {
        Role::Member => "source file",
        Role::Test => "test",
        Role::Snap => "snapshot",
        Role::Mock => "mock",
        Role::Story => "story file",
        Role::Style => "style sheet",
        Role::Template => "template",
        Role::Header => "header",
        Role::Generated => "generated file",
    }
}

/// `5 lines in 2 files`.
pub(super) fn extent(references: &[Reference]) -> String {
    let files: BTreeSet<_> = references.iter().map(|reference| &reference.path).collect();
    format!("{} in {}", count(references.len(), "line"), count(files.len(), "file"))
}

pub(super) fn add_references(page: &mut Page, searched: &Searched) {
    if !searched.unsearched.is_empty() {
        let files = list(&searched.unsearched, 5);
        page.paragraph(toned(
            Tone::Unknown,
            format!("There may be more: {files} could not be read."),
        ));
    }
    let item = |it: &Reference| -> Line { line![place(&it.path, it.line), " ", code(&it.text)] };
    page.list(searched.references.iter().map(item));
}
