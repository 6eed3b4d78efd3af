//! The clusters for a goal's count, which no setting, ignore rule or marker may lower.

use std::collections::BTreeMap;
use std::sync::Arc;

use tornado_base::{Error, RelPath, Result, store, text};
use tornado_workspace::metric::{Mark, Measure};
use tornado_workspace::{Part, Snapshot};

use super::hidden::{self, Hidden};
use super::{Survey, listed, unmoved};
use crate::rules::{Config, Entry, FolderScan, Listing, Scan, Scope, examine};

/// Every folder, examined in the widest scope.
struct Census(Arc<Survey>);

impl Part for Census {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let scope = snapshot.get::<Scope>()?;
        let widest = scope.widened();
        let survey = if widest == *scope {
            snapshot.get()?
        } else {
            Arc::new(Survey::take(snapshot, Arc::new(widest), earlier.as_ref().map(|it| &*it.0))?)
        };
        Ok(Arc::new(Self(survey)))
    }
}

/// The clusters with a member at or below `path`, dismissed ones included.
pub(crate) fn count_clusters(snapshot: &Snapshot, path: &RelPath, since: &Mark) -> Result<Measure> {
    let survey = &snapshot.get::<Census>()?.0;
    let is_file = path.on_disk(snapshot.root()).is_file();
    let home = if is_file { path.folder() } else { path.clone() };
    let is_asked = |folder: &RelPath| if is_file { *folder == home } else { home.contains(folder) };

    let mut scans = BTreeMap::new();
    for (folder, examined) in survey.folders.iter().filter(|it| is_asked(it.0)) {
        if let Some(problem) = &examined.folder.problem {
            return Err(problem.clone());
        }
        scans.insert(folder.clone(), examined.scan.clone());
    }
    let mut measure = Measure::default();
    let (hidden, unmoved) = since_start(snapshot, since, survey, &home).unwrap_or_else(|error| {
        measure.note = Some(format!("files that were only hidden cannot be told: {error}"));
        measure.provisional = true;
        Default::default()
    });
    let mut unseen = unlisted_files(snapshot, &home)?;
    for file in hidden.keys() {
        unseen.entry(file.folder()).or_default().push(file.clone());
    }
    for (folder, files) in unseen.iter().filter(|it| is_asked(it.0)) {
        scans
            .insert(folder.clone(), examine_with(snapshot, folder, files, &hidden, &survey.scope)?);
    }
    let scans = scans.iter().map(|(folder, scan)| (folder, &**scan));
    let scan = Scan::of(scans, &survey.scope, snapshot.config().of::<Config>());

    scan.require_all_read()?;
    if scan.examined == 0 {
        return Err(Error::new(format!("no source file in {path} was compared"))
            .next("Check that it holds product code, which git tracks or does not ignore"));
    }
    let [mut clusters, mut masked] = [&scan, &unmoved].map(|scan| {
        let clusters = scan.detections.iter().map(|found| &found.cluster);
        Vec::from_iter(clusters.filter(|it| it.members.iter().any(|file| path.contains(file))))
    });
    masked.retain(|then| !clusters.iter().any(|now| now.is_same(then)));
    let members = clusters.iter().flat_map(|cluster| &cluster.members);
    let mut hiding: Vec<_> = members.filter(|member| hidden.contains_key(*member)).collect();
    hiding.extend(masked.iter().flat_map(|cluster| &cluster.members));
    clusters.append(&mut masked);
    if !hiding.is_empty() {
        measure.note = Some(format!(
            "what was only put out of sight or elsewhere still counts: {}",
            text::list(hiding, 3)
        ));
    }
    Ok(Measure { value: clusters.len() as f64, ..measure })
}

/// Nothing for a draft, or for a goal that began with no commit to compare with.
fn since_start(
    snapshot: &Snapshot,
    since: &Mark,
    survey: &Survey,
    home: &RelPath,
) -> Result<(Hidden, Scan)> {
    let Some(start) = since.start.as_ref().filter(|start| start.commit.is_some()) else {
        return Ok(Default::default());
    };
    let (commit, scope) = (start.find_commit(snapshot)?, &survey.scope);
    let lacks_a_folder = |file: &RelPath| {
        let folder = file.folder();
        let scans = survey.folders.get(&folder).map(|examined| (&folder, &*examined.scan));
        let scan = Scan::of(scans.into_iter(), scope, snapshot.config().of::<Config>());
        let mut clusters = scan.detections.iter().map(|found| &found.cluster);
        clusters.any(|cluster| cluster.members.contains(file) && cluster.new_folder() != folder)
    };
    let hidden = hidden::since(snapshot, commit, home, lacks_a_folder)?;
    Ok((hidden, unmoved::since(snapshot, commit, scope, home)?))
}

/// By folder, the files that git tracks and the listing lacks: an ignore rule does not take a
/// tracked file out of the project.
fn unlisted_files(snapshot: &Snapshot, below: &RelPath) -> Result<BTreeMap<RelPath, Vec<RelPath>>> {
    let (listing, contents) = (snapshot.listing()?, snapshot.contents()?);
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for file in contents.tracked_below(below).filter(|file| !listing.contains(file)) {
        folders.entry(file.folder()).or_default().push(file);
    }
    Ok(folders)
}

/// Examines a folder as if `more` were among its listed files, and the hidden ones as they were.
fn examine_with(
    snapshot: &Snapshot,
    folder: &RelPath,
    more: &[RelPath],
    hidden: &Hidden,
    scope: &Scope,
) -> Result<Arc<FolderScan>> {
    let (root, known) = (snapshot.root(), snapshot.listing()?);
    let mut listing = match known.folders().get(folder) {
        Some(known) => listed(folder, known),
        None => Listing { folder, files: Vec::new(), subfolders: Vec::new() },
    };
    for file in more {
        let is_link = file.on_disk(root).is_symlink();
        listing.files.push(Entry { name: file.name(), is_link });
    }
    listing.files.sort_by_key(|file| file.name);
    listing.files.dedup_by_key(|file| file.name);
    let head = |file: &RelPath| match hidden.get(file) {
        Some(head) => Ok(head.clone()),
        None => store::read_head(&file.on_disk(root)),
    };
    Ok(Arc::new(examine(&listing, scope, &head)))
}
