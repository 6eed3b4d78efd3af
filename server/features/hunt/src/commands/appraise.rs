use tornado_base::text::prose;
use tornado_base::{Error, Result, text};
use tornado_workspace::{Answers, Command, Context, Effect, Question, Snapshot, clock};

use super::arguments::{area_choices, area_name, one_of};
use super::writing::{Writing, commit};
use crate::ledger::{NewAppraisal, Reception};
use crate::part;
use crate::view::{Done, words};

/// Rate a bug fix. The more its fixes are worth, the more clean reviews an area needs
#[derive(clap::Args)]
pub struct Appraise {
    /// The area whose bugs were fixed
    #[arg(value_parser = prose)]
    pub area: String,
    /// How much the fix mattered
    #[arg(long, ignore_case = true, value_parser = one_of(|it: Reception| format!("Worth {}", text::count(it.anchor() as usize, "review"))))]
    pub verdict: Reception,
    /// How many bugs it fixed
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub finds: usize,
    /// How many reviews the whole fix was worth [default: what the verdict stands for]
    #[arg(long, value_name = "REVIEWS", value_parser = worth)]
    pub worth: Option<f64>,
    /// How many reviews it took [default: all the area's reviews]
    #[arg(long, value_name = "REVIEWS")]
    pub spent: Option<usize>,
    /// A commit of the fix [default: HEAD]
    #[arg(long, value_name = "REV")]
    pub commit: Vec<String>,
    /// Who gives the rating. Another person's replaces the reviewer's own rating of the same fix
    #[arg(long, value_name = "WHO", default_value = "self", value_parser = prose)]
    pub appraiser: String,
    /// Why, for the record
    #[arg(long, value_parser = prose)]
    pub note: Option<String>,
}

fn worth(text: &str) -> Result<f64, &'static str> {
    let worth = text.trim().parse().ok().filter(|worth| (0.0..=1e6).contains(worth));
    worth.ok_or("give a number from 0 to 1000000")
}

impl Command for Appraise {
    const WORDS: &str = "hunt appraise";
    const TITLE: Option<&str> = Some("Hunt: Rate a Bug Fix");
    const EXAMPLES: &[&str] =
        &["src/ingest --verdict loved", "src/ingest --verdict fine --finds 2 --worth 10"];
    const ASKS: &[&str] = &["finds"];
    const EFFECT: Effect = Effect::Records;
    type Output = Done;

    fn run(self, context: &Context) -> Result<Done> {
        let name = area_name(&self.area, context)?;
        let decide = |snapshot: &Snapshot| {
            let hunt = part::hunt(snapshot)?;
            let (area, status) = hunt.named(&name)?;
            let commits: Option<_> = if self.commit.is_empty() {
                commit(snapshot, None)?.map(|head| vec![head])
            } else {
                self.commit.iter().map(|it| commit(snapshot, Some(it))).collect::<Result<_>>()?
            };
            let mut appraisal = NewAppraisal {
                area: status.area.clone(),
                commits: commits.ok_or_else(|| {
                    Error::new("there is no commit to rate").next("Commit the fix first")
                })?,
                finds_addressed: self.finds,
                probes_spent: self.spent.unwrap_or(status.probes),
                verdict: self.verdict,
                worth: self.worth,
                appraiser: self.appraiser.clone(),
                note: self.note.clone(),
            };
            // HEAD may have moved on since the repair, if only to commit its first appraisal.
            if self.commit.is_empty() {
                let earlier = hunt.ledger.last_appraised(|it| hunt.called(it).0.name == area.name);
                if part::is_unchanged_since(snapshot, earlier, &area) {
                    appraisal.commits = earlier.to_vec();
                }
            }
            Ok(appraisal)
        };
        let (writing, appraisal) = Writing::start(context, decide)?;
        writing.writer.appraisal(appraisal, clock::now())?;
        writing.done("Recorded your rating of the fix".into(), Some(&name))
    }

    fn questions(known: &Answers, context: &Context) -> Result<Vec<Question>> {
        let name = area_name(known.text("area").unwrap_or("."), context)?;
        part::hunt(context.snapshot()?)?.named(&name)?;
        let name = words::area(&name);
        Ok(vec![
            Question::new("area", "In which area were the bugs fixed?")
                .suggesting(area_choices(context)?),
            Question::new("verdict", format!("How much did the fix in {name} matter?")),
            Question::new("finds", format!("How many bugs in {name} did it fix?")).starting_as(1),
        ])
    }
}
