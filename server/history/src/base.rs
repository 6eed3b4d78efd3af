//! The base: where history ends and the current change begins.

use serde::Serialize;
use tornado_base::{Error, Result};

use crate::mainlines::Mainlines;
use crate::objects::{Objects, Reader};
use crate::references::Reference;
use crate::{Head, Id, Repo, integration, stack};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Base {
    /// What to call it: `HEAD`, or the branch or revision that it came from.
    pub name: String,
    #[serde(serialize_with = "as_hex")]
    pub commit: Id,
    /// Whether HEAD has commits of its own on top of it.
    pub on_branch: bool,
    /// The branch whose history this is, without its remote.
    #[serde(skip)]
    pub(crate) mainline: Option<String>,
    /// Where that branch is now, locally and on its remotes.
    #[serde(skip)]
    pub(crate) tips: Vec<Id>,
}

fn as_hex<S: serde::Serializer>(id: &Id, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(id)
}

impl std::fmt::Display for Base {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let short = self.commit.to_hex_with_len(8);
        if Id::from_hex(self.name.as_bytes()).is_ok_and(|named| named == self.commit) {
            write!(f, "{short}")
        } else {
            write!(f, "{} ({short})", self.name)
        }
    }
}

impl Base {
    /// A commit taken as it is, as `--at` takes it.
    pub fn at(name: &str, commit: Id) -> Self {
        Self { name: name.into(), commit, on_branch: false, mainline: None, tips: Vec::new() }
    }

    /// Whether HEAD is on the very branch that this is the base of, or detached on it. A new
    /// branch is not, even before its first commit.
    pub fn is_followed_by(&self, head: &Head) -> bool {
        if head.branch.is_some() { head.branch == self.mainline } else { !self.on_branch }
    }

    /// HEAD's merge base with `named`, or else its newest one with a branch that work lands on.
    /// A merge under way is taken as made. None before the first commit.
    pub fn find(repo: &Repo, head: &Head, named: Option<&str>) -> Result<Option<Self>> {
        let Some(commit) = head.commit else { return Ok(None) };
        let objects = Objects::open(repo)?;
        let mut search =
            Search { reader: objects.reader(), head, commit, mainlines: Mainlines::find(repo)? };
        if let Some(name) = named {
            return search.against(repo, name).map(Some);
        }
        let base = search.nearest()?;
        if !base.on_branch {
            return Ok(Some(base));
        }
        let Search { reader, mainlines, .. } = &mut search;
        match integration::branch_under(repo, reader, head, base.commit, mainlines)? {
            Some(branch) => mainlines.add(repo, branch)?,
            None => return Ok(Some(base)),
        }
        search.nearest().map(Some)
    }
}

struct Search<'s> {
    reader: Reader<'s>,
    head: &'s Head,
    /// HEAD's.
    commit: Id,
    mainlines: Mainlines,
}

impl Search<'_> {
    fn base(&self, name: &str, branch: &str, commit: Id, tips: Vec<Id>) -> Base {
        let on_branch = commit != self.commit;
        Base { name: name.into(), commit, on_branch, mainline: Some(branch.into()), tips }
    }

    fn against(&mut self, repo: &Repo, name: &str) -> Result<Base> {
        let (tip, parents) = (repo.resolve(name)?, self.head.parents());
        let mut commit = self.reader.merge_base(tip, &parents)?.ok_or_else(|| {
            Error::new(format!("HEAD and {name} share no commit here"))
                .next("In a shallow clone, fetch the whole history")
                .in_terminal("git fetch --unshallow")
        })?;
        let mut tips = vec![tip];
        // In a stack, HEAD may have more of the mainline than the branch under it has.
        let newest = newest_merge_base(&mut self.reader, &parents, &self.mainlines.copies)?;
        if let Some((_, mainline)) = newest {
            let shared = self.reader.merge_base(mainline, &[commit])?;
            if shared != Some(commit) && shared != Some(mainline) {
                match stack::trial_merge(&mut self.reader, self.commit, commit, mainline)? {
                    Some(trial) => (commit, tips) = (trial, Vec::new()),
                    // Whoever compares the mainline itself with another branch means its work.
                    None if self.is_only(mainline)? => {}
                    None => tips.push(mainline),
                }
            }
        }
        Ok(self.base(name, branch_named(repo, name), commit, tips))
    }

    /// Whether HEAD is this commit, or a trial merge of it.
    fn is_only(&mut self, commit: Id) -> Result<bool> {
        let head = self.reader.commit(self.commit)?;
        Ok(head.id == commit
            || (self.head.branch.is_none() && head.parents.get(1) == Some(&commit)))
    }

    fn nearest(&mut self) -> Result<Base> {
        let (head, copies) = (self.head, &self.mainlines.copies);
        let at_head = self.base("HEAD", &head.name(), self.commit, Vec::new());
        if let Some(branch) = head.branch.as_deref().filter(|it| self.mainlines.has(it)) {
            // A pull leaves the mainline on the second parent, and HEAD's own commits on top of it.
            let pulled =
                copies.iter().find(|it| it.branch() == branch && head.merging == [it.commit]);
            let base = pulled.map(|it| self.base(it.short_name(), branch, it.commit, Vec::new()));
            return Ok(base.unwrap_or(at_head));
        }
        let Some((nearest, commit)) = newest_merge_base(&mut self.reader, &head.parents(), copies)?
        else {
            return Ok(at_head);
        };
        let tips = copies.iter().filter(|it| it.branch() == nearest.branch()).map(|it| it.commit);
        Ok(self.base(nearest.short_name(), nearest.branch(), commit, tips.collect()))
    }
}

/// `main`, for `main`, `origin/main` or either in full.
fn branch_named<'n>(repo: &Repo, name: &'n str) -> &'n str {
    let name = name.trim_start_matches("refs/heads/").trim_start_matches("refs/remotes/");
    let is_remote = |remote: &str| {
        remote == "origin" || repo.local().remote_names().iter().any(|known| *known == remote)
    };
    name.split_once('/').filter(|(remote, _)| is_remote(remote)).map_or(name, |(_, branch)| branch)
}

fn newest_merge_base<'m>(
    reader: &mut Reader,
    parents: &[Id],
    mainlines: &'m [Reference],
) -> Result<Option<(&'m Reference, Id)>> {
    let mut newest: Option<(&Reference, Id, i64)> = None;
    for mainline in mainlines {
        // A branch left behind long ago cannot give a newer base, and would take long to reach.
        let tip_time = reader.commit(mainline.commit)?.time;
        if newest.is_some_and(|(known, _, time)| tip_time < time || known.commit == mainline.commit)
        {
            continue;
        }
        let Some(base) = reader.merge_base(mainline.commit, parents)? else { continue };
        let time = reader.commit(base)?.time;
        let is_newer = match newest {
            Some((_, known, known_time)) if time == known_time => {
                base != known && reader.merge_base(base, &[known])? == Some(known)
            }
            Some((_, _, known_time)) => time > known_time,
            None => true,
        };
        if is_newer {
            newest = Some((mainline, base, time));
        }
    }
    Ok(newest.map(|(mainline, base, _)| (mainline, base)))
}
