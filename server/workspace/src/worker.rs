//! One thread for each project, which turns events into snapshots.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use jiff::Timestamp;

use crate::snapshot::Pace;
use crate::watch::Watch;
use crate::{Events, Snapshot, clock, heap, watch};

/// A burst of events is over after this much quiet, or is cut off after the longer time.
const QUIET: Duration = Duration::from_millis(15);
const LONGEST_BURST: Duration = Duration::from_millis(100);
/// With so many paths it is a checkout or a deletion under way. Each look at that is soon out of
/// date and costs more than the last, so both times are that many times as long.
const STORM: usize = 200;
const STORM_PATIENCE: u32 = 20;
/// After this much quiet, freed memory is handed back.
const IDLE: Duration = Duration::from_secs(1);
/// Timers stand still while the machine sleeps, so the clock is read this often if it matters.
const CLOCK_INTERVAL: Duration = Duration::from_secs(60);
/// Between these, polling waits long enough to take a fiftieth of the time.
const SHORTEST_POLL: Duration = Duration::from_secs(2);
const LONGEST_POLL: Duration = Duration::from_secs(20);
const POLL_SPACING: u32 = 50;
/// A watcher that takes longer than this to answer is not waited for.
const ECHO_LIMIT: Duration = Duration::from_secs(2);

type Taker = Box<dyn FnOnce(Snapshot) + Send>;
type Done = Box<dyn FnOnce() + Send>;

enum Message {
    Reported(notify::Result<notify::Event>),
    Noticed(Events),
    Refresh(Events, Done),
    Asked(Taker),
    Stop,
}

/// Stops when dropped.
pub struct Worker(Sender<Message>);

impl Worker {
    /// Calls `publish` with the first snapshot and after each change. It answers with the time at
    /// which what it published goes out of date by itself, if there is one.
    pub fn start(
        first: Snapshot,
        publish: impl FnMut(&Snapshot) -> Option<Timestamp> + Send + 'static,
    ) -> Self {
        let (sender, messages) = mpsc::channel();
        let reports = sender.clone();
        std::thread::spawn(move || {
            let watcher = watch::native(move |report| _ = reports.send(Message::Reported(report)));
            let watch = Watch::new(watcher);
            work(first, watch, &messages, publish);
        });
        Self(sender)
    }

    /// Treats `events` as if a watch had reported them.
    pub fn notice(&self, events: Events) {
        drop(self.0.send(Message::Noticed(events)));
    }

    /// Hands over the project as it is now. Only where the watcher cannot vouch for having
    /// reported everything is every file looked at again.
    pub fn current(&self, take: impl FnOnce(Snapshot) + Send + 'static) {
        drop(self.0.send(Message::Asked(Box::new(take))));
    }

    /// Calls `done` once a snapshot that takes account of `events` is published.
    pub fn refresh(&self, events: Events, done: impl FnOnce() + Send + 'static) {
        drop(self.0.send(Message::Refresh(events, Box::new(done))));
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        drop(self.0.send(Message::Stop));
    }
}

fn work(
    mut snapshot: Snapshot,
    mut watch: Watch,
    messages: &Receiver<Message>,
    mut publish: impl FnMut(&Snapshot) -> Option<Timestamp>,
) {
    let mut waiting: Vec<Done> = Vec::new();
    let mut put_aside = VecDeque::new();
    let mut pace = Pace::Hurried;
    let mut next_poll = Instant::now();
    loop {
        let started = Instant::now();
        snapshot.set_pace(pace);
        let expiry = catch_unwind(AssertUnwindSafe(|| publish(&snapshot))).unwrap_or_default();
        let is_unfinished = snapshot.set_pace(Pace::Thorough) == Pace::PutOff;
        if !is_unfinished {
            waiting.drain(..).for_each(|done| done());
            snapshot.save_cache();
        }
        if snapshot.events().is_everything() {
            next_poll = Instant::now()
                + (started.elapsed() * POLL_SPACING).clamp(SHORTEST_POLL, LONGEST_POLL);
        }
        let mut events = watch.follow(&snapshot);
        let due = Due { poll: watch.needs_polling().then_some(next_poll), expiry };
        let mut burst_start = None;
        let mut taker = None;
        loop {
            burst_start = burst_start.or((!events.is_empty()).then(Instant::now));
            let patience = if events.paths.len() < STORM { 1 } else { STORM_PATIENCE };
            let message = match (put_aside.pop_front(), burst_start) {
                (Some(message), _) => Ok(message),
                (None, _) if is_unfinished => break,
                (None, Some(start)) if start.elapsed() >= LONGEST_BURST * patience => break,
                (None, Some(_)) => messages.recv_timeout(QUIET * patience),
                (None, None) => due.receive(messages),
            };
            match message {
                Ok(Message::Reported(report)) => events.merge(watch.translate(report, &snapshot)),
                Ok(Message::Noticed(more)) => events.merge(more),
                Ok(Message::Refresh(more, done)) => {
                    events.merge(more);
                    waiting.push(done);
                    break;
                }
                Ok(Message::Asked(take)) => {
                    let is_vouched_for =
                        catch_up(&mut watch, &snapshot, messages, &mut events, &mut put_aside);
                    if !is_vouched_for {
                        take(snapshot.after(Events::everything()));
                    } else if events.is_empty() && !is_unfinished {
                        take(snapshot.after(Events::default()));
                    } else {
                        taker = Some(take);
                        break;
                    }
                }
                Err(RecvTimeoutError::Timeout) => break,
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return,
            }
        }
        if due.poll.is_some_and(|poll| poll <= Instant::now()) {
            events = Events::everything();
        }
        snapshot = snapshot.after(events);
        pace = if is_unfinished || taker.is_some() { Pace::Thorough } else { Pace::Hurried };
        // The two share the work, since a part is computed only once.
        if let Some(take) = taker {
            take(snapshot.clone());
        }
    }
}

/// Adds to `events` all that has happened so far. False if the watcher cannot tell.
fn catch_up(
    watch: &mut Watch,
    snapshot: &Snapshot,
    messages: &Receiver<Message>,
    events: &mut Events,
    put_aside: &mut VecDeque<Message>,
) -> bool {
    if !watch.ring() {
        return false;
    }
    events.merge(watch.unreported(snapshot));
    let end = Instant::now() + ECHO_LIMIT;
    while let Some(left) = end.checked_duration_since(Instant::now()) {
        match messages.recv_timeout(left) {
            Ok(Message::Reported(report)) if watch.is_echo(&report) => return true,
            Ok(Message::Reported(report)) => events.merge(watch.translate(report, snapshot)),
            Ok(Message::Noticed(more)) => events.merge(more),
            Ok(other) => put_aside.push_back(other),
            Err(_) => break,
        }
    }
    watch.hang_new_bell();
    false
}

/// When a new snapshot is needed although nothing is reported.
struct Due {
    poll: Option<Instant>,
    expiry: Option<Timestamp>,
}

impl Due {
    /// Waits for a message, and times out when a snapshot is due.
    fn receive(&self, messages: &Receiver<Message>) -> Result<Message, RecvTimeoutError> {
        let mut received = messages.recv_timeout(self.sleep().clamp(QUIET, IDLE));
        while matches!(received, Err(RecvTimeoutError::Timeout)) && !self.sleep().is_zero() {
            heap::release();
            received = messages.recv_timeout(self.sleep());
        }
        received
    }

    fn sleep(&self) -> Duration {
        let poll = self.poll.map(|poll| poll.saturating_duration_since(Instant::now()));
        let left = |time| Duration::try_from(clock::now().duration_until(time));
        let expiry = self.expiry.map(|time| left(time).unwrap_or_default().min(CLOCK_INTERVAL));
        poll.into_iter().chain(expiry).min().unwrap_or(Duration::MAX)
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use notify::event::{EventKind, Flag};
    use notify::{Error, ErrorKind, RecursiveMode, Watcher, WatcherKind};
    use tornado_base::RelPath;
    use tornado_testkit::Project;

    use super::*;

    /// Reports nothing, and answers each request for a watch as its function does.
    struct Stub(fn(&Path) -> notify::Result<()>);

    impl Watcher for Stub {
        fn new<F>(_: F, _: notify::Config) -> notify::Result<Self> {
            Ok(Self(|_| Ok(())))
        }

        fn watch(&mut self, path: &Path, _: RecursiveMode) -> notify::Result<()> {
            self.0(path)
        }

        fn unwatch(&mut self, _: &Path) -> notify::Result<()> {
            Ok(())
        }

        fn kind() -> WatcherKind {
            WatcherKind::NullWatcher
        }
    }

    /// Whether a file that is made once all is quiet, and followed by `report`, is ever listed.
    fn sees_a_new_file(stub: Option<Stub>, report: Option<notify::Result<notify::Event>>) -> bool {
        let project = Project::without_git();
        project.edit(["src/old.rs"]);
        let ((sender, messages), (published, sightings)) = (mpsc::channel(), mpsc::channel());
        let (root, worker) = (project.root.clone(), Worker(sender));
        std::thread::spawn(move || {
            let watcher = stub.map(|stub| Box::new(stub) as _).ok_or(Error::generic("no inotify"));
            let watch = Watch::new(watcher);
            work(Snapshot::new(root, crate::Features(&[])), watch, &messages, |snapshot| {
                _ = published.send(snapshot.listing().ok()?.contains(&RelPath::new("src/new.rs")));
                None
            });
        });
        // The second snapshot follows the setting of the watches, if any were set.
        sightings.recv().unwrap();
        _ = sightings.recv_timeout(SHORTEST_POLL / 2);
        project.edit(["src/new.rs"]);
        report.into_iter().for_each(|report| _ = worker.0.send(Message::Reported(report)));
        std::iter::from_fn(|| sightings.recv_timeout(3 * LONGEST_POLL).ok()).take(5).any(|it| it)
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn files_are_listed_again_for_a_command_only_if_the_watcher_cannot_vouch_for_them() {
        let project = Project::without_git();
        project.edit(["src/old.rs"]);
        let first = || Snapshot::new(project.root.clone(), crate::Features(&[]));
        let looks_at_everything = |worker: &Worker| {
            let (give, given) = mpsc::channel();
            worker.current(move |snapshot| _ = give.send(snapshot.events().is_everything()));
            given.recv().unwrap()
        };
        let watching = Worker::start(first(), |_| None);
        // The first may come with the setting of the watches.
        looks_at_everything(&watching);
        assert!(!looks_at_everything(&watching));

        let ((sender, messages), first) = (mpsc::channel(), first());
        let watch = || Watch::new(Err(Error::generic("no inotify")));
        std::thread::spawn(move || work(first, watch(), &messages, |_| None));
        let polling = Worker(sender);
        assert!(looks_at_everything(&polling) && looks_at_everything(&polling));
    }

    #[test]
    fn a_watcher_that_cannot_start_is_replaced_by_polling() {
        assert!(sees_a_new_file(None, None));
    }

    #[test]
    fn a_watcher_that_runs_out_of_watches_is_replaced_by_polling() {
        assert!(sees_a_new_file(Some(Stub(|_| Err(Error::new(ErrorKind::MaxFilesWatch)))), None));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn one_folder_that_cannot_be_watched_brings_polling() {
        let stub = Stub(|path| {
            let failure = Error::io(std::io::ErrorKind::OutOfMemory.into());
            if path.ends_with("src") { Err(failure) } else { Ok(()) }
        });
        assert!(sees_a_new_file(Some(stub), None));
    }

    #[test]
    fn an_overflow_or_an_error_has_everything_read_again() {
        let overflow = notify::Event::new(EventKind::Other).set_flag(Flag::Rescan);
        for report in [Ok(overflow), Err(Error::generic("lost"))] {
            assert!(sees_a_new_file(Some(Stub(|_| Ok(()))), Some(report)));
        }
    }
}
