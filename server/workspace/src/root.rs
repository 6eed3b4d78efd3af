//! Where a project and its files really are.

use std::path::{Path, PathBuf};

use tornado_base::{Context, Error, Result};
use tornado_history::Repo;

/// The root of the git work tree that holds `folder`, or else `folder` itself.
pub fn find_root(folder: &Path) -> Result<PathBuf> {
    let folder =
        dunce::canonicalize(folder).context(format_args!("cannot open {}", folder.display()))?;
    if !folder.is_dir() {
        return Err(Error::new(format!("{} is not a folder", folder.display())));
    }
    tornado_history::require_named_repository()?;
    Ok(Repo::root_above(&folder).unwrap_or(folder))
}

/// `path` with the links among its folders resolved. A linked file keeps its own name, and what
/// does not exist yet is kept as it is spelt.
pub fn real_path(path: &Path) -> PathBuf {
    let mut resolved = path.ancestors().skip(usize::from(!path.is_dir())).filter_map(|folder| {
        Some((dunce::canonicalize(folder).ok()?, path.strip_prefix(folder).ok()?))
    });
    resolved.next().map_or_else(
        || path.into(),
        |(folder, rest)| folder.components().chain(rest.components()).collect(),
    )
}
