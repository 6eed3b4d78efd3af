use tornado_base::text::prose;
use tornado_base::{Error, RelPath, Result, text};
use tornado_workspace::{
    Answers, Choice, Command, Context, Effect, Question, Snapshot, Tool, clock,
};

use super::arguments::{Focus, area_choices, area_name};
use super::writing::{Writing, commit};
use crate::ledger::{Find, FindState, NewProbe, Note};
use crate::part;
use crate::rules::{FindId, HuntConfig, Lens, ProbeId};
use crate::view::{Recorded, words};

/// Record a review of one area for one kind of bug, and the bugs that it found
#[derive(clap::Args)]
pub struct Probe {
    /// What you reviewed: a folder, a file, the end of either's path, a subject, or 'src/*' for the files of src without its subfolders
    #[arg(value_parser = prose)]
    pub area: String,
    /// The review's focus: what you were looking for. Everyday names such as performance work too
    #[arg(long, value_parser = Focus)]
    pub lens: Lens,
    /// A bug that you found, in a sentence. A review with none is clean
    #[arg(long, value_name = "TEXT", value_parser = prose, allow_hyphen_values = true)]
    pub find: Vec<String>,
    /// A possible bug. Its area is on hold until someone confirms it or rules it out
    #[arg(long, value_name = "TEXT", value_parser = prose, allow_hyphen_values = true)]
    pub unverified: Vec<String>,
    /// Where the bugs are: once for all, or once for each, the unconfirmed ones last
    #[arg(long, value_name = "FILE[:LINE]", value_parser = prose)]
    pub place: Vec<String>,
    /// The faulty code, as text or a regular expression, to search for elsewhere
    #[arg(long, value_parser = prose, allow_hyphen_values = true)]
    pub pattern: Vec<String>,
    /// Why this review cannot be trusted, such as a broken search tool. It then counts for nothing
    #[arg(long, value_name = "REASON", value_parser = prose, conflicts_with_all = ["find", "unverified"])]
    pub suspect: Option<String>,
    /// Why the review is recorded after the event. It then gets no date
    #[arg(long, value_name = "NOTE", value_parser = prose)]
    pub late: Option<String>,
    /// The commit that a late review read [default: the files as they are now]
    #[arg(long, value_name = "REV", requires = "late")]
    pub commit: Option<String>,
    /// Who reviewed [default: self]
    #[arg(long, value_name = "WHO", value_parser = prose)]
    pub source: Option<String>,
}

impl Command for Probe {
    const WORDS: &str = "hunt probe";
    const TITLE: Option<&str> = Some("Hunt: Record a Review");
    const EXAMPLES: &[&str] = &[
        "src/ingest --lens correctness",
        "ingest --lens error-paths --find 'a retry drops its key' --place src/ingest/retry.rs:41",
        "src/ingest --lens dead-code --suspect 'grep skipped half the files'",
    ];
    const ASKS: &[&str] = &["find"];
    const EFFECT: Effect = Effect::Records;
    const TOOL: Option<Tool> = Some(Tool {
        name: "hunt_probe",
        when: "Call it after each review that you really made. A place is FILE:LINE.",
        arguments: &["area", "lens", "find", "unverified", "place", "pattern", "suspect"],
    });
    type Output = Recorded;

    fn run(self, context: &Context) -> Result<Recorded> {
        let (name, finds, lens) =
            (area_name(&self.area, context)?, self.finds(context)?, self.lens);
        let decide = |snapshot: &Snapshot| {
            let hunt = part::hunt(snapshot)?;
            refuse_unseen(&name, snapshot)?;
            let (area, status) = hunt.named(&name)?;
            let probe = NewProbe {
                id: ProbeId::random(),
                by: part::recorder(snapshot),
                area: area.name.clone(),
                lens,
                finds: finds.clone(),
                head: commit(snapshot, self.commit.as_deref())?,
                saw: self
                    .commit
                    .is_none()
                    .then(|| part::fingerprint(snapshot, &area))
                    .transpose()?,
                source: self.source.clone(),
                late: self.late.clone(),
                repeats: None,
            };
            Ok((probe, status.lenses_on_this_code.contains(&lens)))
        };
        let (writing, (probe, repeated)) = Writing::start(context, decide)?;
        let (area, id) = (probe.area.clone(), probe.id);
        match &self.suspect {
            Some(why) => {
                let (reason, by) = (why.clone(), Some(probe.by));
                writing.note(Note::Suspect {
                    area: area.clone(),
                    lens: lens.shared(),
                    reason,
                    by,
                })?
            }
            None => writing.writer.probe(probe, clock::now())?,
        }
        let (hunt, is_first_write) = writing.finish()?;
        Ok(Recorded {
            id: self.suspect.is_none().then_some(id),
            lens,
            find_ids: (1..=finds.len()).map(|number| FindId { probe: id, number }).collect(),
            repeated,
            budget: hunt.budget,
            status: hunt.called(&area).1.into_owned(),
            is_first_write,
        })
    }

    fn questions(known: &Answers, context: &Context) -> Result<Vec<Question>> {
        let Some(area) = known.text("area") else {
            let question = Question::new("area", "Which file or folder did you review?");
            return Ok(vec![question.suggesting(area_choices(context)?)]);
        };
        let (snapshot, name) = (context.snapshot()?, area_name(area, context)?);
        refuse_unseen(&name, snapshot)?;
        for place in known.all("place") {
            locate(&mut Find::default(), &place, context)?;
        }
        let hunt = part::hunt(snapshot)?;
        let (_, status) = hunt.named(&name)?;
        let focus = |lens: Lens| {
            let is_used = status.lenses_on_this_code.contains(&lens);
            let used = if is_used { "(already done on this code) " } else { "" };
            Choice::new(lens, format!("{used}{}", lens.look_for()))
        };
        let name = words::area(&status.area);
        let at = known.text("place").map_or(format!("in {name}"), |place| format!("at {place}"));
        // An action that is about a place is about a bug, so no answer must not pass for a clean review.
        let is_about = |argument| known.0.contains_key(argument);
        let bug = if is_about("unverified") {
            Question::new("unverified", format!("What may be wrong {at}?")).needed()
        } else if is_about("place") {
            Question::new("find", format!("What is the bug {at}?")).needed()
        } else {
            Question::new("find", format!("What bug did you find {at}? Leave it empty if none"))
        };
        Ok(vec![
            Question::new("lens", format!("What did you look for in {name}?"))
                .suggesting(status.rotation.map(focus)),
            bug,
            Question::new("place", "Where is the bug? Type a file and a line, as in src/a.ts:41"),
            Question::new("pattern", "Which piece of code is at fault? tornado searches for it"),
        ])
    }
}

impl Probe {
    fn finds(&self, context: &Context) -> Result<Vec<Find>> {
        let verified = self.find.iter().map(|text| (text, FindState::Open));
        let texts: Vec<_> = verified
            .chain(self.unverified.iter().map(|text| (text, FindState::Unverified)))
            .collect();
        for (noun, given) in [("place", self.place.len()), ("pattern", self.pattern.len())] {
            if given > 0 && texts.is_empty() {
                return Err(
                    Error::new(format!("there is a {noun} but no bug")).next("Say what you found")
                );
            }
            if given > 1 && given != texts.len() {
                let (given, finds) = (text::count(given, noun), text::count(texts.len(), "bug"));
                return Err(Error::new(format!("there are {given} for {finds}"))
                    .next("Give one for all, or one for each"));
            }
        }
        let find = |(index, (text, state)): (usize, (&String, FindState))| {
            let pattern = self.pattern.get(index).or(self.pattern.first()).cloned();
            let mut find = Find { text: text.clone(), state, pattern, ..Find::default() };
            if let Some(place) = self.place.get(index).or(self.place.first()) {
                locate(&mut find, place, context)?;
            }
            Ok(find)
        };
        texts.into_iter().enumerate().map(find).collect()
    }
}

/// No change to an ignored path or in another repository is seen, so its silence would last for ever.
fn refuse_unseen(name: &str, snapshot: &Snapshot) -> Result<()> {
    let has_globs =
        snapshot.config().of::<HuntConfig>().areas.get(name).is_some_and(|it| !it.paths.is_empty());
    let Some(path) = RelPath::parse(name).ok().filter(|_| !has_globs) else { return Ok(()) };
    let mut folders = [path.clone()].into_iter().chain(path.folders().map(RelPath::new));
    let has_git = |folder: &RelPath| folder.on_disk(snapshot.root()).join(".git").exists();
    if let Some(other) = folders.find(|folder| !folder.is_root() && has_git(folder)) {
        return Err(Error::new(format!(
            "{other} is another repository, whose edits are not seen here"
        ))
        .next("Open that folder as a project of its own, and record the review there"));
    }
    if part::hunt(snapshot)?.tree.has(&path) || !snapshot.is_ignored(&path) {
        return Ok(());
    }
    Err(Error::new(format!(
        "git ignores {path}, so tornado could not tell when a review of it is out of date"
    ))
    .next("Review what it is made from, or stop ignoring it"))
}

/// Reads `FILE`, `FILE:LINE`, or a compiler's `FILE:LINE:COLUMN`.
fn locate(find: &mut Find, place: &str, context: &Context) -> Result<()> {
    let (mut file, mut line) = (place, None);
    while let Some((before, Ok(number))) =
        file.rsplit_once(':').map(|(it, n)| (it, n.parse::<u32>()))
    {
        (file, line) = (before, Some(number.max(1)));
    }
    let path = context.existing_path(file)?;
    let snapshot = context.snapshot()?;
    if let Some(line) = line {
        // In an editor, the line is counted in the text on the screen.
        let text = context.host.open_text(&path.on_disk(snapshot.root())).unwrap_or_else(|| {
            String::from_utf8_lossy(&snapshot.source(&path).unwrap_or_default()).into_owned()
        });
        find.place_on(line, &text);
    }
    find.path = Some(path);
    Ok(())
}
