//! The parts of a snapshot that come from git.

use std::sync::Arc;

use tornado_base::{Error, FileKind, Grain, History, HistoryEnd, RelPath, Result, fingerprint};
use tornado_history::{
    Base, Branch, Current, DEFAULT_LIMIT, Head, Kinds, Log, Query, Repo, Steps, Store,
};

use crate::{Config, Events, Part, Snapshot, keep_if_equal};

/// Where the work tree stands.
#[derive(Debug, PartialEq, Eq)]
pub struct Position {
    pub head: Head,
    /// None before the first commit.
    pub base: Option<Base>,
}

/// The usual history, with what it was judged by.
struct Counted {
    log: Log,
    kinds: Kinds,
    config: Arc<Config>,
}

struct Landed(Arc<History>);

#[derive(PartialEq)]
struct Fingerprint(u64);

impl Snapshot {
    pub fn repo(&self) -> Result<Arc<Repo>> {
        self.get()
    }

    /// A part that found some contents absent asks for this, and so runs again after a fetch.
    pub fn store(&self) -> Result<Store> {
        self.get().map(|store| *store)
    }

    pub fn position(&self) -> Result<Arc<Position>> {
        self.get()
    }

    /// The newest changes up to the base.
    pub fn history(&self) -> Result<Arc<History>> {
        Ok(self.get::<Counted>()?.log.history.clone())
    }

    /// It differs whenever that history, or what can be read of it, does.
    pub fn history_fingerprint(&self) -> Result<u64> {
        Ok(self.get::<Fingerprint>()?.0)
    }

    /// How many changes had landed by `time`.
    pub fn changes_by(&self, time: jiff::Timestamp) -> Result<usize> {
        let history = self.history()?;
        match history.changes.iter().rposition(|change| change.time <= time.as_second()) {
            Some(newest) => Ok(newest + 1),
            None if history.end == HistoryEnd::Root => Ok(0),
            None => Err(Error::new("the history that was read does not reach back that far")
                .next("Ask for a shorter time, or deepen a shallow clone")),
        }
    }

    /// What differs from the base.
    pub fn current(&self) -> Result<Arc<Current>> {
        self.get()
    }

    /// [`Self::history`] with the current change landed, under the names that files have on disk.
    pub fn landed(&self) -> Result<Arc<History>> {
        Ok(self.get::<Landed>()?.0.clone())
    }

    /// Whether a file counts toward width, and if not, why not.
    pub fn kind_of(&self, path: &RelPath) -> FileKind {
        self.get::<Counted>().map_or_else(|_| FileKind::of(path), |counted| counted.kinds.of(path))
    }

    /// What [`Self::history`] reads, or with `at`, history as it stood at that revision.
    pub fn query(&self, at: Option<&str>, grain: Option<Grain>) -> Result<Query> {
        let base = match at {
            Some(revision) => Some(Base::at(revision, self.repo()?.resolve(revision)?)),
            None => self.position()?.base.clone(),
        };
        Ok(Query {
            base,
            grain: grain.unwrap_or(self.config().history.grain),
            limit: DEFAULT_LIMIT,
        })
    }

    /// Any but the usual history is read on each call.
    pub fn read_log(&self, query: Query) -> Result<Log> {
        if self.query(None, None).is_ok_and(|usual| usual == query) {
            return Ok(self.get::<Counted>()?.log.clone());
        }
        let repo = self.repo()?;
        Log::new(
            &repo,
            Arc::new(Steps::read(&repo, query, None)?),
            &self.config().history,
            &mut Kinds::default(),
        )
    }
}

impl Part for Repo {
    fn compute(snapshot: &Snapshot, _: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let repo = Self::open(snapshot.root())?;
        Ok(Arc::new(if snapshot.view().is_staged { repo.into_staged()? } else { repo }))
    }

    fn is_touched(events: &Events) -> bool {
        events.git
    }
}

impl Part for Store {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        Ok(keep_if_equal(snapshot.repo()?.store()?, earlier))
    }
}

/// The usual history's commits, whatever the configuration makes of them.
struct Read {
    steps: Arc<Steps>,
    store: Store,
}

impl Part for Read {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let (query, store) = (snapshot.query(None, None)?, snapshot.store()?);
        let known = match earlier {
            Some(it) if it.steps.query == query && it.store == store => return Ok(it),
            Some(earlier) => Some(earlier.steps.commits.clone()),
            None => snapshot.recall(),
        };
        let steps = Steps::read(&*snapshot.repo()?, query, known.as_ref())?;
        if known.is_none_or(|known| !Arc::ptr_eq(&known, &steps.commits)) {
            snapshot.keep(&steps.commits);
        }
        Ok(Arc::new(Self { steps: Arc::new(steps), store }))
    }
}

impl Part for Position {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let repo = snapshot.repo()?;
        let head = repo.head()?;
        let config = snapshot.config();
        let base =
            Base::find(&repo, &head, snapshot.view().base.as_deref().or(config.base.as_deref()))?;
        Ok(keep_if_equal(Self { head, base }, earlier))
    }
}

impl Part for Counted {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let (repo, config, events) = (snapshot.repo()?, snapshot.config(), snapshot.events());
        let steps = snapshot.get::<Read>()?.steps.clone();
        let rules_changed = events
            .paths
            .iter()
            .any(|path| matches!(path.name(), b".gitattributes" | b".git-blame-ignore-revs"));
        let earlier_history = earlier.as_ref().map(|earlier| earlier.log.history.clone());
        let mut kinds = Kinds::default();
        if let Some(earlier) =
            earlier.filter(|earlier| earlier.config.history == config.history && !rules_changed)
        {
            kinds =
                match earlier.kinds.rechecked(&repo, &config.history, |path| events.touch(path))? {
                    None if Arc::ptr_eq(&steps, &earlier.log.steps) && !events.is_everything() => {
                        return Ok(earlier);
                    }
                    rechecked => rechecked.unwrap_or_else(|| earlier.kinds.clone()),
                };
        }
        let mut log = Log::new(&repo, steps, &config.history, &mut kinds)?;
        // The slowest parts are kept for as long as their history is the very same one.
        if let Some(same) = earlier_history.filter(|earlier| *earlier == log.history) {
            log.history = same;
        }
        Ok(Arc::new(Self { log, kinds, config }))
    }

    fn is_touched(events: &Events) -> bool {
        !events.paths.is_empty()
    }
}

impl Part for Fingerprint {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let (history, store) = (snapshot.history()?, snapshot.store()?);
        let base = snapshot.position()?.base.as_ref().map(|base| base.commit);
        // Its id and its parent's settle the rest of a change, but for what the configuration says.
        let changes = history.changes.iter().map(|it| (&it.id, &it.files, it.set_aside));
        let all = (base, store, history.grain, Vec::from_iter(changes), &history.files);
        Ok(keep_if_equal(Self(fingerprint(&all)), earlier))
    }
}

impl Part for Branch {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let (repo, position) = (snapshot.repo()?, snapshot.position()?);
        Ok(keep_if_equal(Self::read(&repo, &position.head, position.base.as_ref())?, earlier))
    }
}

impl Part for Current {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let (contents, counted) = (snapshot.contents()?, snapshot.get::<Counted>()?);
        let (repo, branch) = (snapshot.repo()?, snapshot.get::<Branch>()?);
        let Counted { log, kinds, config } = &*counted;
        let current =
            Self::read(&repo, &branch, log, &contents, &config.history, &mut kinds.clone())?;
        Ok(keep_if_equal(current, earlier))
    }
}

impl Part for Landed {
    fn compute(snapshot: &Snapshot, _: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let (current, counted) = (snapshot.current()?, snapshot.get::<Counted>()?);
        let Counted { log, kinds, config } = &*counted;
        let landed =
            current.landed(&*snapshot.repo()?, log, &config.history, &mut kinds.clone())?;
        Ok(Arc::new(Self(landed)))
    }
}
