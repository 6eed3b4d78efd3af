//! What a merge's subject says about where the mainline runs.

use tornado_base::Result;

use super::walk::{Ancestors, SEARCH_LIMIT};
use crate::commit::Commit;
use crate::objects::Reader;

/// git's own `Merge branch 'from' of url into into`.
struct MergeSubject<'s> {
    from: &'s str,
    is_pull: bool,
    into: Option<&'s str>,
}

impl<'s> MergeSubject<'s> {
    fn parse(subject: &'s str) -> Option<Self> {
        let (what, rest) = subject.strip_prefix("Merge ")?.split_once('\'')?;
        let (from, rest) = rest.split_once('\'')?;
        let from = match what.trim() {
            "remote-tracking branch" | "remote branch" => {
                from.trim_start_matches("refs/remotes/").split_once('/')?.1
            }
            "branch" | "tag" => from.trim_start_matches("origin/").trim_start_matches("upstream/"),
            _ => return None,
        };
        let into = rest.split_once(" into ").map(|(_, into)| into.trim().trim_matches('\''));
        Some(Self { from, is_pull: rest.starts_with(" of "), into })
    }
}

/// Whether a merge only brings one long-lived branch up to date with another.
pub(super) fn is_sync(subject: &str) -> bool {
    MergeSubject::parse(subject).is_some_and(|merge| is_long_lived(merge.from))
        || subject
            .strip_prefix("Sync with ")
            .is_some_and(|rest| rest.split(' ').any(|word| is_long_lived(word.trim_matches('\''))))
}

/// Whether a pull or a back-merge left `mainline` on this commit's second parent.
pub(super) fn is_second_parent(
    reader: &mut Reader,
    commit: &Commit,
    mainline: &str,
) -> Result<bool> {
    let &[first, second] = &commit.parents[..] else { return Ok(false) };
    let subject = commit.message().next().unwrap_or_default();
    let Some(merge) =
        MergeSubject::parse(&subject).filter(|merge| is_same_line(merge.from, mainline))
    else {
        return Ok(false);
    };
    let is_back_merge = merge.into.is_some_and(|into| !is_same_line(into, mainline));
    if is_back_merge && merge.into.is_some_and(is_long_lived) {
        return Ok(false);
    }
    // A maintainer who pulls someone else's `master` writes the same subject. What tells the two
    // apart is the first side: after an ordinary pull it holds only the puller's own new commits.
    let mut theirs = Ancestors::of(reader, second)?;
    let mut own = reader.commit(first)?;
    for length in 0..SEARCH_LIMIT {
        if theirs.include(reader, &own)? {
            return Ok(length > 0);
        }
        let is_local_work = || {
            own.committer() == commit.committer()
                && (own.parents.len() < 2
                    || own.message().next().is_some_and(|subject| is_sync(&subject)))
        };
        match own.parents.first() {
            Some(&parent) if is_back_merge || !merge.is_pull || is_local_work() => {
                own = reader.commit(parent)?
            }
            _ => break,
        }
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
            "Merge pull request #7 from fork/master",
            "Sync with the calendar",
        ] {
            assert!(!is_sync(subject), "{subject}");
        }
    }
}
