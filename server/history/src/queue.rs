//! What a branch's name says about its being a merge queue.

/// From the least sure to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Queue {
    No,
    /// `merge-queue`, but also `job-queue`: its commits have to bear that out.
    Perhaps,
    /// One of a queue's many branches, such as `mergify/merge-queue/12`.
    Yes,
    GitHubs,
}

impl Queue {
    pub fn by_name(branch: &str) -> Self {
        if branch.starts_with("gh-readonly-queue/") {
            Self::GitHubs
        } else if branch.contains("queue/") {
            Self::Yes
        } else if branch.contains("queue") {
            Self::Perhaps
        } else {
            Self::No
        }
    }
}
