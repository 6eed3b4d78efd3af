//! The user's own folder for each project, where pages, forms, drafts and permissions are kept.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use tornado_base::{Context, Result, sha256, store};

/// Holds the project's root, so that a file kept beside it can be traced back.
const NAME_TAG: &str = "repository";

fn home() -> Result<PathBuf> {
    let folders = etcetera::choose_base_strategy().context("cannot find the home folder")?;
    Ok(folders.state_dir().unwrap_or_else(|| folders.data_dir()).join("tornado"))
}

/// Where the project's folder is, or would be.
pub fn location(root: &Path) -> Result<PathBuf> {
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    Ok(home()?.join(format!("{name}-{}", fingerprint(root.as_os_str().as_encoded_bytes()))))
}

/// The project's folder, made if need be.
pub fn folder(root: &Path) -> Result<PathBuf> {
    let folder = location(root)?;
    store::create_once(&folder.join(NAME_TAG), root.to_string_lossy().as_bytes())?;
    dunce::canonicalize(&folder).context(folder.display())
}

/// The root of the project that a file is kept for, if it is one of these.
pub fn project_of(file: &Path) -> Option<PathBuf> {
    let home = dunce::canonicalize(home().ok()?).ok()?;
    let folder = file.ancestors().find(|folder| folder.parent() == Some(&home))?;
    store::read_text(&folder.join(NAME_TAG), 1 << 16).ok()?.map(PathBuf::from)
}

/// Twelve hexadecimal digits, for telling file names apart.
pub fn fingerprint(content: &[u8]) -> String {
    sha256(content)[..12].into()
}
