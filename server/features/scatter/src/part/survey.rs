//! The decisions that one commit's history shows, and that its files still hold.

use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use tornado_base::{BlobId, Change, Edits, FileId, History, Name, RelPath, Result, Vocabulary};
use tornado_workspace::{Base, Blobs, Config, Events, Id, Part, Snapshot};

use super::holders::Tree;
use crate::Instance;
use crate::rules::{self, Candidates, Form, Holders, Occurrence, Pattern, Thread};

/// A change with more new names than this is told by its first few.
const MOST_NAMES: usize = 8;

#[derive(Default, Serialize, Deserialize)]
pub struct Survey {
    /// The costliest first.
    pub found: Vec<Found>,
    pub tree: Tree,
    #[serde(skip)]
    pub history: Arc<History>,
    pub threads: Vec<Thread>,
    pub changes_read: usize,
    pub changes_incomplete: usize,
    /// A fingerprint of all that it was worked out from.
    inputs: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Found {
    pub pattern: Pattern,
    pub key: FileId,
    /// With its spelling.
    pub example: (Name, String),
    pub changes: Vec<Instance>,
    /// The occurrences that still have a name in the source, each with its chief one.
    living: Vec<(Name, Occurrence)>,
    #[serde(skip)]
    history: Arc<History>,
}

/// The surveys of other commits than the base. An open goal asks for its own again and again.
struct Earlier {
    surveys: Mutex<FxHashMap<Id, Arc<Survey>>>,
    config: Arc<Config>,
}

impl Part for Earlier {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let config = snapshot.config();
        let earlier = earlier.filter(|earlier| earlier.config.history == config.history);
        let mut surveys = earlier.map(|it| it.surveys.lock().clone()).unwrap_or_default();
        surveys.retain(|_, survey| survey.changes_incomplete == 0);
        Ok(Arc::new(Self { surveys: surveys.into(), config }))
    }

    /// A fetch may have brought what was absent.
    fn is_touched(events: &Events) -> bool {
        events.git
    }
}

impl Part for Survey {
    const IS_SLOW: bool = true;

    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let base = snapshot.position()?.base.as_ref().map(|base| base.commit);
        let Some(base) = base else { return Ok(Arc::default()) };
        let (history, inputs) = (snapshot.history()?, snapshot.history_fingerprint()?);
        let known = earlier.or_else(|| Self::recalled(snapshot, &history));
        if let Some(known) = known.as_ref().filter(|known| known.inputs == inputs) {
            return Ok(known.clone());
        }
        let (edits, vocabulary) = (snapshot.edits()?, snapshot.vocabulary()?);
        let known = known.unwrap_or_default();
        let survey = Self::of(snapshot, base, &edits, &vocabulary, &known.tree)?;
        let survey = Arc::new(Self { inputs, ..survey });
        snapshot.keep(&survey);
        Ok(survey)
    }
}

impl Survey {
    pub fn at(snapshot: &Snapshot, revision: &str) -> Result<Arc<Self>> {
        let commit = snapshot.repo()?.resolve(revision)?;
        let is_base = |base: &Base| base.commit == commit;
        if snapshot.position().is_ok_and(|position| position.base.as_ref().is_some_and(is_base)) {
            return snapshot.get();
        }
        let earlier = snapshot.get::<Earlier>()?;
        if let Some(known) = earlier.surveys.lock().get(&commit) {
            return Ok(known.clone());
        }
        let history = snapshot.read_log(snapshot.query(Some(revision), None)?)?.history;
        let edits = snapshot.edits_of(&history)?;
        let vocabulary = snapshot.vocabulary_of(&edits)?;
        let survey = Arc::new(Self::of(snapshot, commit, &edits, &vocabulary, &Tree::default())?);
        earlier.surveys.lock().insert(commit, survey.clone());
        Ok(survey)
    }

    /// It is of `history` only if its inputs are the same.
    fn recalled(snapshot: &Snapshot, history: &Arc<History>) -> Option<Arc<Self>> {
        let mut survey: Self = Arc::into_inner(snapshot.recall()?)?;
        survey.history = history.clone();
        survey.found.iter_mut().for_each(|found| found.history = history.clone());
        Some(Arc::new(survey))
    }

    fn of(
        snapshot: &Snapshot,
        commit: Id,
        edits: &Edits,
        vocabulary: &Vocabulary,
        known: &Tree,
    ) -> Result<Self> {
        let (repo, history) = (snapshot.repo()?, &edits.history);
        let threads = rules::threads(edits, vocabulary);
        let candidates = Candidates::among(&threads, history);
        let definitions =
            repo.in_batches(&Vec::from_iter(candidates.files()), |blobs, &file| {
                let text = blobs.text(newest_version(history, file)?.1).ok()?;
                Some((file, rules::definitions(&String::from_utf8_lossy(text.as_ref()))))
            })?;
        let mirrors = candidates.mirrors(definitions.into_iter().collect(), history);
        let patterns = rules::merged(rules::threaded(&threads, edits), mirrors, history);

        let occurrences = patterns.iter().flat_map(|pattern| &pattern.occurrences);
        let tree =
            known.moved_to(&repo, commit, occurrences.flat_map(|it| it.names.clone()).collect())?;
        let found = repo.with_blobs(|blobs| {
            let mut taken = FxHashSet::default();
            let found = |pattern| Found::of(pattern, history, &tree.holders, &mut taken, blobs);
            Ok(patterns.into_iter().filter_map(found).collect())
        })?;
        Ok(Self {
            found,
            tree,
            history: history.clone(),
            threads,
            changes_read: edits.by_moment.len(),
            changes_incomplete: edits.with_absent_contents(),
            inputs: 0,
        })
    }

    /// The decision that `path` is the key of, or else the costliest with a file at or below it.
    pub fn meant_by(&self, path: &RelPath) -> Option<&Found> {
        let by_key = self.found.iter().find(|found| found.path(found.key) == path);
        by_key.or_else(|| self.found.iter().find(|it| it.paths().any(|file| path.contains(file))))
    }

    /// One of this history's files in a longer history, whatever it is called there.
    pub fn same_file(&self, file: FileId, longer: &History) -> Option<FileId> {
        let (change, version) = newest_version(&self.history, file)?;
        let same = longer.changes.iter().rfind(|other| other.id == change.id)?;
        // Copies have one content, so they are told apart by their order.
        let alike = |change: &Change| -> Vec<FileId> {
            let files = change.files.iter().zip(&change.versions);
            files.filter(|(_, its)| its.new == Some(version)).map(|(file, _)| *file).collect()
        };
        alike(same).get(alike(change).iter().position(|other| *other == file)?).copied()
    }
}

fn version_in(change: &Change, file: FileId) -> Option<BlobId> {
    change.versions[change.files.binary_search(&file).ok()?].new
}

fn newest_version(history: &History, file: FileId) -> Option<(&Change, BlobId)> {
    history.changes.iter().rev().find_map(|change| Some((change, version_in(change, file)?)))
}

impl Found {
    /// None if it has been repaired, or if all its files are `taken` as the keys of costlier decisions.
    fn of(
        pattern: Pattern,
        history: &Arc<History>,
        holders: &Holders,
        taken: &mut FxHashSet<FileId>,
        blobs: &mut Blobs,
    ) -> Option<Self> {
        let living = pattern.occurrences.iter();
        let living: Vec<_> =
            living.filter_map(|it| Some((holders.chief_name(it)?, it.clone()))).collect();
        let plainness = |(name, occurrence): &&(Name, Occurrence)| {
            let paths = pattern.files.iter().map(|file| &history.file(*file).path);
            (
                paths.filter(|path| holders.in_source(*name, path).is_some()).count(),
                occurrence.weight,
            )
        };
        let (name, example) = living.iter().max_by(|one, other| {
            let (one, other) = (plainness(one), plainness(other));
            let by_files = match pattern.form {
                Form::Threaded => one.0.cmp(&other.0),
                Form::Mirrored { .. } => one.0.min(2).cmp(&other.0.min(2)),
            };
            by_files.then(one.1.total_cmp(&other.1))
        })?;
        let in_member = |file: &FileId| holders.in_source(*name, &history.file(*file).path);
        let spelling = example.files.iter().find_map(in_member)?.mention.spelling.clone();
        let mut found = Self {
            key: example.files[0],
            example: (*name, spelling),
            changes: Vec::new(),
            living: living.clone(),
            history: history.clone(),
            pattern,
        };
        let holding = found.files_holding(holders, |file| history.file(file).path.clone());
        if holding.len() < found.pattern.form.fewest_files() {
            return None;
        }
        if found.pattern.form == Form::Threaded {
            found.pattern.files = holding;
        }
        // The quietest file is the likeliest to belong to this decision alone.
        let changes_to = |file: &&FileId| {
            let changes = history.changes.iter().filter(|it| it.files.binary_search(file).is_ok());
            (changes.count(), &history.file(**file).path)
        };
        let free = found.pattern.files.iter().filter(|file| !taken.contains(file));
        found.key = *free.min_by_key(changes_to)?;
        taken.insert(found.key);
        let occurrences = found.pattern.occurrences.iter();
        found.changes = occurrences.map(|it| instance(it, history, blobs)).collect();
        Some(found)
    }

    pub fn path(&self, file: FileId) -> &RelPath {
        &self.history.file(file).path
    }

    pub fn paths(&self) -> impl Iterator<Item = &RelPath> {
        self.pattern.files.iter().map(|file| self.path(*file))
    }

    /// One for each change, so that a large one does not outweigh the others.
    pub fn names(&self) -> Vec<Name> {
        self.living.iter().map(|(name, _)| *name).collect()
    }

    /// Those of its files that hold at least half of the names that went into them.
    pub fn files_holding(
        &self,
        holders: &Holders,
        path: impl Fn(FileId) -> RelPath,
    ) -> Vec<FileId> {
        let holds = |file: &FileId| {
            let path = path(*file);
            let given = self.living.iter().filter(|(_, it)| it.files.contains(file));
            let kept = given.clone().filter(|(name, _)| holders.in_source(*name, &path).is_some());
            2 * kept.count() >= given.count().max(1)
        };
        self.pattern.files.iter().copied().filter(holds).collect()
    }
}

fn instance(occurrence: &Occurrence, history: &History, blobs: &mut Blobs) -> Instance {
    let change = &history.changes[occurrence.moment];
    let file = occurrence.files[0];
    let text = version_in(change, file).and_then(|version| blobs.text(version).ok());
    let text = text.as_ref().map_or(&[][..], AsRef::as_ref);
    let is_wanted = |name| occurrence.names.contains(&name);
    let mentions = tornado_workspace::mentions(&history.file(file).path, text, is_wanted);
    Instance {
        id: change.id.clone(),
        time: Timestamp::from_second(change.time).unwrap_or_default(),
        subject: change.subject.clone(),
        names: mentions.into_iter().take(MOST_NAMES).map(|mention| mention.spelling).collect(),
    }
}
