//! The files that git ignores, where code could have been put out of sight.

use std::collections::{BTreeSet, VecDeque};

use tornado_base::{FileKind, RelPath, Result, kind};

use crate::Snapshot;

/// Ignored folders can be vast. The shallowest entries are looked at first.
const MOST_ENTRIES: usize = 50_000;
/// Their tools replace what is in them, so no code can be kept there.
const NEVER_ENTERED: [&[u8]; 3] = [b".git", b"node_modules", b"site-packages"];

fn extension(path: &RelPath) -> &[u8] {
    path.name().rsplit(|&byte| byte == b'.').next().unwrap_or_default()
}

impl Snapshot {
    /// Whether an ignored file is where a tool would put its copy of `source`: in build output or
    /// among packages, or under another extension.
    pub fn may_be_output(ignored: &RelPath, source: &RelPath) -> bool {
        matches!(FileKind::of(ignored), FileKind::Built | FileKind::Vendored)
            || extension(ignored) != extension(source)
    }

    /// Those that end as one of `models` does, or as any code does. Other checkouts are passed over.
    pub fn ignored_files_like(&self, models: &[RelPath]) -> Result<Vec<RelPath>> {
        if models.is_empty() {
            return Ok(Vec::new());
        }
        // No watch reports on ignored files.
        self.never_carry_over();
        let extensions: BTreeSet<_> = models.iter().map(extension).collect();
        let listing = self.listing()?;
        let mut folders: VecDeque<_> = listing.folders().keys().cloned().collect();
        let (mut found, mut entries) = (Vec::new(), 0);
        while let Some(folder) = folders.pop_front().filter(|_| entries < MOST_ENTRIES) {
            let on_disk = folder.on_disk(self.root());
            if !folder.is_root() && on_disk.join(".git").exists() {
                continue;
            }
            for entry in on_disk.read_dir().into_iter().flatten().flatten() {
                let path = folder.join(entry.file_name().as_encoded_bytes());
                if NEVER_ENTERED.contains(&path.name()) || listing.contains(&path) {
                    continue;
                }
                entries += 1;
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push_back(path);
                } else if extensions.contains(extension(&path)) || kind::is_code(&path) {
                    found.push(path);
                }
            }
        }
        Ok(found)
    }
}
