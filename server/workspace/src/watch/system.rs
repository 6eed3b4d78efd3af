//! What this operating system's watches can and cannot do.

use std::path::Path;

use notify::{EventHandler, EventKindMask, RecommendedWatcher, Watcher};

/// inotify takes one watch per folder from an allowance that all the user's programs share.
/// Elsewhere one watch covers a whole tree.
pub(super) const WATCHES_EACH_FOLDER: bool = cfg!(any(target_os = "linux", target_os = "android"));
const FOLDER_LIMIT: usize = 16_384;

pub(crate) fn native(report: impl EventHandler) -> notify::Result<Box<dyn Watcher>> {
    // Anything beyond the core kinds would report tornado's own reads.
    let config =
        notify::Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
    Ok(Box::new(RecommendedWatcher::new(report, config)?))
}

/// How many folders one project may have watches on.
pub(super) fn folder_limit() -> usize {
    let allowance = std::fs::read_to_string("/proc/sys/fs/inotify/max_user_watches").ok();
    let allowance = allowance.and_then(|text| text.trim().parse::<usize>().ok());
    allowance.map_or(FOLDER_LIMIT, |allowance| FOLDER_LIMIT.min(allowance / 2))
}

/// Whether another machine can change `folder`, of which a watch accepted here says nothing.
#[cfg(target_os = "linux")]
pub(super) fn is_shared(folder: &Path) -> bool {
    // From statfs(2): NFS, SMB, SMB2, CIFS, 9P (WSL's drives), FUSE (sshfs), Ceph, AFS, VirtualBox.
    const KINDS: [u32; 9] = [
        0x6969,
        0x517b,
        0xfe53_4d42,
        0xff53_4d42,
        0x0102_1997,
        0x6573_5546,
        0x00c3_6400,
        0x5346_414f,
        0x786f_4256,
    ];
    rustix::fs::statfs(folder).is_ok_and(|found| KINDS.contains(&(found.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
pub(super) fn is_shared(_: &Path) -> bool {
    false
}

/// Tells a folder from another that has taken its name.
#[cfg(unix)]
pub(super) fn identity(folder: &Path) -> Option<u64> {
    Some(std::os::unix::fs::MetadataExt::ino(&folder.metadata().ok()?))
}

#[cfg(not(unix))]
pub(super) fn identity(_: &Path) -> Option<u64> {
    None
}
