//! The move as lines for a POSIX shell.

use std::collections::BTreeSet;
use std::fmt::Write;

use tornado_base::{RelPath, text};

#[derive(Clone, Copy)]
pub enum Tracking {
    InGit,
    /// `git mv` refuses such a file.
    Untracked,
}

/// To be run in the project's root.
pub fn commands(
    renames: &[(RelPath, RelPath)],
    tracking: impl Fn(&RelPath) -> Tracking,
    exists: impl Fn(&RelPath) -> bool,
) -> Vec<String> {
    let folders: BTreeSet<_> = renames.iter().map(|(_, to)| to.folder()).collect();
    let missing = folders.iter().filter(|folder| !exists(folder));
    let mut lines: Vec<_> = missing.map(|it| format!("mkdir -p {}", word(it.as_bytes()))).collect();
    for (from, to) in renames {
        let program = match tracking(from) {
            Tracking::InGit => "git mv",
            Tracking::Untracked => "mv -n",
        };
        lines.push(format!("{program} {} {}", word(from.as_bytes()), word(to.as_bytes())));
    }
    lines
}

pub fn change_folder(folder: &[u8]) -> String {
    format!("cd {}", word(folder))
}

/// A path as one argument that is no option, in printable characters, so that it survives a page.
fn word(path: &[u8]) -> String {
    let path = if path.starts_with(b"-") { [b"./", path].concat() } else { path.to_vec() };
    let readable = str::from_utf8(&path).ok().filter(|path| text::printable(path) == *path);
    if let Some(quoted) = readable.and_then(|path| shlex::try_quote(path).ok()) {
        return quoted.into();
    }
    let mut format = String::new();
    for byte in path {
        if byte.is_ascii_alphanumeric() || b"/._-".contains(&byte) {
            format.push(byte.into());
        } else {
            _ = write!(format, "\\{byte:03o}");
        }
    }
    format!("\"$(printf '{format}')\"")
}
