//! Scratch copies of a clone: to write in, or with its objects stored another way.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use tornado_testkit::Run;

use crate::measure::command;

const PACKS: usize = 50;

/// Removed when dropped.
pub struct Scratch {
    pub root: PathBuf,
    _folder: tempfile::TempDir,
}

impl Scratch {
    fn made_by(make: impl FnOnce(&Path)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        make(&root);
        // Files as new as the index have to be read to be trusted. A moment later they are not.
        std::thread::sleep(Duration::from_millis(1500));
        Run::of(command(&root, "git status").env_remove("GIT_OPTIONAL_LOCKS")).exits(0);
        Self { root, _folder: folder }
    }

    /// It borrows the clone's own packs.
    pub fn of(clone: &Path) -> Self {
        Self::made_by(|root| {
            Run::of(command(root, "git clone --quiet --shared").arg(clone).arg(".")).exits(0);
        })
    }

    /// As many fetches leave it.
    pub fn in_many_packs(clone: &Path) -> Self {
        Self::received(clone, PACKS, "git index-pack --stdin")
    }

    /// As committing leaves it, until git next tidies up.
    pub fn all_loose(clone: &Path) -> Self {
        Self::received(clone, 1, "git unpack-objects -q")
    }

    fn received(clone: &Path, parts: usize, receiver: &str) -> Self {
        let listed = Run::of(&mut command(clone, "git rev-list --first-parent --reverse HEAD"));
        let commits: Vec<_> = listed.stdout.lines().collect();
        Self::made_by(|root| {
            Run::of(&mut command(root, "git init --quiet --initial-branch=main")).exits(0);
            let mut known = String::new();
            for tip in commits.chunks(commits.len().div_ceil(parts)).filter_map(<[_]>::last) {
                let mut sender =
                    command(clone, "git pack-objects -q --revs --delta-base-offset --stdout");
                let mut sender =
                    sender.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
                write!(sender.stdin.take().unwrap(), "{tip}\n{known}").unwrap();
                Run::of(command(root, receiver).stdin(sender.stdout.take().unwrap())).exits(0);
                assert!(sender.wait().unwrap().success());
                known = format!("^{tip}\n");
            }
            Run::of(command(root, "git reset --quiet --hard").arg(commits.last().unwrap()))
                .exits(0);
        })
    }
}
