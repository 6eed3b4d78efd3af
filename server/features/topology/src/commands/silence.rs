//! The two ways to silence clusters, both saved as answers.

use std::collections::BTreeSet;
use std::path::PathBuf;

use toml_edit::{Table, value};
use tornado_base::{Error, Result};
use tornado_workspace::config::push_table;
use tornado_workspace::{Answers, Choice, Command, Context, Effect, Question};

use crate::part;
use crate::rules::{Accepted, Config, Dismissal, Request, Standing};
use crate::view::{AcceptedAll, Dismissed, STOCK_REASONS};

/// Stop showing one cluster, a prefix everywhere, or every cluster of a folder
#[derive(clap::Args)]
pub struct Dismiss {
    /// The folder that holds the files
    #[arg(long)]
    pub folder: Option<PathBuf>,
    /// The prefix that they share
    #[arg(long)]
    pub prefix: Option<String>,
    /// Why the names are right as they are
    #[arg(long)]
    pub reason: String,
}

impl Command for Dismiss {
    const WORDS: &str = "cluster dismiss";
    const TITLE: Option<&str> = Some("Dismiss a Cluster");
    const EXAMPLES: &[&str] = &[
        "--folder src --prefix billing --reason 'one public module each'",
        "--prefix gl --reason 'custom elements need a prefix'",
    ];
    const ASKS: &[&str] = &["folder", "prefix"];
    const EFFECT: Effect = Effect::Records;
    type Output = Dismissed;

    fn run(self, context: &Context) -> Result<Dismissed> {
        let snapshot = context.snapshot()?;
        let folder = self.folder.map(|folder| context.existing_path(folder)).transpose()?;
        let dismissal = Dismissal::new(folder, self.prefix.as_deref(), &self.reason)?;
        let found = super::every_level(snapshot)?.scan.detections;
        let clusters = found.iter().filter(|found| dismissal.covers(&found.cluster)).count();
        if clusters == 0 {
            return Err(Error::new("no cluster has that folder and prefix")
                .next("tornado topology --all lists them"));
        }
        snapshot.edit_config(|document, config| {
            if config.of::<Config>().dismiss.contains(&dismissal) {
                return Ok(());
            }
            let mut entry = Table::new();
            entry.extend(dismissal.folder.iter().map(|it| ("folder", value(it.to_string()))));
            entry.extend(dismissal.prefix.iter().map(|it| ("prefix", value(it))));
            entry.insert("reason", value(&dismissal.reason));
            push_table(document, "topology", "dismiss", entry)
        })?;
        Ok(Dismissed { dismissal, clusters })
    }

    fn questions(known: &Answers, context: &Context) -> Result<Vec<Question>> {
        let mut questions = super::which_cluster(known, context)?;
        let files =
            known.text("prefix").map_or("these files".into(), |it| format!("the \"{it}\" files"));
        questions.push(
            Question::new("reason", format!("Why are {files} right where they are?"))
                .suggesting(STOCK_REASONS.map(|reason| Choice::new(reason, ""))),
        );
        Ok(questions)
    }
}

/// Accept all of today's clusters, so that only new or grown ones show
#[derive(clap::Args)]
pub struct Accept {}

impl Command for Accept {
    const WORDS: &str = "cluster accept";
    const TITLE: Option<&str> = Some("Accept All of Today's Clusters");
    const EXAMPLES: &[&str] = &[""];
    const EFFECT: Effect = Effect::Records;
    type Output = AcceptedAll;

    fn run(self, context: &Context) -> Result<AcceptedAll> {
        let snapshot = context.snapshot()?;
        let scan = part::survey(snapshot, &Request::default())?.clusters(snapshot).scan;
        scan.require_all_read()?;
        let accepted: Vec<Accepted> = (scan.detections.iter())
            .filter(|found| !matches!(found.standing, Standing::Dismissed(_)))
            .map(|found| Accepted::of(&found.cluster))
            .collect();
        snapshot.edit_config(|document, config| {
            // Only what differs is saved, so that a diff shows what was accepted.
            let before = config.of::<Config>().accepted_now();
            let today: BTreeSet<_> = accepted.iter().map(Accepted::key).collect();
            for gone in before.iter().filter(|then| !today.contains(&then.key())) {
                let withdrawn = Accepted { files: 0, ..gone.clone() };
                push_table(document, "topology", "accepted", entry(&withdrawn))?;
            }
            let mut new = accepted.iter().filter(|it| !before.contains(it));
            new.try_for_each(|it| push_table(document, "topology", "accepted", entry(it)))
        })?;
        Ok(AcceptedAll { accepted: accepted.len() })
    }
}

fn entry(accepted: &Accepted) -> Table {
    Table::from_iter([
        ("path", value(accepted.path.to_string())),
        ("prefix", value(&accepted.prefix)),
        ("language", value(accepted.language.to_string())),
        ("files", value(accepted.files as i64)),
    ])
}
