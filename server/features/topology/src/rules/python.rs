//! Python's bands: prefixes, tests without a folder, route mirrors and sparse packages.

use bstr::ByteSlice;

use crate::rules::folder::Examiner;
use crate::rules::grade::Place;
use crate::rules::listing::Source;
use crate::rules::name::same_word;
use crate::rules::words::{PYTHON_FRAMEWORK_FOLDERS, PYTHON_FRAMEWORK_PREFIXES};
use crate::rules::{Cluster, Exclusion, Pattern, Reason};

/// An `__init__.py` of this size that imports something is a module in its own right.
const SUBSTANTIAL_INIT: usize = 500;

/// A folder with an `__init__.py`. Whether it is sparse also depends on its subfolders.
#[derive(Clone, Debug)]
pub(crate) struct Package {
    modules: usize,
    /// What to report if it proves sparse; None if it cannot be.
    finding: Option<Cluster>,
}

impl Package {
    pub fn sparse(&self, child_packages: usize, min_size: usize) -> Option<&Cluster> {
        let is_namespace = self.modules == 0 && child_packages > 0;
        self.finding.as_ref().filter(|_| self.modules + child_packages < min_size && !is_namespace)
    }
}

/// `sources` are all of the folder's Python files, and `files` those that count.
pub(crate) fn examine(examiner: &mut Examiner, sources: &[Source], files: &[&Source]) {
    let names = examiner.place.names();
    let is_dictated = names.last().is_some_and(|name| PYTHON_FRAMEWORK_FOLDERS.contains(name))
        || names.contains(&"tests")
        || (names.contains(&"management") && names.contains(&"commands"));
    if !is_dictated {
        examiner.prefix_clusters(files, |prefix| !PYTHON_FRAMEWORK_PREFIXES.contains(&prefix));
    }
    tests_by_prefix(examiner, files);
    route_mirrors(examiner, files);
    let is_init =
        |file: &&Source| file.stem == "__init__" && file.exclusion == Some(Exclusion::EntryFile);
    if let Some(init) = sources.iter().find(is_init) {
        examiner.scan.package = Some(package(examiner, init, files, is_dictated));
    }
}

fn tests_by_prefix(examiner: &mut Examiner, files: &[&Source]) {
    let tests: Vec<&Source> =
        files.iter().copied().filter(|file| file.stem.starts_with("tests_")).collect();
    let has_folder = examiner.listing.subfolders.contains(&&b"tests"[..])
        || examiner.place.names().contains(&"tests");
    if tests.len() < examiner.scope.min_size || has_folder {
        return;
    }
    let tests = examiner.authored(&tests, usize::MAX);
    if tests.len() >= examiner.scope.min_size {
        let cluster = examiner.cluster(Pattern::TestsByPrefix, "tests", &tests, files.len());
        report(examiner, cluster, Reason::NoTestsFolder);
    }
}

/// Whether this is `pages/<route>`, and the prefix is the route's name.
pub(crate) fn mirrors_route(place: &Place, prefix: &str) -> bool {
    matches!(place.names(), [.., "pages", route] if same_word(route, prefix))
}

fn route_mirrors(examiner: &mut Examiner, files: &[&Source]) {
    let &[.., "pages", route] = examiner.place.names() else { return };
    for file in files {
        // A route's name may itself hold underscores.
        let mut prefixes = file.stem.match_indices('_').map(|(at, _)| &file.stem[..at]);
        if let Some(prefix) = prefixes.find(|prefix| same_word(route, prefix))
            && !examiner.authored(&[file], 1).is_empty()
        {
            let cluster = examiner.cluster(Pattern::PagesRouteMirror, prefix, &[file], files.len());
            report(examiner, cluster, Reason::Echo(route.into()));
        }
    }
}

fn report(examiner: &mut Examiner, cluster: Cluster, reason: Reason) {
    let convention = examiner.place.convention.clone().filter(|_| !examiner.place.is_product());
    examiner.scan.clusters.push(Cluster { reasons: vec![convention.unwrap_or(reason)], ..cluster });
}

fn package(examiner: &Examiner, init: &Source, files: &[&Source], is_dictated: bool) -> Package {
    let folder = examiner.listing.folder;
    let is_test = |stem: &str| stem.starts_with("test_") || stem.starts_with("tests_");
    let mut members: Vec<&Source> =
        files.iter().copied().filter(|file| !is_test(&file.stem)).collect();
    let modules = members.len();
    let is_own_module = || {
        (examiner.read_head)(&folder.join(init.name)).is_ok_and(|head| {
            let imports = |line: &[u8]| line.starts_with(b"import ") || line.starts_with(b"from ");
            head.len() >= SUBSTANTIAL_INIT && head.lines().map(|line| line.trim()).any(imports)
        })
    };
    let is_exempt = is_dictated
        || folder.is_root()
        || modules >= examiner.scope.min_size
        || (modules == 0 && is_own_module());
    let finding = (!is_exempt).then(|| {
        members.push(init);
        members.sort_by_key(|file| file.name);
        let name = folder.name().to_str_lossy();
        let cluster = examiner.cluster(Pattern::SparseFolderPackage, &name, &members, files.len());
        Cluster { reasons: vec![Reason::Sparse], ..cluster }
    });
    Package { modules, finding }
}
