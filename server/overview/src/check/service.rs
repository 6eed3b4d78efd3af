//! What GitHub Actions or GitLab CI says that a job is for.

use std::path::Path;

use serde_json::Value;
use tornado_base::{Error, Result, store};
use tornado_workspace::{Base, Id, Repo, Snapshot, is_usual_mainline};

const EVENT_LIMIT: u64 = 32 << 20;
const FETCH_ALL: &str =
    "Fetch the whole history: fetch-depth: 0 on GitHub, or GIT_DEPTH: 0 on GitLab";

#[derive(Default)]
pub struct Job {
    /// For a pull request, a merge request or a place in a queue: the branch that it will land on.
    target: Option<String>,
    /// The commit that it was put on top of. In a queue, that holds the requests ahead of it.
    onto: Option<String>,
    /// A pull request's own newest commit.
    head: Option<String>,
    /// What a place in a queue would land.
    queued: Option<String>,
    /// For a push.
    branch: Option<String>,
    default_branch: Option<String>,
    /// The commit that the service checks out, and where.
    commit: Option<String>,
    folder: Option<String>,
}

impl Job {
    /// Empty outside these services, and in any other repository than the one that the job is for.
    pub fn in_repository(snapshot: &Snapshot) -> Self {
        let job = match (variable("GITHUB_ACTIONS"), variable("GITLAB_CI")) {
            (Some(_), _) => Self::on_github(),
            (_, Some(_)) => Self::on_gitlab(),
            _ => return Self::default(),
        };
        if snapshot.repo().is_ok_and(|repo| job.is_for(&repo)) { job } else { Self::default() }
    }

    fn on_github() -> Self {
        let read = |file: String| store::read(Path::new(&file), EVENT_LIMIT).ok()?;
        let event = variable("GITHUB_EVENT_PATH").and_then(read).unwrap_or_default();
        let event: Value = serde_json::from_slice(&event).unwrap_or_default();
        let said = |pointer| event.pointer(pointer)?.as_str().map(String::from);
        let branch_of = |full: Option<String>| Some(full?.strip_prefix("refs/heads/")?.into());
        Self {
            target: variable("GITHUB_BASE_REF")
                .or_else(|| said("/pull_request/base/ref"))
                .or_else(|| branch_of(said("/merge_group/base_ref"))),
            onto: said("/merge_group/base_sha"),
            head: said("/pull_request/head/sha"),
            queued: said("/merge_group/head_sha"),
            branch: branch_of(variable("GITHUB_REF")),
            default_branch: said("/repository/default_branch"),
            commit: variable("GITHUB_SHA"),
            folder: variable("GITHUB_WORKSPACE"),
        }
    }

    fn on_gitlab() -> Self {
        Self {
            target: variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
            // The first is set for merged results and trains, where the second is older than
            // commits of the target that the checkout holds.
            onto: variable("CI_MERGE_REQUEST_TARGET_BRANCH_SHA")
                .or_else(|| variable("CI_MERGE_REQUEST_DIFF_BASE_SHA")),
            head: None,
            queued: None,
            branch: variable("CI_COMMIT_BRANCH"),
            default_branch: variable("CI_DEFAULT_BRANCH"),
            commit: variable("CI_COMMIT_SHA"),
            folder: variable("CI_PROJECT_DIR"),
        }
    }

    fn is_for(&self, repo: &Repo) -> bool {
        let is_here =
            |folder: &String| tornado_workspace::real_path(folder.as_ref()) == repo.root();
        let mut commits = self.commit.iter().chain(&self.head);
        (self.folder.is_none() && self.commit.is_none())
            || self.folder.as_ref().is_some_and(is_here)
            || commits.any(|commit| repo.resolve(commit).is_ok())
    }

    /// The commit whose lines a pull request's diff shows.
    pub fn head(&self, repo: &Repo) -> Option<Id> {
        repo.resolve(self.head.as_ref()?).ok()
    }

    /// The first parent of GitHub's trial merge. The target itself may not have been fetched, or may
    /// have taken the request in since.
    fn merged_onto(&self, repo: &Repo) -> Option<Id> {
        let is_trial = repo.resolve("HEAD^2").ok()? == self.head(repo)?;
        repo.resolve("HEAD^1").ok().filter(|_| is_trial)
    }

    /// The revision that a request is judged against. None if the job is for no request.
    pub fn request_base(&self, snapshot: &Snapshot) -> Result<Option<String>> {
        let target = self.target.as_ref().map(|branch| format!("origin/{branch}"));
        let Some(named) = self.onto.as_ref().or(target.as_ref()) else { return Ok(None) };
        let repo = snapshot.repo()?;
        let exact = &self.merged_onto(&repo).map_or_else(|| named.clone(), |onto| onto.to_string());
        let head = repo.head()?;
        let find = |revision: &str| Base::find(&repo, &head, Some(revision)).ok().flatten();
        let base = find(exact).ok_or_else(|| {
            Error::new(format!("this checkout lacks {exact}, which the request is based on"))
                .next(FETCH_ALL)
        })?;
        let is_checked_out = |commit: &String| {
            find(commit).is_some_and(|shared| repo.resolve(commit) == Ok(shared.commit))
        };
        if !self.head.iter().chain(&self.queued).all(is_checked_out) {
            return Err(Error::new("this checkout is without the pull request").next(
                "Run on pull_request rather than pull_request_target, and check out no other ref",
            ));
        }
        // The branch has the better name, but a fork's copy of it may be old, and a queue is ahead of it.
        let agrees =
            |target: &String| find(target).is_some_and(|other| other.commit == base.commit);
        Ok(Some(target.clone().filter(agrees).unwrap_or_else(|| exact.clone())))
    }

    /// The default branch, for a push that needs telling: these checkouts have no `origin/HEAD`.
    pub fn mainline(&self, snapshot: &Snapshot) -> Option<String> {
        let (branch, default) = (self.branch.as_ref()?, self.default_branch.as_ref()?);
        let is_known = is_usual_mainline(default) || is_usual_mainline(branch);
        let mainline = format!("origin/{default}");
        let is_needed = !is_known && snapshot.config().base.is_none();
        (is_needed && snapshot.repo().ok()?.resolve(&mainline).is_ok()).then_some(mainline)
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
