//! Reading and writing state that other processes share. Every write locks, re-reads, decides
//! and then writes; reading writes nothing.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::kind::MARKER_WINDOW;
use crate::{Context, Error, RelPath, Result, text};

/// An exclusive `flock`, released on drop or when the process dies.
#[must_use]
pub struct Lock {
    _held: File,
}

impl Lock {
    /// Waits for the lock file, creating it if need be. It stays on disk, since removing it would
    /// let two processes each lock a different file.
    pub fn acquire(lock_file: &Path) -> Result<Self> {
        let acquire = || {
            create_folder_of(lock_file)?;
            // Windows does not lock a file that is open for appending alone.
            let file = File::options().create(true).read(true).append(true).open(lock_file)?;
            file.lock()?;
            io::Result::Ok(Self { _held: file })
        };
        acquire().context(format_args!("cannot lock {}", lock_file.display()))
    }

    /// Waits out any writer and keeps the next one waiting, so that several files are read as one.
    /// It creates nothing: None means that nothing has ever locked here.
    pub fn share(lock_file: &Path) -> Option<Self> {
        let file = File::open(lock_file.is_file().then_some(lock_file)?).ok()?;
        file.lock_shared().ok().map(|()| Self { _held: file })
    }
}

/// Where `path` is on disk, provided that no symbolic link on the way could lead a write elsewhere.
pub fn confine(root: &Path, path: &RelPath) -> Result<PathBuf> {
    let target = path.on_disk(root);
    match target.ancestors().take_while(|step| *step != root).find(|step| step.is_symlink()) {
        Some(link) => Err(Error::new(format!("{} is a symbolic link", link.display()))
            .next("tornado does not write through links: put the real file or folder there")),
        None => Ok(target),
    }
}

/// A file's bytes, or None if it does not exist. One over `limit` bytes is refused unread.
pub fn read(path: &Path, limit: u64) -> Result<Option<Vec<u8>>> {
    let doing = || format!("cannot read {}", path.display());
    match fs::metadata(path) {
        Err(error)
            if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            Ok(None)
        }
        Err(error) => Err(error).context(doing()),
        // Opening a pipe or a device could wait for ever.
        Ok(metadata) if !metadata.is_file() => Err("it is not a regular file").context(doing()),
        Ok(metadata) if metadata.len() > limit => Err(over(limit)).context(doing()),
        Ok(_) => fs::read(path).map(Some).context(doing()),
    }
}

/// Why a file of more than `limit` bytes is refused.
pub fn over(limit: u64) -> String {
    format!("it is over the limit of {}", text::size(limit))
}

/// [`read`], then [`text::decode`].
pub fn read_text(path: &Path, limit: u64) -> Result<Option<String>> {
    let Some(bytes) = read(path, limit)? else { return Ok(None) };
    let text = text::decode(&bytes).context(format_args!("cannot read {}", path.display()))?;
    Ok(Some(text.into_owned()))
}

/// As much of a regular file's start as can hold a generated marker.
pub fn read_head(path: &Path) -> io::Result<Vec<u8>> {
    let mut head = [0; MARKER_WINDOW];
    let length = File::open(path)?.read(&mut head)?;
    Ok(head[..length].into())
}

/// Appends whole lines and syncs them, under the caller's lock. A last line without its newline
/// gets one first, and a write that fails part-way is taken back.
pub fn append_lines(_lock: &Lock, path: &Path, lines: &[u8]) -> Result<()> {
    let append = || {
        let mut file = File::options().create(true).read(true).append(true).open(path)?;
        let length = file.metadata()?.len();
        let mut last = [b'\n'];
        if length > 0 {
            file.seek(SeekFrom::End(-1))?;
            file.read_exact(&mut last)?;
        }
        let separator: &[u8] = if last == [b'\n'] { b"" } else { b"\n" };
        // On Windows, a handle that appends cannot shorten its file.
        let take_back = || File::options().write(true).open(path)?.set_len(length);
        file.write_all(&[separator, lines].concat())
            .and_then(|()| file.sync_data())
            .inspect_err(|_| drop(take_back()))?;
        if length == 0 { sync_folder_of(path) } else { Ok(()) }
    };
    append().context(format_args!("cannot append to {}", path.display()))
}

/// Replaces a file whole: a reader, or a crash, sees the old content or the new.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let replace = || {
        let draft = synced_draft(path, content)?;
        if let Ok(old) = fs::metadata(path) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.persist(path)?;
        sync_folder_of(path)
    };
    replace().context(format_args!("cannot write {}", path.display()))
}

/// Writes a file whole unless it exists. True if this call made it.
pub fn create_once(path: &Path, content: &[u8]) -> Result<bool> {
    let create = || match synced_draft(path, content)?.persist_noclobber(path) {
        Ok(_) => sync_folder_of(path).map(|()| true),
        Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(failure) => Err(failure.error),
    };
    if path.exists() {
        Ok(false)
    } else {
        create().context(format_args!("cannot write {}", path.display()))
    }
}

fn synced_draft(path: &Path, content: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let folder = create_folder_of(path)?;
    // `File::create_new` honours the umask, where tempfile's own mode is private.
    let mut draft =
        tempfile::Builder::new().prefix(".tmp.").make_in(folder, |name| File::create_new(name))?;
    draft.write_all(content)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn create_folder_of(path: &Path) -> io::Result<&Path> {
    let folder = folder_of(path);
    fs::create_dir_all(folder).map(|()| folder)
}

/// A new name is durable only once its folder is synced. Windows cannot open a folder to do so.
fn sync_folder_of(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder_of(path))?.sync_all() } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_append_never_joins_an_unfinished_line() {
        let folder = tempfile::tempdir().unwrap();
        let log = folder.path().join("log");
        fs::write(&log, "torn").unwrap();
        append_lines(&Lock::acquire(&folder.path().join("log.lock")).unwrap(), &log, b"new\n")
            .unwrap();
        assert_eq!(fs::read_to_string(&log).unwrap(), "torn\nnew\n");
    }

    #[test]
    fn create_once_keeps_the_first_content() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("deep/file");
        assert_eq!((create_once(&file, b"one"), create_once(&file, b"two")), (Ok(true), Ok(false)));
        assert_eq!(read(&file, 3), Ok(Some(b"one".to_vec())));
        assert!(read(&file, 2).unwrap_err().cause.contains("over the limit"));
    }

    #[cfg(unix)]
    #[test]
    fn a_link_cannot_lead_a_write_outside() {
        let folder = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink("elsewhere", folder.path().join("state")).unwrap();
        assert!(confine(folder.path(), &RelPath::new("state/log")).is_err());
        assert!(confine(folder.path(), &RelPath::new("other/log")).is_ok());
    }
}
