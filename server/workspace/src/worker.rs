//! One thread for each project, which turns events into snapshots.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use jiff::Timestamp;

use crate::watch::Watch;
use crate::{Events, Snapshot};

/// A burst of events is over after this much quiet, or is cut off after the longer time.
const QUIET: Duration = Duration::from_millis(15);
const LONGEST_BURST: Duration = Duration::from_millis(100);
const IDLE: Duration = Duration::from_secs(1);
/// Polling waits this long at least, and long enough to take no more than a fiftieth of the time.
const POLL_INTERVAL: Duration = Duration::from_secs(2);
const POLL_SPACING: u32 = 50;

type Done = Box<dyn FnOnce() + Send>;

enum Message {
    Reported(notify::Result<notify::Event>),
    Refresh(Events, Done),
    Stop,
}

/// Stops when dropped.
pub struct Worker(Sender<Message>);

impl Worker {
    /// Calls `publish` with the first snapshot and after each change. It answers with the time at
    /// which what it published goes out of date by itself, if there is one.
    pub fn start(
        root: PathBuf,
        publish: impl FnMut(&Snapshot) -> Option<Timestamp> + Send + 'static,
    ) -> Self {
        let (sender, messages) = mpsc::channel();
        let reports = sender.clone();
        std::thread::spawn(move || {
            let watch =
                Watch::new(&root, move |report| drop(reports.send(Message::Reported(report))));
            work(Snapshot::new(root), watch, &messages, publish);
        });
        Self(sender)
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
    let mut next_poll = Instant::now();
    loop {
        let started = Instant::now();
        let expires = catch_unwind(AssertUnwindSafe(|| publish(&snapshot))).unwrap_or_default();
        waiting.drain(..).for_each(|done| done());
        if snapshot.events().is_everything() {
            next_poll = Instant::now() + POLL_INTERVAL.max(started.elapsed() * POLL_SPACING);
        }
        let mut events = watch.follow(&snapshot);

        let expires = expires.and_then(|time| {
            Instant::now()
                .checked_add(Timestamp::now().duration_until(time).try_into().unwrap_or(QUIET))
        });
        let poll = watch.needs_polling().then_some(next_poll);
        let mut burst_started = (events != Events::default()).then(Instant::now);
        while waiting.is_empty() {
            let burst_end =
                burst_started.map(|start| (start + LONGEST_BURST).min(Instant::now() + QUIET));
            let message = match [burst_end, poll, expires].into_iter().flatten().min() {
                Some(deadline) => {
                    messages.recv_timeout(deadline.saturating_duration_since(Instant::now()))
                }
                None => messages.recv_timeout(IDLE).or_else(|_| {
                    release_memory();
                    messages.recv().map_err(Into::into)
                }),
            };
            match message {
                Ok(Message::Reported(report)) => {
                    events.merge(watch.translate(report));
                    burst_started =
                        burst_started.or((events != Events::default()).then(Instant::now));
                }
                Ok(Message::Refresh(more, done)) => {
                    events.merge(more);
                    waiting.push(done);
                }
                Err(RecvTimeoutError::Timeout) => break,
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return,
            }
        }
        if poll.is_some_and(|due| due <= Instant::now()) {
            events = Events::everything();
        }
        snapshot = snapshot.after(events);
    }
}

/// glibc keeps what the threads of a refresh have freed, which is most of the heap, until it is asked.
fn release_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "the allocator has no safe interface")]
    // SAFETY: it takes no pointer, and any thread may call it.
    unsafe {
        libc::malloc_trim(0);
    }
}
