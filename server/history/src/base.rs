//! The base: where history ends and the current change begins.

use serde::Serialize;
use tornado_base::{Error, Result};

use crate::mainlines::Mainlines;
use crate::objects::Objects;
use crate::references::Reference;
use crate::{Head, Id, Repo};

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
        write!(f, "{} ({})", self.name, self.commit.to_hex_with_len(8))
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

    /// HEAD's merge base with `named`, or else its newest one with the usual mainlines.
    /// A merge under way is taken as made. None before the first commit.
    pub fn find(repo: &Repo, head: &Head, named: Option<&str>) -> Result<Option<Self>> {
        let Some(head_commit) = head.commit else { return Ok(None) };
        let parents = head.parents();
        let mainlines = Mainlines::find(repo)?;
        let at_head = Self { mainline: head.branch.clone(), ..Self::at("HEAD", head_commit) };
        let (name, branch, commit, tips) = if let Some(name) = named {
            let tip = repo.resolve(name)?;
            let commit = Objects::open(repo)?.reader().merge_base(tip, &parents)?;
            let commit = commit.ok_or_else(|| {
                Error::new(format!("HEAD and {name} share no commit here"))
                    .next("In a shallow clone, run git fetch --unshallow")
            })?;
            (name, branch_named(repo, name), commit, vec![tip])
        } else if let Some(branch) = head.branch.as_deref().filter(|it| mainlines.has(it)) {
            // A pull leaves the mainline on the second parent, and HEAD's own commits on top of it.
            let is_pulled = |it: &&Reference| it.branch() == branch && head.merging == [it.commit];
            let Some(pulled) = mainlines.copies.iter().find(is_pulled) else {
                return Ok(Some(at_head));
            };
            (pulled.short_name(), branch, pulled.commit, Vec::new())
        } else if let Some((nearest, commit)) =
            newest_merge_base(repo, &parents, &mainlines.copies)?
        {
            let copies = mainlines.copies.iter().filter(|other| other.branch() == nearest.branch());
            (
                nearest.short_name(),
                nearest.branch(),
                commit,
                copies.map(|copy| copy.commit).collect(),
            )
        } else {
            return Ok(Some(at_head));
        };
        let on_branch = commit != head_commit;
        Ok(Some(Self { name: name.into(), commit, on_branch, mainline: Some(branch.into()), tips }))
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
    repo: &Repo,
    parents: &[Id],
    mainlines: &'m [Reference],
) -> Result<Option<(&'m Reference, Id)>> {
    let objects = Objects::open(repo)?;
    let mut reader = objects.reader();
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
