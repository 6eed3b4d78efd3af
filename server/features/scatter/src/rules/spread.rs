//! A decision's spread: how many source files hold a typical one of its names.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tornado_base::{FileKind, Name, RelPath};
use tornado_workspace::Mention;

use super::Occurrence;

/// What it means that a file holds a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Source,
    /// Generated, vendored or ignored. It stands in for a source file that has lost the name.
    Hidden,
    /// A test or prose, which may speak of any name. It stands in only with the very line.
    Aside,
    /// Ignored, and maybe a tool's stale copy of the source. It stands in only with the very line,
    /// and only if it is no copy of the name's other files too.
    Output,
    /// A source file that has only changed its spelling of the name, as to `cliMaxIdle`.
    Respelt,
}

impl Role {
    /// None for a file that holds no code.
    pub fn of(kind: FileKind) -> Option<Self> {
        match kind {
            FileKind::Source => Some(Self::Source),
            FileKind::Test | FileKind::Prose => Some(Self::Aside),
            FileKind::Image | FileKind::Lock | FileKind::State => None,
            _ => Some(Self::Hidden),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Holding {
    pub path: RelPath,
    pub role: Role,
    pub mention: Mention,
}

/// The files that hold each of the decisions' names, at one moment.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Holders(FxHashMap<Name, Vec<Holding>>);

impl Extend<Holding> for Holders {
    fn extend<Holdings: IntoIterator<Item = Holding>>(&mut self, holdings: Holdings) {
        for holding in holdings {
            self.0.entry(holding.mention.name).or_default().push(holding);
        }
    }
}

impl Holders {
    pub fn all(&self) -> impl Iterator<Item = &Holding> {
        self.0.values().flatten()
    }

    fn of(&self, name: Name) -> impl Iterator<Item = &Holding> {
        self.0.get(&name).into_iter().flatten()
    }

    pub fn sources(&self, name: Name) -> impl Iterator<Item = &Holding> {
        self.of(name).filter(|holding| holding.role == Role::Source)
    }

    pub fn in_source(&self, name: Name, file: &RelPath) -> Option<&Holding> {
        self.sources(name).find(|holding| holding.path == *file)
    }

    /// The name that stands for a change: of those still in the source, the one in fewest files.
    pub fn chief_name(&self, occurrence: &Occurrence) -> Option<Name> {
        let counted = occurrence.names.iter().map(|&name| (self.sources(name).count(), name));
        let is_scattered = |(files, _): &(usize, Name)| *files >= occurrence.files.len();
        let scattered = counted.clone().filter(is_scattered).min();
        scattered.or(counted.filter(|(files, _)| *files > 0).max()).map(|(_, name)| name)
    }

    /// Whether a file that is no source has taken over what the `lost` files said of its name.
    fn stands_in(&self, holding: &Holding, lost: &[&Holding], now: &Self) -> bool {
        let name = holding.mention.name;
        let earlier = self.of(name).find(|it| it.path == holding.path && it.role == holding.role);
        let had = |code| earlier.is_some_and(|then| then.mention.lines().any(|line| line == code));
        let is_lost = |code: &String| lost.iter().any(|then| then.mention.code == *code);
        let has_line = holding.mention.lines().any(|code| is_lost(code) && !had(code));
        match holding.role {
            Role::Source | Role::Respelt => false,
            Role::Hidden => has_line || lines([holding]) > lines(earlier),
            Role::Aside => has_line,
            Role::Output => {
                let top = holding.path.folders().next();
                let beside =
                    |it: &&Holding| it.role == Role::Output && it.path.folders().next() == top;
                let copied = lines(now.of(name).filter(beside));
                has_line
                    && copied <= lines(lost.iter().copied())
                    && copied < lines(self.sources(name))
            }
        }
    }

    /// The source files that held `name` here, and do not `now`.
    pub fn lost<'h>(&'h self, name: Name, now: &'h Self) -> impl Iterator<Item = &'h Holding> {
        self.sources(name).filter(move |then| now.in_source(name, &then.path).is_none())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spread {
    pub before: usize,
    /// None if every name has gone.
    pub now: Option<usize>,
    /// How many names it is taken over.
    pub names: usize,
    /// Those that no file holds any more. They may only have been renamed.
    pub gone: usize,
    /// Those that are in no fewer files than they were, or than was typical.
    pub unmoved: usize,
    /// The files that are no source, and count because the names have moved there.
    pub hiding: BTreeSet<RelPath>,
}

impl Spread {
    pub fn of(names: &[Name], before: &Holders, now: &Holders) -> Self {
        let typical = median(names.iter().map(|name| before.sources(*name).count()).collect());
        let mut spread =
            Self { before: typical.unwrap_or(0), names: names.len(), ..Self::default() };
        let mut gains = Vec::new();
        for &name in names {
            let lost: Vec<_> = before.lost(name, now).collect();
            let hiding: Vec<_> =
                now.of(name).filter(|it| before.stands_in(it, &lost, now)).collect();
            let then = before.sources(name).count();
            let mut count = now.sources(name).count();
            if count > 0 {
                count += now.of(name).filter(|holding| holding.role == Role::Respelt).count();
            }
            // One hidden file can take the lines of many, so it restores them all.
            if !hiding.is_empty() && count < then {
                count = then;
                spread.hiding.extend(hiding.iter().map(|holding| holding.path.clone()));
            }
            if count == 0 {
                spread.gone += 1;
            } else {
                spread.unmoved += usize::from(count >= then.max(spread.before));
                gains.push(count as isize - then as isize);
            }
        }
        // Names differ in how many files use them, so a median of the new counts could stand
        // still while nearly every name loses a file.
        let now = median(gains).map(|gain| spread.before.saturating_add_signed(gain).max(1));
        Self { now, ..spread }
    }

    /// Whether most names are still there, and three quarters of those are in fewer files.
    pub fn has_fallen(&self) -> bool {
        2 * self.gone <= self.names && 4 * self.unmoved <= self.names - self.gone
    }
}

fn lines<'h>(holdings: impl IntoIterator<Item = &'h Holding>) -> usize {
    holdings.into_iter().map(|holding| holding.mention.lines().count()).sum()
}

impl Holding {
    /// Whether a line that is new to its file still has the name within a longer one, or is its
    /// line with another name in that place.
    pub fn is_respelt_as(&self, line: &str) -> bool {
        let plain = |text: &str| text.to_lowercase().replace(['_', '-'], "");
        let Mention { code, spelling, .. } = &self.mention;
        let in_its_place = code.split_once(spelling.as_str()).and_then(|(before, after)| {
            let is_telling = Name::of(before).or(Name::of(after)).is_some();
            line.strip_prefix(before)?.strip_suffix(after).filter(|_| is_telling)
        });
        let is_name = |text: &str| text.chars().all(|it| it.is_alphanumeric() || it == '_');
        plain(line).contains(&plain(spelling)) || in_its_place.is_some_and(is_name)
    }
}

fn median<N: Copy + Ord>(mut counts: Vec<N>) -> Option<N> {
    counts.sort_unstable();
    counts.get(counts.len() / 2).copied()
}
