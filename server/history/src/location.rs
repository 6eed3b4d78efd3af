//! Where a repository is: found by its `.git`, or named by `GIT_DIR`, `GIT_WORK_TREE`,
//! `GIT_INDEX_FILE` and `core.worktree`.
//!
//! Hooks, and editors that git starts, inherit those variables. They describe one repository, so
//! they are read once, and every other repository is opened without them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use tornado_base::{Error, Result};

const GIT_DIR: &str = "GIT_DIR";
const WORK_TREE: &str = "GIT_WORK_TREE";
const INDEX_FILE: &str = "GIT_INDEX_FILE";

/// The folder that tornado was started for, and the repository that was named for it.
static NAMED: OnceLock<(PathBuf, Result<Location>)> = OnceLock::new();

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Location {
    pub git_dir: PathBuf,
    /// None if it is bare.
    pub work_tree: Option<PathBuf>,
    /// None for the usual one.
    pub index: Option<PathBuf>,
    /// Whether only `GIT_DIR` leads to it. git then opens it whoever owns it.
    pub is_vouched_for: bool,
}

/// Makes a command in `folder` use the repository that git would use there, unless `-C` has led
/// into another than the one that the variables were set for.
pub fn locate_for_command(folder: &Path) {
    let Ok(folder) = dunce::canonicalize(folder) else { return };
    let own = Location::above(&folder);
    let started_in = dunce::canonicalize(".").ok().filter(|it| *it != folder);
    let meant = started_in.filter(|_| has_variables()).and_then(|it| Location::as_git(&it).ok()?);
    let named = match (meant, &own) {
        (Some(meant), Some(own)) if meant.git_dir != own.git_dir && !meant.holds(&folder) => {
            Ok(Some(own.clone().with_configured_work_tree()))
        }
        // A relative GIT_DIR may hold only where it was set.
        (Some(meant), _) if meant.holds(&folder) => Location::as_git(&folder).or(Ok(Some(meant))),
        _ => Location::as_git(&folder),
    };
    if named != Ok(own)
        && let Some(named) = named.transpose()
    {
        _ = NAMED.set((folder, named));
    }
}

/// Makes a server that starts in `folder` use the named repository for the folders of its work
/// tree. A server outlives the git command that set `GIT_INDEX_FILE`, so that is left out.
pub fn locate_for_server(folder: &Path) {
    let Some(folder) = dunce::canonicalize(folder).ok().filter(|_| has_variables()) else { return };
    let Ok(Some(named)) = Location::as_git(&folder) else { return };
    // An editor starts a server in whichever project it opens, so `.` says nothing there.
    let is_fixed = variable(WORK_TREE).is_some_and(|it| it.is_absolute());
    let is_meant = is_fixed || Location::above(&folder).is_none();
    // The home folder is never a project, and would take those inside it along.
    let is_home = std::env::home_dir().is_some_and(|home| canonical(&home) == named.root());
    if is_meant && !is_home {
        _ = NAMED.set((named.root().into(), Ok(Location { index: None, ..named })));
    }
}

/// Fails if the variables name something that is not there.
pub fn require_named_repository() -> Result<()> {
    match NAMED.get() {
        Some((_, Err(error))) => Err(error.clone()),
        _ => Ok(()),
    }
}

/// Gives a program the variables by which git finds the repository of the folder that it runs in.
pub fn pass_repository_to(program: &mut Command) {
    program.env_remove(GIT_DIR).env_remove(WORK_TREE).env_remove(INDEX_FILE);
    let Some(named) = program.get_current_dir().and_then(Location::named_at) else { return };
    if let Some(index) = &named.index {
        program.env(INDEX_FILE, index);
    }
    if !named.is_usual() {
        program.env(GIT_DIR, &named.git_dir);
        if let Some(work_tree) = &named.work_tree {
            program.env(WORK_TREE, work_tree);
        }
    }
}

impl Location {
    /// The repository that holds `folder`, whether or not it can be opened.
    pub fn of(folder: &Path) -> Option<Self> {
        match NAMED.get() {
            Some((start, Ok(named))) if start == folder || named.holds(folder) => {
                Some(named.clone())
            }
            _ => Self::above(folder),
        }
    }

    /// The named repository, if this is its root.
    pub fn named_at(root: &Path) -> Option<&'static Self> {
        NAMED.get()?.1.as_ref().ok().filter(|named| named.root() == root)
    }

    pub fn root(&self) -> &Path {
        self.work_tree.as_ref().unwrap_or(&self.git_dir)
    }

    /// Whether a search from its root would have found it.
    pub fn is_usual(&self) -> bool {
        Self::above(self.root()).is_some_and(|found| found == Self { index: None, ..self.clone() })
    }

    /// Whether `folder` is in its work tree, and in no repository nested there.
    fn holds(&self, folder: &Path) -> bool {
        folder.starts_with(self.root())
            && Self::above(folder).is_none_or(|own| self.root().starts_with(own.root()))
    }

    /// By the nearest `.git` alone.
    fn above(folder: &Path) -> Option<Self> {
        let options = gix::discover::upwards::Options {
            // Ownership is judged on opening, where a refusal can be explained.
            trust: gix::discover::upwards::TrustPolicy::Assume(gix::sec::Trust::Full),
            match_ceiling_dir_or_error: false,
            ..Default::default()
        };
        let (found, _) = gix::discover::upwards_opts(folder, options.apply_environment()).ok()?;
        let (git_dir, work_tree) = found.into_repository_and_work_tree_directories();
        let work_tree = work_tree.map(dunce::canonicalize).transpose().ok()?;
        let git_dir = dunce::canonicalize(git_dir).ok()?;
        Some(Self { git_dir, work_tree, index: None, is_vouched_for: false })
    }

    /// What git would use if it were run in `folder`.
    fn as_git(folder: &Path) -> Result<Option<Self>> {
        let own = Self::above(folder);
        let found = match variable(GIT_DIR).map(|it| git_dir_at(&folder.join(it))).transpose()? {
            // git takes `folder` for the top even here, and so sees every file as deleted.
            Some(git_dir) if own.as_ref().is_some_and(|own| own.git_dir == git_dir) => own,
            Some(git_dir) => {
                let is_bare = setting(&git_dir, |it| it.boolean("core.bare").ok()?) == Some(true);
                let work_tree = (!is_bare).then(|| folder.into());
                Some(Self { git_dir, work_tree, index: None, is_vouched_for: true })
            }
            None => own,
        };
        let Some(mut found) = found.map(Self::with_configured_work_tree) else { return Ok(None) };
        if let Some(work_tree) = variable(WORK_TREE).map(|it| canonical(&folder.join(it))) {
            if !work_tree.is_dir() {
                return Err(misnamed(WORK_TREE, &work_tree, "a folder"));
            }
            found.work_tree = Some(work_tree);
        }
        // git moves to the top of the work tree before it reads the index.
        let top = if folder.starts_with(found.root()) { found.root() } else { folder };
        let index = variable(INDEX_FILE).map(|it| canonical(&top.join(it)));
        found.index = index.filter(|index| *index != found.git_dir.join("index"));
        Ok(Some(found))
    }

    /// Someone else's repository does not get to choose the folder that tornado reads and writes.
    fn with_configured_work_tree(self) -> Self {
        let is_owned = || gix::sec::identity::is_path_owned_by_current_user(&self.git_dir);
        let configured = setting(&self.git_dir, |config| {
            let is_bare = config.boolean("core.bare").ok()? == Some(true);
            gix::path::from_bstring(config.string("core.worktree").filter(|_| !is_bare)?).ok()
        });
        let configured = configured.filter(|_| self.is_vouched_for || is_owned().unwrap_or(false));
        let Some(configured) = configured else { return self };
        Self { work_tree: Some(canonical(&self.git_dir.join(configured))), ..self }
    }
}

/// `path` may be a `.git` file, which leads to the folder.
fn git_dir_at(path: &Path) -> Result<PathBuf> {
    if gix::discover::is_git(path).is_err() {
        return Err(misnamed(GIT_DIR, path, "a git repository"));
    }
    let linked = path.is_file().then(|| gix::discover::path::from_gitdir_file(path).ok()).flatten();
    Ok(canonical(linked.as_deref().unwrap_or(path)))
}

/// From the files that git takes the layout from. A linked work tree has only the first.
fn setting<T>(git_dir: &Path, read: impl Fn(&gix::config::File) -> Option<T>) -> Option<T> {
    ["config.worktree", "config"].into_iter().find_map(|name| {
        let source = gix::config::Source::Local;
        read(&gix::config::File::from_path_no_includes(git_dir.join(name), source).ok()?)
    })
}

fn misnamed(variable: &str, path: &Path, what: &str) -> Error {
    Error::new(format!("{variable} names {}, which is not {what}", path.display()))
        .next(format!("Correct {variable}, or unset it"))
}

fn has_variables() -> bool {
    [GIT_DIR, WORK_TREE, INDEX_FILE].into_iter().any(|name| variable(name).is_some())
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(Into::into)
}

pub(crate) fn canonical(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.into())
}
