//! A decision's spread: how many source files hold a typical one of its names.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use tornado_base::{FileKind, Name, RelPath};
use tornado_workspace::Mention;

use super::Occurrence;

/// What it means that a file holds a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Source,
    /// Generated, vendored or ignored. It stands in for a source file that has lost the name.
    Hidden,
    /// A test or prose, which may speak of any name. It stands in only with the very line.
    Aside,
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

#[derive(Clone, Debug)]
pub struct Holding {
    pub path: RelPath,
    pub role: Role,
    pub mention: Mention,
}

/// The files that hold each of the decisions' names, at one moment.
#[derive(Clone, Debug, Default)]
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
            let stands_in = |holding: &&Holding| {
                let is_alike =
                    |then: &Holding| then.path == holding.path && then.role == holding.role;
                let has_line = || lost.iter().any(|then| then.mention.code == holding.mention.code);
                !before.of(name).any(is_alike)
                    && (holding.role == Role::Hidden || (holding.role == Role::Aside && has_line()))
            };
            let hiding: Vec<_> = now.of(name).filter(stands_in).collect();
            let then = before.sources(name).count();
            let mut count = now.sources(name).count();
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

fn median<N: Copy + Ord>(mut counts: Vec<N>) -> Option<N> {
    counts.sort_unstable();
    counts.get(counts.len() / 2).copied()
}
