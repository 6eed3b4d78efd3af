use std::path::PathBuf;

use tornado_base::{Error, Result};
use tornado_workspace::{Answers, Command, Context, Effect, Question};

use crate::view;

/// Show the folder that a cluster would become; nothing is moved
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
    type Output = view::Preview;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let (snapshot, folder) = (context.snapshot()?, context.existing_path(self.folder)?);
        let mut clusters = super::every_level(snapshot)?;
        let is_meant = |cluster: &crate::rules::Cluster| {
            cluster.is_in(&folder) && cluster.has_prefix(&self.prefix)
        };
        clusters.scan.detections.retain(|found| is_meant(&found.cluster));
        let clusters = clusters.with_history(snapshot);
        view::Preview::of(&clusters.scan.detections, &*snapshot.listing()?).ok_or_else(|| {
            Error::new(format!("there is no cluster \"{}\" in {folder}", self.prefix))
                .next("tornado topology --all lists them")
        })
    }

    fn questions(known: &Answers, context: &Context) -> Result<Vec<Question>> {
        super::which_cluster(known, context)
    }
}
