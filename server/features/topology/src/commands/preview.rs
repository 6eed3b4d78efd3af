use std::collections::BTreeMap;
use std::path::PathBuf;

use tornado_base::{Error, RelPath, Result, store};
use tornado_workspace::{Answers, Command, Context, Effect, Question, Tool, real_path};

use crate::part::moves::Sources;
use crate::rules::moves::{self, Rename, Text, Tracking};
use crate::rules::{Cluster, Detection, Language};
use crate::view::{self, Obstacle, Proposal, Way};

/// Show the folder that a cluster would become, and what the move would cost; nothing is moved
#[derive(clap::Args)]
pub struct Preview {
    /// The folder that holds the cluster
    pub folder: PathBuf,
    /// The prefix that its files share
    pub prefix: String,
}

impl Command for Preview {
    const WORDS: &str = "cluster preview";
    const TITLE: Option<&str> = Some("Preview a Cluster as a Folder");
    const EXAMPLES: &[&str] = &["src billing"];
    const EFFECT: Effect = Effect::Reads;
    const TOOL: Option<Tool> = Some(Tool {
        name: "cluster_preview",
        when: "Call it for the commands that move one, and the lines to mend afterwards.",
        arguments: &["folder", "prefix"],
    });
    type Output = view::Preview;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let sources = Sources { snapshot: context.snapshot()?, host: &*context.host };
        let found = self.detections(context)?;
        let files = sources.files()?;
        let plan = moves::plan(found.iter().map(|found| &found.cluster), &files);
        let moving = plan.iter().filter(|rename| rename.from != rename.to);
        let pairs: Vec<_> = moving.map(|it| (it.from.clone(), it.to.clone())).collect();
        let searched = sources.search(&pairs, &texts_of(&pairs, &sources))?;
        let obstacles = obstacles(&plan, &sources)?;
        let way = if context.host.renamer().is_some() { Way::Editor } else { Way::Shell };
        let commands =
            if obstacles.is_empty() { commands(&pairs, &sources, context)? } else { Vec::new() };
        let consequences = found
            .iter()
            .flat_map(|it| consequences(&it.cluster, &plan, &files, &sources))
            .collect();
        let proposal = Proposal { plan, obstacles, commands, searched, consequences };
        Ok(view::Preview::of(&found, proposal, way))
    }

    fn questions(known: &Answers, context: &Context) -> Result<Vec<Question>> {
        super::which_cluster(known, context)
    }
}

impl Preview {
    /// One for each language that has the cluster, and never none.
    fn detections(&self, context: &Context) -> Result<Vec<Detection>> {
        let (snapshot, folder) = (context.snapshot()?, context.existing_path(&self.folder)?);
        let mut clusters = super::every_level(snapshot)?;
        let is_meant =
            |cluster: &Cluster| cluster.is_in(&folder) && cluster.has_prefix(&self.prefix);
        clusters.scan.detections.retain(|found| is_meant(&found.cluster));
        if clusters.scan.detections.is_empty() {
            return Err(Error::new(format!("there is no cluster \"{}\" in {folder}", self.prefix))
                .next("tornado topology --all lists them"));
        }
        Ok(clusters.with_history(snapshot).scan.detections)
    }
}

/// By their old paths.
pub(super) fn texts_of(
    renames: &[(RelPath, RelPath)],
    sources: &Sources,
) -> BTreeMap<RelPath, String> {
    renames.iter().filter_map(|(from, _)| Some((from.clone(), sources.text(from)?))).collect()
}

/// By the file that cannot move.
pub(super) fn obstacles(plan: &[Rename], sources: &Sources) -> Result<BTreeMap<RelPath, Obstacle>> {
    let (root, listing) = (sources.snapshot.root(), sources.snapshot.listing()?);
    let taken = moves::taken(plan, &sources.files()?);
    let obstacle = |Rename { from, to, .. }: &Rename| {
        if let Some(holder) = taken.get(to) {
            Some(Obstacle::Taken(holder.clone()))
        } else if sources.is_on_disk(to) || sources.is_open(to) {
            Some(Obstacle::Taken(to.clone()))
        } else if store::confine(root, to).and_then(|_| store::confine(root, from)).is_err() {
            Some(Obstacle::Link)
        } else {
            // In a folder that is yet to be made, the listing would judge only the folder.
            let is_ignored = listing.ignores(to)
                || (!listing.contains(&to.folder())
                    && from.name() != to.name()
                    && listing.ignores(&from.folder().join(to.name())));
            is_ignored.then_some(Obstacle::Ignored)
        }
    };
    let moving = plan.iter().filter(|rename| rename.from != rename.to);
    Ok(moving.filter_map(|rename| Some((rename.from.clone(), obstacle(rename)?))).collect())
}

fn commands(
    renames: &[(RelPath, RelPath)],
    sources: &Sources,
    context: &Context,
) -> Result<Vec<String>> {
    let (root, contents) = (sources.snapshot.root(), sources.snapshot.contents()?);
    let tracking = |file: &RelPath| {
        if contents.index().tracks(file) { Tracking::InGit } else { Tracking::Untracked }
    };
    let mut lines = moves::commands(renames, tracking, |folder| sources.is_on_disk(folder));
    if !lines.is_empty() && real_path(&context.file(".".as_ref())) != root {
        lines.insert(0, moves::change_folder(root.as_os_str().as_encoded_bytes()));
    }
    Ok(lines)
}

fn consequences(
    cluster: &Cluster,
    plan: &[Rename],
    files: &[RelPath],
    sources: &Sources,
) -> Vec<String> {
    let is_neighbour = |file: &&RelPath| {
        file.folders().next() == Some(cluster.folder.as_bytes())
            && Language::of_name(file.name()) == Some(cluster.language)
    };
    let neighbours = files.iter().filter(is_neighbour);
    let read: Vec<_> = neighbours.filter_map(|file| Some((file, sources.text(file)?))).collect();
    let texts = read.iter().map(|(path, now)| Text { path, now, unmended: None });
    let (moving, staying): (Vec<_>, Vec<_>) =
        texts.partition(|text| plan.iter().any(|it| it.from == *text.path && it.from != it.to));
    moves::consequences(cluster, &moving, &staying)
}
