//! Telling a mistyped area from a subject that has no files, such as `locking`.

use std::collections::BTreeSet;

use tornado_base::{Error, FileKind, RelPath, Result, text};

use crate::rules::{Hunt, own_files};

impl Hunt {
    /// For a new name that matches no file. Nothing could ever reopen such an area, so a slip
    /// would end up reviewed enough for good.
    pub(crate) fn refuse_slip(&self, name: &str) -> Result<()> {
        let is_path = name.contains(['/', '.', '*']) && !name.contains(' ');
        let own_files = own_files::folder_of(&RelPath::new(name)).map(|folder| folder.to_string());
        let next = match self.nearest(own_files.as_deref().unwrap_or(name), is_path) {
            Some(near) if own_files.as_ref().is_some_and(|folder| *folder != near) => {
                format!("Did you mean {near}/*?")
            }
            Some(near) => format!("Did you mean {near}?"),
            None if is_path => "Check the spelling".into(),
            None => return Ok(()),
        };
        Err(Error::new(format!("{name} matches no file of the project")).next(next))
    }

    /// The known area, folder or file whose name, or the tail of it, is nearest to `typed`.
    fn nearest(&self, typed: &str, is_path: bool) -> Option<String> {
        let files = self.tree.files();
        let folders: BTreeSet<_> = files.iter().flat_map(RelPath::folders).collect();
        let folders = folders.into_iter().filter(|it| !it.is_empty()).map(RelPath::new);
        // `security` is a subject, even beside a SECURITY.md.
        let files = files.iter().filter(|file| is_path || FileKind::of(file).counts()).cloned();
        let known = self.areas.list.iter().map(|area| area.name.clone());
        let names: Vec<_> = known.chain(folders.chain(files).map(|it| it.to_string())).collect();

        let near = |typed: &str| {
            let slips = names.iter().filter_map(|name| Some((slips(typed, name)?, name)));
            slips.min_by_key(|(slips, _)| *slips).map(|(_, name)| name.clone())
        };
        // A folder may have been left out of the middle.
        near(typed).or_else(|| near(typed.rsplit_once('/')?.1))
    }
}

/// Between `typed` and as much of the end of `path`, with or without its extension.
fn slips(typed: &str, path: &str) -> Option<usize> {
    let slash = path.rmatch_indices('/').nth(typed.matches('/').count());
    let tail = &path[slash.map_or(0, |(at, _)| at + 1)..];
    let stem = tail.rsplit_once('.').map_or(tail, |(stem, _)| stem);
    text::slips(typed, tail).or_else(|| Some(text::slips(typed, stem)? + 1))
}
