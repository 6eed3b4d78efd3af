use std::path::{Path, PathBuf};

use tornado_base::{Error, PathPattern, Result, store};
use tornado_workspace::{Command, Context, Effect, Export};

use crate::part;
use crate::part::{Clusters, Survey};
use crate::rules::{Artifacts, Config, Language, Level, MinSize, Request};
use crate::view::Report;

const ARTIFACT_LIMIT: u64 = 1 << 30;
/// Opening a file costs several times what listing it does, so past this many only members are.
const MOST_OPENED: usize = 10_000;

/// Find folders whose file names suggest a hidden module
#[derive(clap::Args)]
pub struct Topology {
    /// Scan only these folders, in place of any configured roots
    #[arg(value_name = "ROOT")]
    pub roots: Vec<PathBuf>,
    /// Only this language, such as typescript or cpp; may be repeated
    #[arg(long, value_delimiter = ',')]
    pub language: Vec<Language>,
    /// Leave out the files and folders that match, from the project's root; may be repeated
    #[arg(long, value_name = "PATTERN")]
    pub exclude: Vec<PathPattern>,
    /// How many files must share a prefix [default: 3]
    #[arg(long, value_name = "N")]
    pub min_cluster_size: Option<u32>,
    /// Also show files whose names only follow a convention, such as get_*
    #[arg(long)]
    pub all: bool,
    /// Write detections.jsonl, findings.json, scan.json and report.md into this folder
    #[arg(long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    /// Do not read history, so that no cluster counts as new
    #[arg(long)]
    pub no_history: bool,
}

impl Command for Topology {
    const WORDS: &str = "topology";
    const TITLE: Option<&str> = Some("Show Clusters");
    const EXAMPLES: &[&str] =
        &["", "src --language typescript --exclude src/legacy", "--output reports/topology"];
    const EFFECT: Effect = Effect::Writes;
    type Output = Report;

    fn only_reads(&self) -> bool {
        self.output.is_none()
    }

    fn run(self, context: &Context) -> Result<Report> {
        let snapshot = context.snapshot()?;
        let min_size = self.min_cluster_size.map(MinSize::try_from).transpose()?;
        let roots = self.roots.iter().map(|root| context.path(root)).collect::<Result<_>>();
        let all = self.all || self.output.is_some();
        let (languages, exclude) = (self.language, self.exclude);
        let request = roots.map(|roots| Request { roots, languages, exclude, min_size, all });
        let mut survey = match request.and_then(|request| part::survey(snapshot, &request)) {
            Ok(survey) => survey,
            Err(error) => {
                let roots: Vec<_> = self.roots.iter().map(|root| root.to_string_lossy()).collect();
                return Ok(Report::blocked(roots.join(", "), error));
            }
        };
        let opens_all = self.output.is_some() || survey.examined() <= MOST_OPENED;
        if opens_all {
            survey.open_the_rest(snapshot);
        }
        let mut clusters = survey.clusters(snapshot);
        if !self.no_history {
            clusters = clusters.with_history(snapshot);
        }
        let lowest =
            if self.all { Level::Conventional } else { snapshot.config().of::<Config>().show };
        let mut report = Report::new(&clusters, survey.scope.target(), lowest);
        report.only_members_opened = !opens_all;
        if let Some(folder) = &self.output {
            report.artifacts = write_artifacts(context, folder, &survey, &clusters)?;
        }
        Ok(report)
    }
}

/// Writes every level, and returns the files as the user would type them.
fn write_artifacts(
    context: &Context,
    folder: &Path,
    survey: &Survey,
    clusters: &Clusters,
) -> Result<Vec<String>> {
    if context.file(folder).metadata().is_ok_and(|there| !there.is_dir()) {
        return Err(Error::new(format!("{} is not a folder", folder.display()))
            .next("Give a folder for the four files"));
    }
    let (scan, target) = (&clusters.scan, survey.scope.target());
    let made = Artifacts::new(scan, survey.inventory(), &target);
    let report = Report::new(clusters, target, Level::Conventional);
    let files = [
        ("detections.jsonl", made.detections_jsonl),
        ("findings.json", made.findings_json),
        ("scan.json", made.scan_json),
    ];
    let page = folder.join("report.md");
    let read = |file: &Path| store::read(&context.file(file), ARTIFACT_LIMIT);
    // JSON has no comments, so the report carries the seals of the other three.
    let seal = Export::seal_of_companion;
    let seals = String::from_utf8_lossy(&read(&page)?.unwrap_or_default()).into_owned();
    let mut markdown = report.to_markdown(made.outcome, &made.language);
    for (name, content) in &files {
        let file = folder.join(name);
        let there = read(&file)?.unwrap_or_default();
        if !there.is_empty() && there != content.as_bytes() && !seals.contains(&seal(name, &there))
        {
            context.confirm_loss_of(&file)?;
        }
        markdown += &seal(name, content.as_bytes());
    }
    context.export(&page, Export::Markdown(markdown))?;
    let write = |(name, content): (&str, String)| {
        let file = folder.join(name);
        store::replace(&context.file(&file), content.as_bytes())
            .map(|()| file.display().to_string())
    };
    files.into_iter().map(write).chain([Ok(page.display().to_string())]).collect()
}
