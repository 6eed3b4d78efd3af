//! The project, kept up to date between calls.

use std::sync::{Arc, mpsc};

use parking_lot::Mutex;
use tornado_workspace::{Board, Events, Snapshot, Worker};

pub struct Project {
    newest: Arc<Mutex<Snapshot>>,
    worker: Worker,
}

impl Project {
    pub fn start(first: Snapshot) -> Self {
        let newest = Arc::new(Mutex::new(first.clone()));
        let published = newest.clone();
        let worker = Worker::start(first, move |snapshot| {
            // The board reads nearly every part, so a call finds them computed.
            let board = snapshot.get::<Board>();
            *published.lock() = snapshot.clone();
            board.ok()?.expires
        });
        Self { newest, worker }
    }

    /// Waits for the work in hand, which a call would otherwise do a second time.
    pub fn warm(&self) -> Snapshot {
        let (done, is_done) = mpsc::channel();
        self.worker.refresh(Events::default(), move || _ = done.send(()));
        _ = is_done.recv();
        self.newest.lock().clone()
    }
}
