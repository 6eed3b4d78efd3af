//! Finding and opening a repository.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::BString;
use gix::index::State;
use tornado_base::{Context, Error, RelPath, Result};

use crate::location::{Location, canonical};
use crate::objects::{OBJECT_LIMIT, Objects};
use crate::tree;
use crate::{Id, Index};

/// gitrepository-layout forbids reading a repository that names any other.
const EXTENSIONS: [&str; 10] = [
    "compatobjectformat",
    "noop",
    "noop-v1",
    "objectformat",
    "partialclone",
    "preciousobjects",
    "refstorage",
    "relativeworktrees",
    "submodulepathconfig",
    "worktreeconfig",
];

pub struct Repo {
    gix: gix::ThreadSafeRepository,
    root: PathBuf,
    /// Where it is set, this stands in for the files on disk.
    pub(crate) staged: Option<Arc<Index>>,
}

impl Repo {
    /// The root of the repository that holds `folder`, whether or not it can be opened.
    pub fn root_above(folder: &Path) -> Option<PathBuf> {
        Location::of(folder).map(|found| found.root().into())
    }

    pub fn open(root: &Path) -> Result<Self> {
        if Self::root_above(root).is_none() {
            return Err(Error::new(format!("{} is not in a git repository", root.display())).next(
                "Go to a folder that is in one, or make this one a repository with git init",
            ));
        }
        // The index is only compared with, so its checksum is not worth a tenth of the run.
        let mut settings = vec![
            BString::from("index.skipHash=true"),
            format!("gitoxide.objects.allocLimit={OBJECT_LIMIT}").into(),
        ];
        // This keeps gix from applying the variables of one repository to all.
        let mut options = gix::open::Options::default().clone_without_trust();
        let named = Location::named_at(root);
        if let Some(index) = named.and_then(|it| it.index.as_ref()) {
            let index = index.as_os_str().as_encoded_bytes();
            settings.push([b"gitoxide.core.indexFile=", index].concat().into());
        }
        let elsewhere = named.filter(|it| !it.is_usual());
        if elsewhere.is_some_and(|it| it.is_vouched_for) {
            options = options.with_enforced_trust(gix::sec::Trust::Full);
        }
        let options = options.bail_if_untrusted(true).config_overrides(settings);
        let place = elsewhere.map_or(root, |it| &it.git_dir);
        let mut gix = gix::ThreadSafeRepository::open_opts(place, options).map_err(|error| {
            let cause = error.probable_cause().to_string();
            let refusal = Error::new(format!("cannot open the repository: {cause}"));
            if cause.contains("not owned") {
                refusal
                    .next("If you trust it, add it to safe.directory in git's global settings")
                    .in_terminal(format!(
                        "git config --global --add safe.directory {}",
                        root.display()
                    ))
            } else {
                refusal.next("See whether git itself can read it").in_terminal("git status")
            }
        })?;
        if let Some(Location { work_tree, .. }) = elsewhere {
            let mut local = gix.to_thread_local();
            let doing = format_args!("cannot open the work tree {}", root.display());
            local.set_workdir(work_tree.clone()).context(doing)?;
            gix = local.into_sync();
        }
        let repo = Self { gix, root: root.into(), staged: None };
        repo.require_usual_layout().map(|()| repo)
    }

    /// gix opens these, and tornado would then not give git's answer.
    fn require_usual_layout(&self) -> Result<()> {
        if let Some(elsewhere) = self.gix.work_dir().map(canonical).filter(|it| *it != self.root) {
            return Err(Error::new(format!(
                "core.worktree puts the files in {}",
                elsewhere.display()
            ))
            .next("Open that folder, with GIT_DIR set to this repository's .git"));
        }
        let local = self.local();
        let config = local.config_snapshot();
        let is_extended = config.integer("core.repositoryFormatVersion") == Some(1);
        let sections = config.plumbing().sections_by_name("extensions").into_iter().flatten();
        let mut names = sections
            .flat_map(|it| it.value_names().map(|name| name.to_string()).collect::<Vec<_>>());
        match names.find(|name| is_extended && !EXTENSIONS.contains(&&*name.to_lowercase())) {
            Some(name) => Err(Error::new(format!("the repository needs git's extension {name}"))
                .next("This version of tornado does not know it")),
            None => Ok(()),
        }
    }

    /// Whether it keeps only a few files of a folder that is not its own, as for dotfiles.
    pub fn has_only_tracked_files(&self) -> bool {
        let hides_untracked = || {
            let shown = self.local().config_snapshot().boolean("status.showUntrackedFiles");
            shown == Some(false)
        };
        Location::named_at(&self.root).is_some_and(|it| hides_untracked() && !it.is_usual())
    }

    /// Whether a key of git's configuration is true.
    pub(crate) fn is_set(&self, key: &str) -> bool {
        self.local().config_snapshot().boolean(key) == Some(true)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// What the project calls itself in any clone: the end of `origin`'s address.
    pub fn name(&self) -> Option<String> {
        let address = self.local().config_snapshot().string("remote.origin.url")?.to_string();
        let address = address.trim_end_matches('/').trim_end_matches(".git");
        address.rsplit(['/', '\\', ':']).find(|name| !name.is_empty()).map(Into::into)
    }

    /// The address that git would put on a commit made here.
    pub fn author_email(&self) -> Option<String> {
        Some(self.local().author()?.ok()?.email.to_string())
    }

    pub fn is_bare(&self) -> bool {
        self.gix.work_dir().is_none()
    }

    /// Whether some of its files are not on disk: it is bare, or a sparse checkout.
    pub fn leaves_files_out(&self) -> bool {
        self.is_bare() || self.is_set("core.sparseCheckout")
    }

    /// The ignore file that holds in all of the user's repositories.
    pub fn users_ignore_file(&self) -> Result<Option<PathBuf>> {
        self.users_file("core.excludesFile", "ignore")
    }

    /// The attributes that hold in all of the user's repositories.
    pub fn users_attributes_file(&self) -> Result<Option<PathBuf>> {
        self.users_file("core.attributesFile", "attributes")
    }

    fn users_file(&self, key: &str, usual_name: &str) -> Result<Option<PathBuf>> {
        let configured = self.local().config_snapshot().trusted_path(key);
        let usual = || gix::path::env::xdg_config(usual_name, &mut gix::path::env::var);
        Ok(configured.context(format_args!("cannot read {key}"))?.or_else(usual))
    }

    /// The files that git's configuration came from, and those where a user's own would be.
    pub fn config_files(&self) -> BTreeSet<PathBuf> {
        let local = self.local();
        let config = local.config_snapshot();
        let read = config.plumbing().sections().filter_map(|section| section.meta().path.clone());
        let users = [gix::config::Source::Git, gix::config::Source::User];
        let place = |source: gix::config::Source| source.storage_location(&mut gix::path::env::var);
        read.chain(users.into_iter().filter_map(place)).collect()
    }

    /// Where this work tree's HEAD and index are.
    pub fn git_dir(&self) -> PathBuf {
        canonical(self.gix.git_dir())
    }

    /// Where the references that all work trees share are.
    pub fn common_dir(&self) -> PathBuf {
        canonical(self.local().common_dir())
    }

    /// Every file at or below `path` in a commit, with the id of its content, in git's order.
    pub fn files_at(&self, commit: Id, path: &RelPath) -> Result<Vec<(RelPath, Id)>> {
        let objects = Objects::open(self)?;
        let mut reader = objects.reader();
        let root = reader.commit(commit)?.tree;
        let mut files = Vec::new();
        match tree::find(&mut reader, root, path)? {
            Some((id, true)) => tree::diff(&mut reader, None, Some(id), &mut |below, _, id| {
                files.extend(id.map(|id| (path.join(below), id.to_owned())));
            })?,
            Some((id, false)) => files.push((path.clone(), id)),
            None => {}
        }
        Ok(files)
    }

    pub(crate) fn local(&self) -> gix::Repository {
        self.gix.to_thread_local()
    }

    pub(crate) fn head_tree(&self) -> Result<Option<Id>> {
        let Some(commit) = self.head()?.commit else { return Ok(None) };
        Ok(Some(Objects::open(self)?.reader().commit(commit)?.tree))
    }

    /// `index` supplies the `.gitattributes` that are not on disk.
    pub(crate) fn attributes<'r>(
        &self,
        local: &'r gix::Repository,
        index: Option<State>,
    ) -> Result<gix::AttributeStack<'r>> {
        use gix::worktree::stack::state::attributes::Source;
        let index = index.unwrap_or_else(|| State::new(local.object_hash()));
        let (index, source) = match &self.staged {
            Some(staged) => (&staged.state, Source::IdMapping),
            None => (&index, Source::WorktreeThenIdMapping.adjust_for_bare(self.is_bare())),
        };
        local.attributes_only(index, source).context("cannot read .gitattributes")
    }
}
