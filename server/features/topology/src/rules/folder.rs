//! One folder's clusters, from its file names. Only would-be members are opened.

use std::borrow::Cow;
use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use tornado_base::{FileKind, RelPath, text};

use crate::rules::eligible::{ReadHead, is_ruby_script};
use crate::rules::grade::{Group, Place, folder_kind};
use crate::rules::listing::Source;
use crate::rules::python::Package;
use crate::rules::{
    Cluster, Exclusion, Home, Language, Level, Listing, Pattern, Reason, Scope, Skipped, python,
};

/// What one folder holds. It depends on no other folder, so it keeps until this one changes.
#[derive(Clone, Debug, Default)]
pub struct FolderScan {
    /// Those of the levels that the scope lists.
    pub(crate) clusters: Vec<Cluster>,
    /// How many others there are.
    pub(crate) unlisted: usize,
    /// Source files whose names were compared.
    pub examined: usize,
    /// Files that a closer look ruled out.
    pub(crate) rejected: Vec<(RelPath, Exclusion)>,
    pub(crate) package: Option<Package>,
    pub(crate) skipped: Skipped,
    /// All the files, sorted, of each language in which contents could make a cluster strong.
    pub(crate) peers: Vec<(Language, Vec<RelPath>)>,
}

pub fn examine(listing: &Listing, scope: &Scope, read_head: ReadHead) -> FolderScan {
    let sources = listing.sources(scope);
    let scan =
        FolderScan { skipped: Skipped::of(listing, &sources, scope), ..FolderScan::default() };
    if sources.is_empty() {
        return scan;
    }
    let folder = text::composed(listing.folder.to_text());
    let place = Place::new(&folder, &scope.project);
    let mut examiner = Examiner { listing, scope, place, read_head, scan };
    for sources in sources.chunk_by(|one, other| one.language == other.language) {
        let files: Vec<&Source> = sources.iter().filter(|file| file.exclusion.is_none()).collect();
        examiner.scan.examined += files.iter().filter(|file| !file.is_script).count();
        let language = sources[0].language;
        if language == Language::Python {
            python::examine(&mut examiner, sources, &files);
        } else {
            examiner.prefix_clusters(&files, |_| true);
        }
        if examiner.scan.clusters.iter().any(|it| it.language == language && it.is_contender()) {
            let paths = files.iter().map(|file| listing.folder.join(file.name));
            examiner.scan.peers.push((language, paths.collect()));
        }
    }
    // A Python file can be a candidate in several bands.
    examiner.scan.rejected.sort_by(|one, other| one.0.cmp(&other.0));
    examiner.scan.rejected.dedup();
    examiner.scan
}

impl FolderScan {
    /// Opens the files that are in no cluster too. That moves no cluster, but finds what is unreadable.
    pub fn open_the_rest(&mut self, listing: &Listing, scope: &Scope, read_head: ReadHead) {
        let members = self.clusters.iter().flat_map(|cluster| &cluster.members);
        let rejected = self.rejected.iter().map(|(file, _)| file);
        let opened: FxHashSet<&[u8]> = members.chain(rejected).map(RelPath::name).collect();
        let is_unopened = |file: &Source| {
            file.exclusion.is_none() && !file.is_script && !opened.contains(file.name)
        };
        let rejection = |file: Source| {
            let path = listing.folder.join(file.name);
            Some((path.clone(), file.language.rules().excludes_head(read_head(&path))?))
        };
        let more: Vec<_> =
            listing.sources(scope).into_iter().filter(is_unopened).filter_map(rejection).collect();
        self.rejected.extend(more);
    }
}

pub(crate) struct Examiner<'a> {
    pub listing: &'a Listing<'a>,
    pub scope: &'a Scope,
    pub place: Place<'a>,
    pub read_head: ReadHead<'a>,
    pub scan: FolderScan,
}

impl Examiner<'_> {
    /// Groups files of one language by the prefixes that `is_wanted` accepts.
    pub fn prefix_clusters(&mut self, files: &[&Source], is_wanted: impl Fn(&str) -> bool) {
        let folder_files = files.iter().filter(|file| !file.is_script).count();
        let mut prefixed: Vec<(Cow<str>, &Source)> = (files.iter())
            .filter_map(|file| {
                Some((file.language.rules().split.prefix(&file.stem, folder_files)?, *file))
            })
            .collect();
        prefixed.sort_by(|one, other| one.0.cmp(&other.0));
        let (heads, kind) = (OnceCell::new(), OnceCell::new());
        for group in prefixed.chunk_by(|one, other| one.0 == other.0) {
            let prefix = &*group[0].0;
            if group.len() >= self.scope.min_size && is_wanted(prefix) {
                let head = heads.get_or_init(|| heads_of(files)).get(&prefix.to_lowercase());
                let candidates: Vec<&Source> = group.iter().map(|(_, file)| *file).collect();
                let group = Group {
                    prefix,
                    stems: candidates.iter().map(|file| &*file.stem).collect(),
                    has_head: head.is_some(),
                    folder_files,
                    folder_kind: *kind
                        .get_or_init(|| folder_kind(files.iter().map(|file| &*file.stem))),
                };
                self.prefix_cluster(group, &candidates, head.copied());
            }
        }
    }

    fn prefix_cluster(&mut self, group: Group, candidates: &[&Source], head: Option<&Source>) {
        let is_mirror = candidates[0].language == Language::Python
            && python::mirrors_route(&self.place, group.prefix);
        let is_vendored =
            || FileKind::of(&self.listing.folder.join(candidates[0].name)) == FileKind::Vendored;
        let by_name = if is_mirror {
            vec![Reason::ReportedPerRoute]
        } else if self.place.is_product() && is_vendored() {
            vec![Reason::NotProduct(self.listing.folder.to_string())]
        } else {
            self.place.grade(&group)
        };
        let is_conventional = by_name[0].level() == Level::Conventional;
        let is_listed = !is_conventional || self.scope.lists_conventional;
        // A cluster that is only counted needs no more members than prove that it is one.
        let members =
            self.authored(candidates, if is_listed { usize::MAX } else { self.scope.min_size });
        if members.len() < self.scope.min_size {
            return;
        }
        if !is_listed {
            self.scan.unlisted += 1;
            return;
        }
        let known = candidates.iter().filter(|file| !file.is_script).count();
        let folder_files = group.folder_files - known + members.len();
        let stems = members.iter().map(|file| &*file.stem).collect();
        let group = Group { stems, folder_files, ..group };
        let cluster =
            self.cluster(Pattern::FlatPrefixCluster, &group.whole_prefix(), &members, folder_files);
        let reasons = if is_conventional { by_name } else { self.place.grade(&group) };
        let head = head.map(|head| self.listing.folder.join(head.name));
        let first_word = group.prefix.into();
        self.scan.clusters.push(Cluster { first_word, head, reasons, ..cluster });
    }

    /// A cluster that still lacks its reasons.
    pub fn cluster(
        &self,
        pattern: Pattern,
        prefix: &str,
        members: &[&Source],
        folder_files: usize,
    ) -> Cluster {
        let folder = self.listing.folder;
        Cluster {
            pattern,
            language: members[0].language,
            folder: folder.clone(),
            prefix: prefix.into(),
            first_word: prefix.into(),
            members: members.iter().map(|file| folder.join(file.name)).collect(),
            head: None,
            folder_files,
            home: Home::of(prefix, members[0], self.listing),
            reasons: Vec::new(),
            ties: None,
        }
    }

    /// The first `wanted` of `candidates` that no tool wrote.
    pub fn authored<'s>(
        &mut self,
        candidates: &[&'s Source<'s>],
        wanted: usize,
    ) -> Vec<&'s Source<'s>> {
        let rules = candidates[0].language.rules();
        let only_scripts = candidates.iter().all(|file| file.is_script);
        let mut members = Vec::new();
        for (at, file) in candidates.iter().enumerate() {
            let path = self.listing.folder.join(file.name);
            let exclusion = if is_generated_name(file.name) {
                Some(Exclusion::GeneratedFile)
            } else {
                match (self.read_head)(&path) {
                    head if file.is_script && !head.as_deref().is_ok_and(is_ruby_script) => {
                        // Data files often have no extension: one is enough to tell.
                        if only_scripts && at == 0 { break } else { continue }
                    }
                    head => rules.excludes_head(head),
                }
            };
            match exclusion {
                Some(exclusion) => self.scan.rejected.push((path, exclusion)),
                None => members.push(*file),
            }
            if members.len() == wanted {
                break;
            }
        }
        members
    }
}

/// The files that could head a cluster, by their stem in lower case.
fn heads_of<'s>(files: &[&'s Source<'s>]) -> FxHashMap<String, &'s Source<'s>> {
    let heads = files.iter().filter(|file| !file.is_script && !file.stem.contains(['_', '-']));
    heads.map(|file| (file.stem.to_lowercase(), *file)).collect()
}

fn is_generated_name(name: &[u8]) -> bool {
    FileKind::of(&RelPath::new(name)) == FileKind::Generated
}
