//! The branches that work lands on by their names, and whose copies of them can be believed.
//!
//! A topic that is pushed to a deploy remote's `main`, or to a fork's, has not landed.

use tornado_base::Result;

use crate::Repo;
use crate::references::Reference;

const USUAL_REMOTES: [&str; 2] = ["origin", "upstream"];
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
        let has_one_home = found.iter().filter(|it| it.is_remote() && is_default(it)).count() == 1
            && followed(repo).is_none_or(|remote| homes.contains(&remote));
        let is_on_sure_home = |copy: &Reference| {
            let holds = |home: &&String| copy.name.starts_with(&format!("refs/remotes/{home}/"));
            homes.iter().find(holds).is_none_or(|home| is_sure_home(repo, home))
        };
        // Only a push to the one default branch, where the project lives, is sure to be a landing.
        let believed = found.into_iter().filter_map(|copy| {
            let is_believed = has_one_home && is_default(&copy) && is_on_sure_home(&copy);
            if is_believed { Some(copy) } else { repo.before_pushes(copy) }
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

/// Being followed does not make a remote one: `git push -u heroku main` is how many deploy.
fn is_sure_home(repo: &Repo, remote: &str) -> bool {
    USUAL_REMOTES.contains(&remote) || repo.is_cloned_from(remote)
}

/// The remote that the local mainline follows.
fn followed(repo: &Repo) -> Option<String> {
    let local = repo.local();
    let config = local.config_snapshot();
    let remote_of = |name: &&str| config.string(format!("branch.{name}.remote").as_str());
    USUAL_NAMES.iter().find_map(remote_of).map(|remote| remote.to_string())
}

/// `origin` and `upstream`, and the followed remote if this is its clone or those have no mainline.
/// With no mainline here or on any of these, every remote.
fn homes(repo: &Repo) -> Result<Vec<String>> {
    let has_mainline = |places: &[String]| {
        let names = USUAL_NAMES.iter().chain(&["HEAD"]);
        let known = names.flat_map(|name| places.iter().map(move |it| format!("{it}/{name}")));
        repo.references(&known.collect::<Vec<_>>()).map(|found| !found.is_empty())
    };
    let places = |homes: &[String]| -> Vec<_> {
        homes.iter().map(|home| format!("refs/remotes/{home}")).collect()
    };
    let mut homes = USUAL_REMOTES.map(String::from).to_vec();
    if let Some(remote) = followed(repo).filter(|remote| !homes.contains(remote))
        && (repo.is_cloned_from(&remote) || !has_mainline(&places(&homes))?)
    {
        homes.push(remote);
    }
    if !has_mainline(&["refs/heads".into()])? && !has_mainline(&places(&homes))? {
        return Ok(repo.local().remote_names().iter().map(ToString::to_string).collect());
    }
    Ok(homes)
}
