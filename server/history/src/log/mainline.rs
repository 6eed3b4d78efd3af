//! What a merge's subject says about where the mainline runs.

use tornado_base::Result;

use super::walk::Ancestors;
use crate::Id;
use crate::commit::Commit;
use crate::objects::Reader;

/// Nobody has more unpushed commits than this.
const OWN_WORK_LIMIT: usize = 100;

/// git's own `Merge branch 'from' of url into into`.
struct MergeSubject<'s> {
    from: &'s str,
    source: Source,
    into: Option<&'s str>,
}

#[derive(Clone, Copy)]
enum Source {
    Local,
    /// `origin` or `upstream`.
    OwnRemote,
    /// Any other remote or address, which may be another project altogether.
    Elsewhere,
}

impl<'s> MergeSubject<'s> {
    fn parse(subject: &'s str) -> Option<Self> {
        let unlabelled = subject
            .split_once(": Merge ")
            .filter(|(label, _)| !label.contains(' '))
            .map(|(_, rest)| rest);
        let (what, rest) = subject.strip_prefix("Merge ").or(unlabelled)?.split_once('\'')?;
        let (from, rest) = rest.trim_start_matches("refs/remotes/").split_once('\'')?;
        let (from, source) = match (what.trim(), from.split_once('/')) {
            (_, Some(("origin" | "upstream", branch))) => (branch, Source::OwnRemote),
            ("remote-tracking branch" | "remote branch", Some((_, branch))) => {
                (branch, Source::Elsewhere)
            }
            ("branch" | "tag", _) if rest.starts_with(" of ") => (from, Source::Elsewhere),
            ("branch" | "tag", _) => (from, Source::Local),
            _ => return None,
        };
        let into = rest.split_once(" into ").map(|(_, into)| into.trim().trim_matches('\''));
        Some(Self { from, source, into })
    }
}

/// Whether a merge only brings one long-lived branch up to date with another.
pub(super) fn is_sync(subject: &str) -> bool {
    // GitLab names a fork's branch as if it were local.
    let is_from_fork = |merge: &MergeSubject| {
        matches!(merge.source, Source::Local) && merge.into == Some(merge.from)
    };
    MergeSubject::parse(subject)
        .is_some_and(|merge| is_long_lived(merge.from) && !is_from_fork(&merge))
        || subject
            .strip_prefix("Sync with ")
            .is_some_and(|rest| rest.split(' ').any(|word| is_long_lived(word.trim_matches('\''))))
}

/// Whether a merge only joins two copies of one branch.
pub(super) fn is_pull(subject: &str) -> bool {
    MergeSubject::parse(subject)
        .is_some_and(|it| it.into == Some(it.from) && !matches!(it.source, Source::Local))
}

/// Whether a pull or a back-merge left `mainline` on this commit's second parent.
pub(super) fn is_second_parent(
    reader: &mut Reader,
    commit: &Commit,
    mainline: &str,
) -> Result<bool> {
    let &[first, second] = &commit.parents[..] else { return Ok(false) };
    let subject = commit.message().next().unwrap_or_default();
    let Some(merge) = MergeSubject::parse(&subject) else { return Ok(false) };
    if !is_same_line(merge.from, mainline) {
        return Ok(false);
    }
    match (merge.into.filter(|into| !is_same_line(into, mainline)), merge.source) {
        (Some(other), _) if is_long_lived(other) => Ok(false),
        (Some(_), Source::Local) | (_, Source::OwnRemote) => Ok(true),
        _ => is_own_work(reader, commit, first, second),
    }
}

/// Whether a merge that reads like a sync takes in a contributor's or another project's branch.
pub(super) fn brings_outside_work(reader: &mut Reader, id: Id) -> Result<bool> {
    let commit = reader.commit(id)?;
    let subject = commit.message().next().unwrap_or_default();
    match (MergeSubject::parse(&subject).map(|merge| merge.source), &commit.parents[..]) {
        (Some(Source::Elsewhere), &[first, second]) => {
            Ok(!is_own_work(reader, &commit, first, second)?)
        }
        _ => Ok(false),
    }
}

/// A maintainer who pulls someone else's `master` writes the same subject as anyone who pulls the
/// mainline. Only after the second does the first side hold nothing but the puller's new commits.
fn is_own_work(reader: &mut Reader, merge: &Commit, first: Id, second: Id) -> Result<bool> {
    let mut pulled = Ancestors::of(reader, second)?;
    let mut next = Some(first);
    for length in 0..OWN_WORK_LIMIT {
        let Some(commit) = next.map(|id| reader.commit(id)).transpose()? else { break };
        if pulled.include(reader, &commit)? {
            return Ok(length > 0);
        }
        let merges_a_topic = commit.parents.len() > 1
            && !commit.message().next().is_some_and(|subject| is_sync(&subject));
        next = commit
            .parents
            .first()
            .copied()
            .filter(|_| commit.committer() == merge.committer() && !merges_a_topic);
    }
    Ok(false)
}

/// A mainline keeps its history when it is renamed.
fn is_same_line(one: &str, other: &str) -> bool {
    let is_default = |branch| matches!(branch, "main" | "master" | "trunk");
    one == other || (is_default(one) && is_default(other))
}

fn is_long_lived(branch: &str) -> bool {
    let series = ["release", "stable", "maint", "maintenance"]
        .iter()
        .find_map(|word| branch.strip_prefix(word)?.strip_prefix(['/', '-']));
    let version = series
        .unwrap_or(branch)
        .trim_start_matches('v')
        .trim_end_matches("-maintenance")
        .trim_end_matches("-stable");
    matches!(
        branch,
        "main" | "master" | "trunk" | "develop" | "dev" | "next" | "maint" | "stable" | "release"
    ) || (version.starts_with(|c: char| c.is_ascii_digit())
        && version.contains('.')
        && version.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | 'x')))
}

#[cfg(test)]
mod tests {
    use super::is_sync;

    #[test]
    fn only_merges_of_long_lived_branches_are_syncs() {
        for subject in [
            "Merge branch 'maint'",
            "Merge branch '2.3.x'",
            "Merge remote-tracking branch 'origin/release/1.2' into main",
            "Sync with Git 2.47.1",
        ] {
            assert!(is_sync(subject), "{subject}");
        }
        for subject in [
            "Merge branch 'release-notes'",
            "Merge branch '123-fix' into 'main'",
            "Merge branch 'main' into 'main'",
            "Merge pull request #7 from fork/master",
            "Sync with the calendar",
        ] {
            assert!(!is_sync(subject), "{subject}");
        }
    }
}
