//! A way to learn that the watcher has reported everything that has happened so far.
//!
//! inotify has one queue for all of a watcher's watches, in order. So once it reports a write to a
//! file of our own, it has reported all that came before. No other system promises that.

use std::fs::File;
use std::path::{Path, PathBuf};

pub(super) struct Bell {
    /// It has no name in any folder, so nothing is left behind.
    file: File,
    path: PathBuf,
}

impl Bell {
    #[cfg(target_os = "linux")]
    pub fn new() -> Option<Self> {
        use std::os::fd::AsRawFd;
        let file = tempfile::tempfile().ok()?;
        Some(Self { path: format!("/proc/self/fd/{}", file.as_raw_fd()).into(), file })
    }

    #[cfg(not(target_os = "linux"))]
    pub fn new() -> Option<Self> {
        None
    }

    /// What to watch, and what its reports name.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// It causes one report. False if it could not be rung.
    pub fn ring(&self) -> bool {
        self.file.set_len(0).is_ok()
    }
}
