//! The project, kept up to date between calls.

use std::sync::mpsc;

use tornado_base::{Context, Result};
use tornado_workspace::{Board, Snapshot, Worker};

pub struct Project(Worker);

impl Project {
    pub fn start(first: Snapshot) -> Self {
        // The board reads nearly every part, so a call finds them computed.
        Self(Worker::start(first, |snapshot| snapshot.get::<Board>().ok()?.expires))
    }

    /// Waits for the work in hand, which a call would otherwise do a second time.
    pub fn current(&self) -> Result<Snapshot> {
        let (give, given) = mpsc::channel();
        self.0.current(move |snapshot| _ = give.send(snapshot));
        given.recv().context("tornado has a bug")
    }
}
