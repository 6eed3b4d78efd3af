//! One repository, or one folder without git, with its worker and its newest snapshot.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::Url;
use tokio::sync::{oneshot, watch};
use tornado_base::RelPath;
use tornado_workspace::{Board, Events, Snapshot, Worker};

#[derive(Clone)]
pub(crate) struct Published {
    pub snapshot: Snapshot,
    pub board: Arc<Board>,
}

pub(crate) struct Project {
    pub root: PathBuf,
    /// The root as the editor spells it, which may be through a link.
    shown_root: PathBuf,
    pub published: watch::Receiver<Option<Published>>,
    /// Whether a snapshot is being worked on.
    pub is_busy: watch::Receiver<bool>,
    worker: Worker,
}

impl Project {
    /// `shown` is the editor's spelling of the root or of something below it.
    pub fn start(first: Snapshot, shown: &Path, on_publish: impl Fn() + Send + 'static) -> Self {
        let root = first.root().to_owned();
        let shown_root = shown
            .ancestors()
            .find(|folder| tornado_workspace::real_path(folder) == root)
            .unwrap_or(&root)
            .to_owned();
        let ((publisher, published), (activity, is_busy)) =
            (watch::channel(None), watch::channel(true));
        let worker = Worker::start(first, move |snapshot| {
            activity.send_replace(true);
            let board = snapshot.get::<Board>().inspect_err(|error| tracing::error!("{error}"));
            activity.send_replace(false);
            let board = board.ok()?;
            let replaced = publisher
                .send_replace(Some(Published { snapshot: snapshot.clone(), board: board.clone() }));
            on_publish();
            // Freed here, so that no request waits for it.
            drop(replaced);
            board.expires
        });
        Self { root, shown_root, published, is_busy, worker }
    }

    pub fn newest(&self) -> Option<Published> {
        self.published.borrow().clone()
    }

    /// Waits only if there has been no snapshot yet.
    pub async fn ready(&self) -> Option<Published> {
        self.published.clone().wait_for(Option::is_some).await.ok()?.clone()
    }

    /// The project as it is now, which the watcher may not have published yet. None once closed.
    pub async fn current(&self) -> Option<Snapshot> {
        let (give, given) = oneshot::channel();
        self.worker.current(|snapshot| _ = give.send(snapshot));
        given.await.ok()
    }

    pub async fn refresh(&self, events: Events) {
        let (done, is_done) = oneshot::channel();
        self.worker.refresh(events, || _ = done.send(()));
        _ = is_done.await;
    }

    pub fn notice(&self, events: Events) {
        self.worker.notice(events);
    }

    pub fn uri(&self, path: &RelPath) -> Option<Url> {
        Url::from_file_path(path.on_disk(&self.shown_root)).ok()
    }

    /// The editor's spelling of any file, inside the project or not.
    pub fn uri_of_file(&self, file: &Path) -> Option<Url> {
        RelPath::within(&self.root, file)
            .map_or_else(|| Url::from_file_path(file).ok(), |path| self.uri(&path))
    }

    pub fn name(&self) -> String {
        self.root.file_name().unwrap_or_default().to_string_lossy().into()
    }
}
