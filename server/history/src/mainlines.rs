//! The branches that work lands on by their names, and whose copies of them can be believed.
//!
//! A topic that is pushed to a deploy remote's `main`, or to a fork's, has not landed.

use tornado_base::Result;

use crate::Repo;
use crate::references::Reference;

const USUAL_NAMES: [&str; 5] = ["main", "master", "trunk", "develop", "development"];

/// Whether work is taken to land on a branch of this name, in any repository.
pub fn is_usual_mainline(branch: &str) -> bool {
    USUAL_NAMES.contains(&branch)
}

pub(crate) struct Mainlines {
    /// The default branch first.
    pub names: Vec<String>,
    /// The remotes that work lands on.
    pub homes: Vec<String>,
    /// Locally and on those remotes.
    pub copies: Vec<Reference>,
}

impl Mainlines {
    pub fn find(repo: &Repo) -> Result<Self> {
        let homes = homes(repo)?;
        let heads: Vec<_> = homes.iter().map(|home| format!("refs/remotes/{home}/HEAD")).collect();
        let mut names = Vec::new();
        for head in repo.references(&heads)? {
            let target = head.target.unwrap_or_default();
            names.extend(target.strip_prefix(head.name.trim_end_matches("HEAD")).map(Into::into));
        }
        for usual in USUAL_NAMES.map(String::from) {
            if !names.contains(&usual) {
                names.push(usual);
            }
        }
        let places = homes.iter().map(|home| format!("refs/remotes/{home}"));
        let places: Vec<_> = ["refs/heads".into()].into_iter().chain(places).collect();
        let wanted: Vec<_> = names
            .iter()
            .flat_map(|name| places.iter().map(move |place| format!("{place}/{name}")))
            .collect();
        let mut found = repo.references(&wanted)?;
        found.sort_by_key(|copy| wanted.iter().position(|name| *name == copy.name));

        let default = found.first().map(|copy| copy.branch().to_owned());
        let is_default = |copy: &Reference| Some(copy.branch()) == default.as_deref();
        let has_one_home = found.iter().filter(|it| it.is_remote() && is_default(it)).count() == 1;
        // Only a push to the one default branch is sure to be a landing.
        let believed = found.into_iter().filter_map(|copy| {
            if has_one_home && is_default(&copy) { Some(copy) } else { repo.before_pushes(copy) }
        });
        Ok(Self { copies: believed.collect(), names, homes })
    }

    /// Takes in a branch that was found by its commits, with its local copy.
    pub fn add(&mut self, repo: &Repo, found: Reference) -> Result<()> {
        if !self.has(found.branch()) {
            self.names.push(found.branch().into());
            self.copies.extend(repo.references(&[format!("refs/heads/{}", found.branch())])?);
        }
        self.copies.push(found);
        Ok(())
    }

    pub fn has(&self, branch: &str) -> bool {
        self.names.iter().any(|name| name == branch)
    }
}

/// `origin`, `upstream` and the remote that the local mainline follows. With no mainline here or
/// on those, every remote.
fn homes(repo: &Repo) -> Result<Vec<String>> {
    let local = repo.local();
    let config = local.config_snapshot();
    let remote_of = |name: &&str| config.string(format!("branch.{name}.remote").as_str());
    let followed = USUAL_NAMES.iter().find_map(remote_of).map(|remote| remote.to_string());
    let mut homes = vec!["origin".to_owned(), "upstream".to_owned()];
    homes.extend(followed.filter(|remote| !homes.contains(remote)));

    let mut known = USUAL_NAMES.map(|name| format!("refs/heads/{name}")).to_vec();
    for home in &homes {
        let names = USUAL_NAMES.iter().chain(&["HEAD"]);
        known.extend(names.map(|name| format!("refs/remotes/{home}/{name}")));
    }
    if repo.references(&known)?.is_empty() {
        return Ok(local.remote_names().iter().map(ToString::to_string).collect());
    }
    Ok(homes)
}
