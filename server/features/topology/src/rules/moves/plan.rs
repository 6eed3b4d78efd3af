//! Which files move, where to, and in what order.

use std::collections::{BTreeMap, BTreeSet};

use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use tornado_base::{RelPath, text};

use super::companions::{Kinship, Reading, kinship, readings, with_subfolder};
use super::{Reference, Role, segments, split_extension, split_name};
use crate::rules::name::{same_name, split_prefix, words};
use crate::rules::{Cluster, Language, Pattern};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Rename {
    pub from: RelPath,
    /// The same as `from` for a file that stays, such as `tax.rs` beside `tax/`.
    pub to: RelPath,
    pub role: Role,
}

/// The members of the clusters and their companions among `files`, in order of path.
pub fn plan<'c>(clusters: impl Iterator<Item = &'c Cluster>, files: &[RelPath]) -> Vec<Rename> {
    let (mut members, mut companions) = (Vec::new(), Vec::new());
    for cluster in clusters {
        let pairs = cluster.preview();
        companions.extend(Family::new(cluster, &pairs, files).companions());
        members.extend(pairs.into_iter().map(|(from, to)| Rename { from, to, role: Role::Member }));
    }
    // The sort is stable, so a member is never taken for another's companion.
    members.append(&mut companions);
    members.sort_by(|one, other| one.from.cmp(&other.from));
    members.dedup_by(|later, first| later.from == first.from);
    members
}

struct Family<'f> {
    cluster: &'f Cluster,
    files: &'f [RelPath],
    /// For each member's stem, its new one. None if it stays.
    stems: FxHashMap<String, Option<String>>,
}

fn stem_of(file: &RelPath) -> String {
    split_extension(&file.name().to_str_lossy()).0.into()
}

/// One for all the languages that share their tests and headers.
fn family(language: Language) -> Language {
    match language {
        Language::Cpp => Language::C,
        Language::Kotlin | Language::Scala => Language::Java,
        Language::Javascript | Language::Svelte | Language::Vue => Language::Typescript,
        other => other,
    }
}

impl<'f> Family<'f> {
    fn new(cluster: &'f Cluster, pairs: &[(RelPath, RelPath)], files: &'f [RelPath]) -> Self {
        let stems = pairs.iter().map(|(from, to)| {
            // The test of tax.py is still test_tax.py once that is tax/__init__.py.
            let new = if stem_of(to) == "__init__" { stem_of(from) } else { stem_of(to) };
            (stem_of(from), (from != to).then_some(new))
        });
        Self { cluster, files, stems: stems.collect() }
    }

    fn companions(&self) -> Vec<Rename> {
        let mut found = Vec::new();
        for neighbours in self.files.chunk_by(|one, next| one.folders().eq(next.folders())) {
            let folder = neighbours[0].folder();
            let sources = self.cluster.folder.to_text();
            let Some(kinship) = kinship(&sources, &folder.to_text(), self.cluster.language) else {
                continue;
            };
            let Some(destination) = self.destination(&folder, kinship) else { continue };
            for file in neighbours {
                if let Some((name, role)) = self.new_name(file, kinship) {
                    found.push(Rename { from: file.clone(), to: destination.join(name), role });
                }
            }
        }
        found
    }

    fn new_name(&self, file: &RelPath, kinship: Kinship) -> Option<(String, Role)> {
        let path = file.to_text();
        let (folder, name) = split_name(&path);
        let mut readings = readings(folder, name);
        readings.retain(|reading| self.suits(reading, name));
        let owned = readings.iter().find_map(|it| Some((it, self.stems.get(it.subject)?.clone())));
        let (reading, subject) = match owned {
            Some((reading, new)) => (reading, new?),
            None if kinship == Kinship::Mirror => return None,
            None => readings.iter().find_map(|it| Some((it, self.adopted(it)?)))?,
        };
        Some((format!("{}{subject}{}", reading.before, reading.after), reading.role))
    }

    /// Whether it could serve a member's language: `tax_rate_test.go` does not test `tax_rate.py`.
    fn suits(&self, reading: &Reading, name: &str) -> bool {
        let ours = family(self.cluster.language);
        // The snapshot of tax.test.ts is tax.test.ts.snap.
        let name = name.strip_suffix(".snap").unwrap_or(name);
        let theirs = match split_extension(name).1 {
            "h" | "hh" | "hpp" | "hxx" | "inl" => Some(Language::C),
            "pyi" => Some(Language::Python),
            "rbs" => Some(Language::Ruby),
            "xaml" => Some(Language::Csharp),
            _ => Language::of_name(name.as_bytes()),
        };
        match theirs.map(family) {
            Some(theirs) => theirs == ours,
            None if reading.role == Role::Style => ours == Language::Typescript,
            // Elsewhere a page is found by a name that the move would change.
            None if reading.role == Role::Template => {
                matches!(ours, Language::Typescript | Language::Java)
            }
            None => true,
        }
    }

    /// The new stem of a test or header that has the prefix and no member of its own.
    fn adopted(&self, reading: &Reading) -> Option<String> {
        let Cluster { prefix, folder, language, pattern, .. } = self.cluster;
        let (start, rest) = split_prefix(reading.subject, prefix);
        let has_prefix = same_name(start, prefix) && !rest.starts_with(char::is_lowercase);
        let is_its_source = |file: &RelPath| {
            Language::of_name(file.name()).map(family) == Some(family(*language))
                && file.folders().next() == Some(folder.as_bytes())
                && stem_of(file) == reading.subject
        };
        if *pattern != Pattern::FlatPrefixCluster
            || !matches!(reading.role, Role::Test | Role::Snap | Role::Header)
            || !has_prefix
            || self.files.iter().any(is_its_source)
        {
            return None;
        }
        let short = self.cluster.short_name(&format!("{}.any", reading.subject));
        Some(split_extension(&short).0.into())
    }

    /// Where the companions in `folder` go. None if they stay.
    fn destination(&self, folder: &RelPath, kinship: Kinship) -> Option<RelPath> {
        let (sources, new_folder) = (&self.cluster.folder, self.cluster.new_folder());
        if kinship == Kinship::Same {
            return Some(new_folder);
        }
        if new_folder == *sources {
            return Some(folder.clone());
        }
        if new_folder.folder() != *sources || new_folder.is_root() {
            return None;
        }
        let habit = self.habit(folder);
        if kinship == Kinship::Inside && habit == Habit::Unknown {
            let below = &folder.as_bytes()[sources.as_bytes().len()..];
            return Some(new_folder.join(below.trim_start_with(|letter| letter == '/')));
        }
        let mirrored = with_subfolder(&folder.to_text(), &new_folder.name().to_str_lossy());
        (habit != Habit::Flat).then(|| RelPath::new(mirrored))
    }

    /// What a folder of companions does about the sources' other subfolders.
    fn habit(&self, folder: &RelPath) -> Habit {
        let sources = &self.cluster.folder;
        let depth = segments(&sources.to_text()).count();
        let (mut direct, mut deeper, mut subfolders) =
            (FxHashSet::default(), FxHashSet::default(), BTreeSet::new());
        for file in self.files.iter().filter(|it| sources.contains(it) && !folder.contains(it)) {
            let path = file.to_text();
            if let Some(subfolder) = segments(split_name(&path).0).nth(depth) {
                subfolders.insert(subfolder.to_owned());
                deeper.insert(stem_of(file));
            } else {
                direct.insert(stem_of(file));
            }
        }
        let mirror = |name: &String| RelPath::new(with_subfolder(&folder.to_text(), name));
        let holds_files = |folder: RelPath| self.files.iter().any(|file| folder.contains(file));
        if subfolders.iter().map(mirror).any(holds_files) {
            return Habit::Mirrors;
        }
        let serves_a_subfolder = |file: &RelPath| {
            let path = file.to_text();
            let (folder, name) = split_name(&path);
            let is_deeper =
                |it: &Reading| deeper.contains(it.subject) && !direct.contains(it.subject);
            readings(folder, name).iter().any(is_deeper)
        };
        let mut held =
            self.files.iter().filter(|it| it.folders().next() == Some(folder.as_bytes()));
        if held.any(serves_a_subfolder) { Habit::Flat } else { Habit::Unknown }
    }
}

#[derive(PartialEq)]
enum Habit {
    /// It has subfolders of the same names.
    Mirrors,
    /// It holds their tests itself.
    Flat,
    Unknown,
}

/// For each destination that cannot be had, what is in its way. Names that differ only in letter
/// case clash too, since they are one name in a teammate's checkout on macOS or Windows.
pub fn taken(renames: &[Rename], files: &[RelPath]) -> BTreeMap<RelPath, RelPath> {
    let folded = |path: &[u8]| text::folded(&path.to_str_lossy());
    let mut holders: FxHashMap<String, &RelPath> =
        files.iter().map(|file| (folded(file.as_bytes()), file)).collect();
    let folders: FxHashSet<&[u8]> = files.iter().flat_map(RelPath::folders).collect();
    let spelt: FxHashMap<String, &[u8]> = folders.iter().map(|it| (folded(it), *it)).collect();
    let mut taken = BTreeMap::new();
    for Rename { from, to, .. } in renames.iter().filter(|it| it.from != it.to) {
        let steps = || std::iter::once(to.as_bytes()).chain(to.folders());
        let file = steps().find_map(|step| holders.get(&folded(step)).copied().cloned());
        let mut new_steps = steps().filter(|it| *it == to.as_bytes() || !folders.contains(it));
        let folder = new_steps.find_map(|step| spelt.get(&folded(step))).map(RelPath::new);
        match file.or(folder) {
            Some(obstacle) => _ = taken.insert(to.clone(), obstacle),
            None => _ = holders.insert(folded(to.as_bytes()), from),
        }
    }
    taken
}

/// Whether a cluster's move would take a file from the one path to the other: into a folder that
/// some words of its name give, with those words or without them.
pub fn could_become(from: &RelPath, to: &RelPath) -> bool {
    let lower = |name: &str| words(name).map(str::to_lowercase).collect::<Vec<_>>();
    let (from, to) = (from.to_text(), to.to_text());
    let ((old_folder, old_name), (new_folder, new_name)) = (split_name(&from), split_name(&to));
    let (old, new) = (lower(old_name), lower(new_name));
    let mut added: Vec<_> = segments(new_folder).collect();
    for folder in segments(old_folder) {
        let Some(at) = added.iter().position(|it| *it == folder) else { return false };
        added.remove(at);
    }
    let is_prefix = |(start, end): (usize, usize)| {
        let names_it = |folder: &str| same_name(folder, &old[start..end].concat());
        let is_shortened = new == [&old[..start], &old[end..]].concat();
        match added[..] {
            [] => is_shortened && segments(new_folder).any(names_it),
            [folder] => {
                names_it(folder) && (is_shortened || new == old || new_name == "__init__.py")
            }
            _ => false,
        }
    };
    let ends = |start| (start + 1..old.len()).map(move |end| (start, end));
    (0..old.len()).flat_map(ends).any(is_prefix)
}

/// Puts each file before those that import it. A language server mends one rename at a time, and
/// this way it edits a file while that is still where the server last saw it.
pub fn imported_first(renames: &[Rename], references: &[Reference]) -> Vec<(RelPath, RelPath)> {
    let mut imports: BTreeMap<&RelPath, BTreeSet<&RelPath>> = BTreeMap::new();
    for reference in references {
        if let Some(target) = &reference.refers_to {
            imports.entry(&reference.path).or_default().insert(target);
        }
    }
    let moving = || renames.iter().filter(|it| it.from != it.to);
    let mut unseen: BTreeMap<_, _> = moving().map(|it| (&it.from, &it.to)).collect();
    let mut ordered = Vec::new();
    // Depth first. A file comes off the stack twice, the second time with its destination.
    let mut stack: Vec<_> = moving().rev().map(|it| (&it.from, None)).collect();
    while let Some((from, destination)) = stack.pop() {
        if let Some(to) = destination {
            ordered.push((from.clone(), RelPath::clone(to)));
        } else if let Some(to) = unseen.remove(from) {
            stack.push((from, Some(to)));
            stack.extend(imports.get(from).into_iter().flatten().map(|imported| (*imported, None)));
        }
    }
    ordered
}

/// The files that TypeScript's server should have open throughout. It is late to notice that a
/// closed file has moved. And opening one halfway makes it look for a file that has yet to arrive,
/// and remember that there is none.
pub fn involved(renames: &[(RelPath, RelPath)], references: &[Reference]) -> Vec<RelPath> {
    let all = renames.iter().map(|(from, _)| from).chain(references.iter().map(|it| &it.path));
    let is_script = |file: &&RelPath| {
        matches!(Language::of_name(file.name()), Some(Language::Javascript | Language::Typescript))
    };
    all.filter(is_script).cloned().collect::<BTreeSet<_>>().into_iter().collect()
}
