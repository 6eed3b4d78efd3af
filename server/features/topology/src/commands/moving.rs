//! Having the editor move a cluster, and finding what its language servers left unmended.

use std::collections::BTreeMap;
use std::path::PathBuf;

use tornado_base::{Error, RelPath, Result, text};
use tornado_workspace::{
    Answers, Command, Context, Effect, Events, Person, Present, Question, Verdict, action,
};

use super::preview::{Preview, obstacles, texts_of};
use crate::part::moves::Sources;
use crate::rules::moves::{Rename, could_become, imported_first, involved};
use crate::view;

/// A dialog has room for this many. The preview is open beside it.
const MOST_IN_A_DIALOG: usize = 6;

/// Have the editor move a cluster into a folder, so that your language server mends the imports
///
/// It shows the files and asks first. Outside an editor nothing moves: cluster preview prints the
/// commands to run.
#[derive(clap::Args)]
pub struct Move {
    /// The folder that holds the cluster
    pub folder: PathBuf,
    /// The prefix that its files share
    pub prefix: String,
}

impl Command for Move {
    const WORDS: &str = "cluster move";
    const TITLE: Option<&str> = Some("Move a Cluster into a Folder");
    const EXAMPLES: &[&str] = &["src billing"];
    const EFFECT: Effect = Effect::Records;
    type Output = view::Moved;

    fn run(self, context: &Context) -> Result<view::Moved> {
        let (host, snapshot) = (&*context.host, context.snapshot()?);
        let instead = action!(
            "Get the commands to run",
            Preview { folder: self.folder, prefix: self.prefix }
        );
        let preview = Preview { folder: self.folder, prefix: self.prefix }.run(context)?;
        let Some(renamer) = host.renamer() else {
            return Err(Error::new(
                "tornado moves files only through an editor that can rename them",
            )
            .offer(instead));
        };
        let renames = imported_first(&preview.plan, &preview.searched.references);
        if renames.is_empty() {
            return Err(Error::new("these files are already where they would go"));
        }
        require_free(&preview.plan, &Sources { snapshot, host })?;
        // An editor with no dialogs opens a page of its own, which has room for every file.
        let has_dialogs = host.person() == Person::Present;
        if has_dialogs {
            host.show(&preview, None)?;
        }
        host.confirm(&preview.question(if has_dialogs { MOST_IN_A_DIALOG } else { usize::MAX }))?;

        // The answer may have taken a while.
        let before = snapshot.after(Events::everything());
        let sources = Sources { snapshot: &before, host };
        require_free(&preview.plan, &sources)?;
        let unmended = texts_of(&renames, &sources);
        let involved = involved(&renames, &preview.searched.references);
        let outcome =
            renamer.rename(&format!("Move into {}/", preview.folder), &renames, &involved);
        let paths = renames.iter().flat_map(|(from, to)| [from.clone(), to.clone()]).collect();
        host.refresh(Events { paths, git: false });

        let after = before.after(Events::everything());
        let moved = inspect(renames, &unmended, &Sources { snapshot: &after, host })?;
        if moved.moved.is_empty() {
            return Err(outcome.err().unwrap_or_else(|| Error::new("the editor moved no file")));
        }
        Ok(view::Moved { failure: outcome.err(), consequences: preview.consequences, ..moved })
    }

    fn questions(known: &Answers, context: &Context) -> Result<Vec<Question>> {
        super::which_cluster(known, context)
    }
}

fn require_free(plan: &[Rename], sources: &Sources) -> Result<()> {
    let obstacles = obstacles(plan, sources)?;
    for Rename { from, to, .. } in plan.iter().filter(|rename| rename.from != rename.to) {
        if let Some(obstacle) = obstacles.get(from) {
            return Err(Error::new(format!("nothing was moved: {}", obstacle.explain(from, to))));
        }
        if !sources.is_on_disk(from) {
            return Err(Error::new(format!("nothing was moved: {from} is gone")).next("Try again"));
        }
    }
    let moving = plan.iter().filter(|rename| rename.from != rename.to).map(|rename| &rename.from);
    let unsaved: Vec<_> = moving.filter(|file| sources.has_unsaved_edits(file)).collect();
    if unsaved.is_empty() {
        return Ok(());
    }
    let files = text::list(unsaved, 3);
    Err(Error::new(format!("nothing was moved: the editor has unsaved edits in {files}"))
        .next("Save or reload, and try again"))
}

/// Goes by the disk, whatever the editor said.
fn inspect(
    mut renames: Vec<(RelPath, RelPath)>,
    unmended: &BTreeMap<RelPath, String>,
    sources: &Sources,
) -> Result<view::Moved> {
    renames.sort();
    let (moved, not_moved): (Vec<_>, Vec<_>) = renames
        .into_iter()
        .partition(|(from, to)| !sources.is_on_disk(from) && sources.is_on_disk(to));
    Ok(view::Moved::of(sources.search(&moved, unmended)?, moved, not_moved))
}

/// List the lines that still point at the old paths of moved files
#[derive(clap::Args)]
pub struct Leftovers {
    /// Where a file was; give one for each file
    #[arg(long, required = true, value_name = "FILE")]
    pub from: Vec<PathBuf>,
    /// Where it is now, in the same order
    #[arg(long, required = true, value_name = "FILE")]
    pub to: Vec<PathBuf>,
}

impl Command for Leftovers {
    const WORDS: &str = "cluster leftovers";
    const TITLE: Option<&str> = None;
    const EXAMPLES: &[&str] = &["--from src/billing-types.ts --to src/billing/types.ts"];
    const EFFECT: Effect = Effect::Reads;
    type Output = view::Moved;

    fn run(self, context: &Context) -> Result<view::Moved> {
        if self.from.len() != self.to.len() {
            return Err(Error::new("each --from needs one --to"));
        }
        let pair = |(from, to): (&PathBuf, &PathBuf)| {
            let new = context.path(to)?;
            // The old path is gone, so only the new one shows which folder both start from.
            let starts_here = context.file(to).symlink_metadata().is_ok();
            Ok((context.path(if starts_here { context.file(from) } else { from.clone() })?, new))
        };
        let renames: Vec<_> = self.from.iter().zip(&self.to).map(pair).collect::<Result<_>>()?;
        let sources = Sources { snapshot: context.snapshot()?, host: &*context.host };
        for ((from, to), typed) in renames.iter().zip(&self.to) {
            if !sources.is_on_disk(from) && !sources.is_on_disk(to) {
                context.existing_path(typed)?;
            }
            if to.on_disk(sources.snapshot.root()).symlink_metadata().is_ok_and(|it| it.is_dir()) {
                return Err(Error::new(format!("{to} is a folder"))
                    .next("Give --from and --to for each file that moved"));
            }
        }
        let old_paths: Vec<_> = renames.iter().map(|(from, _)| from).collect();
        let committed = sources.committed_texts(&old_paths)?;
        let moved = inspect(renames.clone(), &committed, &sources)?;
        if moved.verdict() == Verdict::Against {
            return Ok(moved);
        }
        // Nothing points at a mistyped path either. Of an untracked file, only its new path tells.
        let contents = sources.snapshot.contents()?;
        let is_known = |from, to| {
            committed.contains_key(from) || contents.index().tracks(from) || could_become(from, to)
        };
        match renames.iter().find(|(from, to)| !is_known(from, to)) {
            None => Ok(moved),
            Some((unknown, _)) => Err(Error::new(format!(
                "no line points at {unknown}, but git knows of no such file, now or in recent history"
            ))
            .next("Check the spelling of --from. If it is right, the search found nothing to mend")),
        }
    }
}
