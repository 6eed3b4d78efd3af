//! Grading by contents: how much code is a cluster, do its files use each other, and how far does
//! the rest reach in?

use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use tornado_base::{Name, RelPath};

use crate::rules::name::same_name;
use crate::rules::{Cluster, FolderScan, Language, Names, Pattern, Reason};

/// A folder with more files of one language than this is graded by names alone.
const MOST_READ: usize = 2000;
/// The lines of code, beside its largest file, that make a cluster strong. Each doubt doubles them.
const LINES_NEEDED: usize = 330;
/// This many outweigh every doubt.
const LINES_ENOUGH: usize = 2000;
/// In a folder with fewer files than this, a subfolder gains less.
const LARGE_FOLDER: usize = 40;

/// How a cluster's files, with its head, are tied to each other and to their folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Ties {
    pub files: usize,
    /// The most of them that their uses of each other's names join into one piece.
    pub joined: usize,
    /// Those that the rest of the folder uses.
    pub reached: usize,
    /// The folder's other files that use one of them.
    pub users: usize,
    /// Those that could not be read, or are too large.
    pub unread: usize,
    /// Their lines of code, without imports and comments.
    pub lines: usize,
    /// Those of the largest of them.
    pub largest: usize,
}

impl FolderScan {
    /// The files to read for [`Self::graded`]. Most folders have none.
    pub fn to_read(&self) -> impl Iterator<Item = &RelPath> {
        self.peers.iter().flat_map(|(_, files)| files)
    }

    /// With the clusters that contents can settle graded by them. None is a file that was not read.
    #[must_use]
    pub fn graded<'n>(&self, names: impl Fn(&RelPath) -> Option<&'n Names>) -> Self {
        let mut graded = self.clone();
        for (language, files) in &self.peers {
            let graph = Graph::new(files, &names);
            let clusters = graded.clusters.iter_mut().filter(|it| it.language == *language);
            for cluster in clusters.filter(|cluster| cluster.is_contender()) {
                let (ties, has_substance) = graph.ties(cluster);
                cluster.reasons = cluster.reasons_given(ties, has_substance);
                cluster.ties = Some(ties);
            }
        }
        graded
    }

    /// Without those clusters, for as long as their contents have not been read.
    #[must_use]
    pub fn without_contenders(&self) -> Self {
        let mut settled = self.clone();
        settled.clusters.retain(|cluster| !cluster.is_contender());
        settled
    }
}

impl Cluster {
    /// Whether it could be strong, for all that its names say.
    pub(crate) fn is_contender(&self) -> bool {
        use Reason::*;
        let has = |reason| self.reasons.contains(&reason);
        self.pattern == Pattern::FlatPrefixCluster
            && self.folder_files <= MOST_READ
            && self
                .reasons
                .iter()
                .all(|it| matches!(it, Distinct | FewFiles | SmallFolder | VerbWithHead))
            && !(has(FewFiles) && (has(SmallFolder) || self.names_symbols() || self.names_types()))
    }

    /// Three or four files that are each named after an export are most often one and its helpers.
    fn names_symbols(&self) -> bool {
        self.members.iter().all(|file| !file.name().iter().any(|byte| b"_-".contains(byte)))
    }

    fn names_types(&self) -> bool {
        self.members.iter().all(|file| self.language.names_type(&file.name().to_str_lossy()))
    }

    /// Whether one of them is called just what they share.
    fn has_central_file(&self) -> bool {
        self.family().any(|file| {
            let name = file.name().to_str_lossy();
            same_name(name.split('.').next().unwrap_or_default(), &self.prefix)
        })
    }

    /// Five or more that all work together are a module however small, if the rest of the folder
    /// uses none of them, or just one if it is crowded. But that is too little for a package.
    fn is_self_contained(&self, ties: Ties) -> bool {
        use Language::*;
        let has = |reason| self.reasons.contains(&reason);
        !matches!(self.language, Go | Java | Kotlin | Scala)
            && !has(Reason::FewFiles)
            && ties.joined == ties.files
            && ties.reached <= usize::from(!has(Reason::SmallFolder))
    }

    fn doubts(&self, ties: Ties) -> Vec<Reason> {
        let others = self.folder_files.saturating_sub(ties.files);
        let doubts = [
            (ties.joined * 4 < ties.files * 3).then_some(Reason::Apart),
            (ties.users * 3 > others).then_some(Reason::Core),
            self.has_central_file().then_some(Reason::Helpers),
        ];
        doubts.into_iter().flatten().collect()
    }

    fn lines_needed(&self, doubts: &[Reason]) -> usize {
        use Language::*;
        // Types share a first word more readily than modules and components do.
        let are_types = !matches!(self.language, Javascript | Svelte | Typescript | Vue)
            && self.members[0].name().first().is_some_and(u8::is_ascii_uppercase);
        let further_doubts = [
            // A Go folder is a package.
            self.language == Go || are_types,
            self.folder_files < LARGE_FOLDER,
            self.reasons.contains(&Reason::SmallFolder),
        ];
        let doublings = doubts.len() + further_doubts.into_iter().filter(|holds| *holds).count();
        LINES_ENOUGH.min(LINES_NEEDED << doublings)
    }

    fn reasons_given(&self, ties: Ties, has_substance: bool) -> Vec<Reason> {
        if self.is_self_contained(ties) {
            return vec![Reason::Joined(ties)];
        }
        let mut doubts = self.doubts(ties);
        if ties.lines - ties.largest >= self.lines_needed(&doubts) {
            let joined = (!doubts.contains(&Reason::Apart)).then_some(Reason::Joined(ties));
            return [Reason::Large(ties.lines)].into_iter().chain(joined).collect();
        }
        if !has_substance || ties.unread > 0 {
            return self.reasons.clone();
        }
        if doubts.is_empty() {
            doubts.push(Reason::Slight);
        }
        doubts.extend(self.reasons.iter().filter(|reason| **reason != Reason::Distinct).cloned());
        doubts
    }
}

/// Which files of one folder and language use which.
struct Graph<'f, 'n> {
    /// Sorted.
    files: &'f [RelPath],
    names: Vec<Option<&'n Names>>,
    /// For each file, those that use a name of its.
    users: Vec<Vec<usize>>,
}

impl<'f, 'n> Graph<'f, 'n> {
    fn new(files: &'f [RelPath], names: &impl Fn(&RelPath) -> Option<&'n Names>) -> Self {
        let names: Vec<_> = files.iter().map(names).collect();
        let read = || names.iter().enumerate().filter_map(|(at, names)| Some((at, (*names)?)));
        // A name that two files declare is neither's, unless one is called by it.
        let mut owners: FxHashMap<Name, Option<usize>> = FxHashMap::default();
        for (at, file) in read() {
            for &name in &file.declared {
                owners.entry(name).and_modify(|owner| *owner = None).or_insert(Some(at));
            }
        }
        owners.extend(read().filter_map(|(at, file)| Some((file.own?, Some(at)))));
        let mut users = vec![Vec::new(); files.len()];
        for (at, file) in read() {
            for owner in file.used.iter().filter_map(|name| *owners.get(name)?) {
                if owner != at && users[owner].last() != Some(&at) {
                    users[owner].push(at);
                }
            }
        }
        Self { files, names, users }
    }

    fn family(&self, cluster: &Cluster) -> impl Iterator<Item = usize> {
        cluster.family().filter_map(|file| self.files.binary_search(file).ok())
    }

    /// Also whether any of its files holds enough to judge by.
    fn ties(&self, cluster: &Cluster) -> (Ties, bool) {
        // Each file of the family, and the piece that it is in so far.
        let mut pieces: FxHashMap<usize, usize> = self.family(cluster).map(|at| (at, at)).collect();
        let family: Vec<usize> = pieces.keys().copied().collect();
        let (mut users, mut reached) = (FxHashSet::default(), FxHashSet::default());
        for &file in &family {
            for &user in &self.users[file] {
                let kept = pieces[&file];
                match pieces.get(&user).copied() {
                    Some(merged) if merged != kept => {
                        pieces.values_mut().filter(|it| **it == merged).for_each(|it| *it = kept);
                    }
                    Some(_) => {}
                    None => {
                        users.insert(user);
                        reached.insert(file);
                    }
                }
            }
        }
        let mut pieces: Vec<usize> = pieces.into_values().collect();
        pieces.sort_unstable();
        let read = || family.iter().filter_map(|&file| self.names[file]);
        let ties = Ties {
            files: family.len(),
            joined: pieces.chunk_by(PartialEq::eq).map(<[_]>::len).max().unwrap_or(0),
            reached: reached.len(),
            users: users.len(),
            unread: family.len() - read().count(),
            lines: read().map(|file| file.lines).sum(),
            largest: read().map(|file| file.lines).max().unwrap_or(0),
        };
        (ties, read().any(|file| file.has_substance))
    }
}
