//! The snapshot: everything known about a project at one moment, worked out as it is asked for.

use std::any::{Any, TypeId};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use tornado_base::{Error, Result};

use crate::disk_cache::Unsaved;
use crate::{Events, Features, clock};

/// One piece of a snapshot, computed at most once in it.
///
/// It carries over to the next snapshot unless it [`is_touched`](Self::is_touched) or a part that
/// it read came out differently. Do not ask for a part from inside a rayon task: the task could be
/// run by the very thread that is computing that part.
pub trait Part: Any + Send + Sync + Sized {
    /// Whether it takes long when it has no earlier value. The server then publishes one snapshot
    /// in which it is an error, so that lenses do not wait, and the next one at once.
    const IS_SLOW: bool = false;

    /// `earlier` is its value in the snapshot before [`Snapshot::events`]. Returning that same
    /// `Arc` spares the parts that read this one.
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>>;

    /// For a part that reads the disk or the clock itself.
    fn is_touched(_events: &Events) -> bool {
        false
    }
}

type Value = Result<Arc<dyn Any + Send + Sync>>;

/// A part that another one read: how to get it, and what it was.
type Read = (fn(&Snapshot) -> Value, Value);

#[derive(Clone)]
struct Computed {
    value: Value,
    reads: Vec<Read>,
}

/// How it departs from the usual look at a project.
#[derive(Clone, Default)]
pub(crate) struct View {
    /// Overrules the configured base.
    pub base: Option<String>,
    /// Whether git's index stands in for the files on disk.
    pub is_staged: bool,
}

struct Shared {
    features: Features,
    root: PathBuf,
    now: Timestamp,
    events: Events,
    view: View,
    parts: Mutex<FxHashMap<TypeId, Arc<OnceLock<Computed>>>>,
    earlier: Mutex<FxHashMap<TypeId, Computed>>,
    pace: Mutex<Pace>,
    unsaved: Arc<Unsaved>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    Thorough,
    Hurried,
    /// Hurried, and some slow part was asked for.
    PutOff,
}

#[derive(Clone)]
pub struct Snapshot {
    shared: Arc<Shared>,
    /// Set in the copy that a part is given, to learn what it depends on.
    reads: Option<Arc<Mutex<Vec<Read>>>>,
}

impl Snapshot {
    /// Reads nothing yet. `root` comes from [`find_root`](crate::find_root).
    pub fn new(root: PathBuf, features: Features) -> Self {
        Self::with_earlier(root, features, Events::everything(), View::default(), None)
    }

    /// The project as the next commit would have it. The hunt's and goals' records are still
    /// read from the disk.
    pub fn staged(root: PathBuf, features: Features) -> Self {
        let view = View { base: None, is_staged: true };
        Self::with_earlier(root, features, Events::everything(), view, None)
    }

    /// The next snapshot, which keeps what `events` leave valid.
    #[must_use]
    pub fn after(&self, events: Events) -> Self {
        self.next(events, None)
    }

    /// The project measured against the merge base with `revision`.
    #[must_use]
    pub fn against(&self, revision: String) -> Self {
        self.next(Events { git: true, ..self.events().clone() }, Some(revision))
    }

    fn next(&self, events: Events, base: Option<String>) -> Self {
        let view = View { base, ..self.view().clone() };
        Self::with_earlier(self.shared.root.clone(), self.features(), events, view, Some(self))
    }

    /// If nothing has happened since the snapshot before, that one's parts count too.
    fn computed(&self) -> FxHashMap<TypeId, Computed> {
        let mut computed = FxHashMap::default();
        if self.events().is_empty() {
            computed.clone_from(&self.shared.earlier.lock());
        }
        let parts = self.shared.parts.lock();
        computed.extend(parts.iter().filter_map(|(part, slot)| Some((*part, slot.get()?.clone()))));
        computed
    }

    fn with_earlier(
        root: PathBuf,
        features: Features,
        events: Events,
        view: View,
        earlier: Option<&Self>,
    ) -> Self {
        let shared = Shared {
            features,
            root,
            now: clock::now(),
            events,
            view,
            parts: Mutex::default(),
            earlier: earlier.map(Self::computed).unwrap_or_default().into(),
            unsaved: earlier.map(|it| it.shared.unsaved.clone()).unwrap_or_default(),
            pace: Pace::Thorough.into(),
        };
        Self { shared: Arc::new(shared), reads: None }
    }

    pub fn root(&self) -> &Path {
        &self.shared.root
    }

    pub fn features(&self) -> Features {
        self.shared.features
    }

    pub(crate) fn view(&self) -> &View {
        &self.shared.view
    }

    pub(crate) fn unsaved(&self) -> &Unsaved {
        &self.shared.unsaved
    }

    /// When it was taken.
    pub fn now(&self) -> Timestamp {
        self.shared.now
    }

    /// What has happened since the snapshot before.
    pub fn events(&self) -> &Events {
        &self.shared.events
    }

    /// Returns the pace that it had.
    pub(crate) fn set_pace(&self, pace: Pace) -> Pace {
        std::mem::replace(&mut self.shared.pace.lock(), pace)
    }

    /// Whether some slow part is an error for now, and another snapshot follows at once.
    pub fn has_put_off(&self) -> bool {
        *self.shared.pace.lock() == Pace::PutOff
    }

    /// For a part that finds that it depends on something of which no event tells.
    pub fn never_carry_over(&self) {
        _ = self.get::<Fleeting>();
    }

    pub fn get<P: Part>(&self) -> Result<Arc<P>> {
        let value = self.value::<P>();
        if let Some(reads) = &self.reads {
            reads.lock().push((Self::value::<P>, value.clone()));
        }
        value.map(downcast)
    }

    fn value<P: Part>(&self) -> Value {
        let slot = self.shared.parts.lock().entry(TypeId::of::<P>()).or_default().clone();
        slot.get_or_init(|| self.carry_over_or_compute::<P>()).value.clone()
    }

    fn carry_over_or_compute<P: Part>(&self) -> Computed {
        let earlier = self.shared.earlier.lock().remove(&TypeId::of::<P>());
        let is_first_try = earlier.is_none();
        // A failure is always tried again, since its cause may have passed unseen.
        let earlier = earlier.filter(|earlier| earlier.value.is_ok());
        let earlier = match earlier {
            Some(earlier)
                if !P::is_touched(self.events())
                    && earlier.reads.iter().all(|read| self.is_unchanged(read)) =>
            {
                return earlier;
            }
            earlier => earlier.and_then(|earlier| earlier.value.ok()).map(downcast),
        };
        if P::IS_SLOW && is_first_try {
            let mut pace = self.shared.pace.lock();
            if *pace != Pace::Thorough {
                *pace = Pace::PutOff;
                let value = Err(Error::new("tornado is still reading what the changes did"));
                return Computed { value, reads: Vec::new() };
            }
        }
        let name = std::any::type_name::<P>();
        let started = std::time::Instant::now();
        let reads: Arc<Mutex<_>> = Arc::default();
        let recording = Self { shared: self.shared.clone(), reads: Some(Arc::clone(&reads)) };
        let value = catch_unwind(AssertUnwindSafe(|| P::compute(&recording, earlier)))
            .unwrap_or_else(|_| {
                Err(Error::new(format!("a bug in tornado stopped {name}")).next("Please report it"))
            });
        tracing::debug!("computed {name} in {:.1?}", started.elapsed());
        Computed { value: value.map(|part| part as _), reads: std::mem::take(&mut reads.lock()) }
    }

    fn is_unchanged(&self, (get, then): &Read) -> bool {
        match (then, &get(self)) {
            (Ok(then), Ok(now)) => Arc::ptr_eq(then, now),
            (Err(then), Err(now)) => then == now,
            _ => false,
        }
    }
}

/// It differs in every snapshot.
struct Fleeting;

impl Part for Fleeting {
    fn compute(_: &Snapshot, _: Option<Arc<Self>>) -> Result<Arc<Self>> {
        Ok(Arc::new(Self))
    }

    fn is_touched(_: &Events) -> bool {
        true
    }
}

/// `value` in the `Arc` that it had before, if it has not changed.
pub fn keep_if_equal<P: PartialEq>(value: P, earlier: Option<Arc<P>>) -> Arc<P> {
    earlier.filter(|earlier| **earlier == value).unwrap_or_else(|| Arc::new(value))
}

fn downcast<P: Part>(value: Arc<dyn Any + Send + Sync>) -> Arc<P> {
    value.downcast().expect("parts are stored under their own type")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the events were everything: a part that reads the outside world.
    #[derive(PartialEq)]
    struct Input(bool);

    impl Part for Input {
        fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
            Ok(keep_if_equal(Self(snapshot.events().is_everything()), earlier))
        }

        fn is_touched(events: &Events) -> bool {
            events.git
        }
    }

    struct TimesComputed(u32);

    impl Part for TimesComputed {
        fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
            snapshot.get::<Input>()?;
            Ok(Arc::new(Self(earlier.map_or(1, |earlier| earlier.0 + 1))))
        }
    }

    struct SlowToFail;

    impl Part for SlowToFail {
        const IS_SLOW: bool = true;

        fn compute(_: &Snapshot, _: Option<Arc<Self>>) -> Result<Arc<Self>> {
            Err(Error::new("no git"))
        }
    }

    #[test]
    fn a_slow_part_that_keeps_failing_is_put_off_only_once() {
        let mut snapshot = Snapshot::new(PathBuf::new(), Features(&[]));
        let put_off = [(); 3].map(|()| {
            snapshot = snapshot.after(Events::default());
            snapshot.set_pace(Pace::Hurried);
            assert!(snapshot.get::<SlowToFail>().is_err());
            snapshot.has_put_off()
        });
        assert_eq!(put_off, [true, false, false]);
    }

    #[test]
    fn a_part_is_computed_again_only_when_what_it_read_has_changed() {
        let mut snapshot = Snapshot::new(PathBuf::new(), Features(&[]));
        let git_alone = Events { git: true, ..Events::default() };
        let counts =
            [Events::default(), Events::everything(), git_alone, Events::default()].map(|events| {
                let count = snapshot.get::<TimesComputed>().unwrap().0;
                snapshot = snapshot.after(events);
                count
            });
        assert_eq!(counts, [1, 1, 1, 2]);
    }
}
