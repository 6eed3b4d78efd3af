//! Names to commits. gix cannot read reftable references, so for those alone git is asked.

use std::process::{Command, Stdio};

use bstr::ByteSlice;
use tornado_base::{Context, Error, Result, store};

use crate::objects::grafts;
use crate::{Id, Repo};

const NOTE_LIMIT: u64 = 1 << 20;
const REFLOG_LIMIT: u64 = 16 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Head {
    /// None before the first commit.
    pub commit: Option<Id>,
    /// None when detached, except by a rebase, which will return to its branch.
    pub branch: Option<String>,
    /// The other parents of a merge that is not committed yet.
    pub(crate) merging: Vec<Id>,
}

impl Head {
    /// Those of the next commit.
    pub(crate) fn parents(&self) -> Vec<Id> {
        self.commit.iter().chain(&self.merging).copied().collect()
    }

    /// Its branch, or a name that no branch can have.
    pub fn name(&self) -> String {
        self.branch.clone().unwrap_or_else(|| "(detached HEAD)".into())
    }
}

pub(crate) struct Reference {
    pub name: String,
    pub commit: Id,
    /// The reference that a symbolic one points at.
    pub target: Option<String>,
}

impl Reference {
    pub fn is_remote(&self) -> bool {
        self.name.starts_with("refs/remotes/")
    }

    /// `main` or `origin/main`.
    pub fn short_name(&self) -> &str {
        self.name.splitn(3, '/').last().unwrap_or_default()
    }

    /// Its name without its remote.
    pub fn branch(&self) -> &str {
        let name = self.short_name();
        name.split_once('/').filter(|_| self.is_remote()).map_or(name, |(_, branch)| branch)
    }
}

impl Repo {
    pub fn head(&self) -> Result<Head> {
        let (name, commit) = if self.has_reftable() {
            (self.ask_git(&["symbolic-ref", "--quiet", "HEAD"])?, self.find_commit("HEAD")?)
        } else {
            let unreadable = |error| unreadable("HEAD", &error);
            let local = self.local();
            let mut head = local.head().map_err(unreadable)?;
            let name = head.referent_name().map(ToString::to_string);
            (name, head.try_peel_to_id().map_err(unreadable)?.map(gix::Id::detach))
        };
        let rebased = |folder| self.note(&format!("{folder}/head-name"));
        let name = name.or_else(|| rebased("rebase-merge").or_else(|| rebased("rebase-apply")));
        let branch = name.and_then(|name| Some(name.trim().strip_prefix("refs/heads/")?.into()));
        let merging = self.note("MERGE_HEAD").unwrap_or_default();
        let merging = merging.lines().filter_map(|id| self.peel_to_commit(parse_id(id).ok()?));
        Ok(Head { commit, branch, merging: merging.collect() })
    }

    /// What git keeps of an operation under way. These are files, in a reftable repository too.
    fn note(&self, name: &str) -> Option<String> {
        store::read_text(&self.git_dir().join(name), NOTE_LIMIT).ok()?
    }

    /// The commit that a revision names, or None if there is none.
    pub fn find_commit(&self, revision: &str) -> Result<Option<Id>> {
        if self.has_reftable() {
            let Some(id) =
                self.ask_git(&["rev-parse", "--verify", "--quiet", "--end-of-options", revision])?
            else {
                return Ok(None);
            };
            return Ok(parse_id(&id).ok().and_then(|id| self.peel_to_commit(id)));
        }
        if (revision.contains(['~', '^']) || revision.starts_with(":/"))
            && !grafts(self)?.is_empty()
        {
            return Err(Error::new(format!("{revision} cannot be followed through info/grafts"))
                .next("Give the commit's id, or have git convert that file")
                .in_terminal("git replace --convert-graft-file"));
        }
        let id = self.local().rev_parse_single(revision).ok().map(gix::Id::detach);
        Ok(id.and_then(|id| self.peel_to_commit(id)))
    }

    /// Like [`Self::find_commit`], for a revision that has to exist.
    pub fn resolve(&self, revision: &str) -> Result<Id> {
        self.find_commit(revision)?.ok_or_else(|| {
            Error::new(format!("{revision} names no commit in this repository"))
                .next("Check the spelling, or fetch it first")
        })
    }

    fn peel_to_commit(&self, id: Id) -> Option<Id> {
        Some(self.local().find_object(id).ok()?.peel_to_commit().ok()?.id)
    }

    /// Those of `names`, given in full, that exist.
    pub(crate) fn references(&self, names: &[String]) -> Result<Vec<Reference>> {
        if self.has_reftable() {
            let mut listed = self.list_with_git(names)?;
            listed.retain(|reference| names.contains(&reference.name));
            return Ok(listed);
        }
        let local = self.local();
        let mut references = Vec::new();
        // A remote's name need not make a valid reference.
        for name in names.iter().filter(|name| gix::refs::FullName::try_from(name.as_str()).is_ok())
        {
            let found = local.try_find_reference(name.as_str());
            let Some(mut found) = found.map_err(|error| unreadable(name, &error))? else {
                continue;
            };
            let target = found.target().try_name().map(ToString::to_string);
            match found.peel_to_id().map(gix::Id::detach) {
                Ok(commit) => references.push(Reference { name: name.clone(), commit, target }),
                // It points at a branch that has gone, as origin/HEAD often does.
                Err(_) if target.is_some() => {}
                Err(error) => return Err(unreadable(name, &error)),
            }
        }
        Ok(references)
    }

    /// The sound ones whose names start with `folder`, less the symbolic ones.
    pub(crate) fn references_below(&self, folder: &str) -> Result<Vec<Reference>> {
        if self.has_reftable() {
            let mut listed = self.list_with_git(&[folder.into()])?;
            listed.retain(|reference| reference.target.is_none());
            return Ok(listed);
        }
        let local = self.local();
        let all = local.references().context("cannot list the branches")?;
        let below = all.prefixed(folder).context("cannot list the branches")?;
        let sound = below.flatten().filter_map(|found| {
            let commit = self.peel_to_commit(found.target().try_id()?.to_owned())?;
            Some(Reference { name: found.name().to_string(), commit, target: None })
        });
        Ok(sound.collect())
    }

    /// A remote's branch as it was before this clone's latest pushes to it, going by its reflog.
    /// None if they made it.
    pub(crate) fn before_pushes(&self, mut reference: Reference) -> Option<Reference> {
        if self.has_reftable() {
            return self.before_pushes_with_git(reference);
        }
        let log = self.common_dir().join("logs").join(&reference.name);
        let log = store::read(&log, REFLOG_LIMIT).ok().flatten().unwrap_or_default();
        for push in log.lines().rev().take_while(|line| line.ends_with(b"\tupdate by push")) {
            reference.commit = self.peel_to_commit(Id::from_hex(push.fields().next()?).ok()?)?;
        }
        Some(reference)
    }

    /// Whether the reflog still shows that this is a clone of `remote`.
    pub(crate) fn is_cloned_from(&self, remote: &str) -> bool {
        let log = self.common_dir().join("logs/refs/remotes").join(remote).join("HEAD");
        let log = store::read(&log, REFLOG_LIMIT).ok().flatten().unwrap_or_default();
        log.contains_str("\tclone: from ")
    }

    /// What `git replace` has set up.
    pub(crate) fn replacements(&self) -> Result<Vec<(Id, Id)>> {
        let local = self.local();
        if !self.has_reftable()
            || local.config_snapshot().boolean("core.useReplaceRefs") == Some(false)
        {
            return Ok(local.objects.store_ref().replacements().collect());
        }
        let listed = self.list_with_git(&["refs/replace".into()])?;
        let replaced = |name: &str| parse_id(name.trim_start_matches("refs/replace/"));
        listed.iter().map(|reference| Ok((replaced(&reference.name)?, reference.commit))).collect()
    }

    fn has_reftable(&self) -> bool {
        self.local()
            .config_snapshot()
            .string("extensions.refStorage")
            .is_some_and(|storage| storage != "files")
    }

    fn before_pushes_with_git(&self, reference: Reference) -> Option<Reference> {
        let asked =
            ["log", "--walk-reflogs", "--no-show-signature", "--format=%gs", &reference.name];
        let log = self.ask_git(&asked).ok()??;
        let pushes = log.lines().take_while(|line| *line == "update by push").count();
        if pushes == 0 {
            return Some(reference);
        }
        let before = format!("{}@{{{pushes}}}", reference.name);
        let before = self.ask_git(&["rev-parse", "--verify", "--quiet", &before]).ok()??;
        Some(Reference { commit: parse_id(&before).ok()?, ..reference })
    }

    fn list_with_git(&self, patterns: &[String]) -> Result<Vec<Reference>> {
        let mut arguments = vec!["for-each-ref", "--format=%(objectname) %(refname) %(symref)"];
        arguments.extend(patterns.iter().map(String::as_str));
        let listing = self.ask_git(&arguments)?.unwrap_or_default();
        let parse = |line: &str| {
            let mut fields = line.split_whitespace();
            let commit = parse_id(fields.next().unwrap_or_default())?;
            let name = fields.next().unwrap_or_default().into();
            Ok(Reference { name, commit, target: fields.next().map(Into::into) })
        };
        listing.lines().map(parse).collect()
    }

    /// git's answer, or None where it says "no such thing" by exiting 1.
    fn ask_git(&self, arguments: &[&str]) -> Result<Option<String>> {
        let doing = "this repository keeps its references in a reftable, which takes git 2.45 or later to read";
        let output = Command::new("git")
            .arg("--git-dir")
            .arg(self.git_dir())
            .args(["-c", "core.fsmonitor=false", "--no-pager", "--no-lazy-fetch"])
            .args(arguments)
            .stdin(Stdio::null())
            .output()
            .context(doing)?;
        match output.status.code() {
            Some(0) => Ok(Some(String::from_utf8_lossy(&output.stdout).trim().into())),
            Some(1) => Ok(None),
            _ => Err(String::from_utf8_lossy(&output.stderr).trim()).context(doing),
        }
    }
}

fn unreadable(reference: &str, error: &gix::Error) -> Error {
    Error::new(format!("cannot read {reference}: {}", error.probable_cause()))
        .next("Have git check the repository")
        .in_terminal("git fsck")
}

fn parse_id(hex: &str) -> Result<Id> {
    Id::from_hex(hex.as_bytes()).context("git printed something other than an id")
}
