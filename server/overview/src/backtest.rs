use serde::Serialize;
use serde_json::{Map, Value};
use tornado_base::{Context as _, Result};
use tornado_workspace::{Command, Context, Effect, Page, Present, Presentation, Verdict};

/// Replay this history to see how the alarm, the partner hint and the hotspots would have done
#[derive(clap::Args)]
pub struct Backtest {
    /// Read history as it stood at this revision
    #[arg(long, value_name = "REV")]
    at: Option<String>,
}

#[derive(Serialize)]
pub struct Replays {
    #[serde(flatten)]
    figures: Map<String, Value>,
    #[serde(skip)]
    page: Page,
    #[serde(skip)]
    verdict: Verdict,
}

impl Command for Backtest {
    const WORDS: &str = "backtest";
    const TITLE: Option<&str> = Some("Backtest on This History");
    const EXAMPLES: &[&str] = &["", "--at v2.0 --format json"];
    const EFFECT: Effect = Effect::Reads;
    type Output = Replays;

    fn run(self, context: &Context) -> Result<Replays> {
        let snapshot = context.snapshot()?;
        let mut all =
            Replays { figures: Map::new(), page: Page::new("Backtest"), verdict: Verdict::Fine };
        for feature in snapshot.features().iter() {
            let Some(replay) = feature.backtest(snapshot, self.at.as_deref())? else { continue };
            if let Value::Object(figures) = replay.to_json().context("cannot write the result")? {
                all.figures.extend(figures);
            }
            if let Presentation::Page(page) = replay.presentation() {
                all.page.append(page);
            }
            if replay.outcome() != Verdict::Fine {
                all.verdict = replay.outcome();
            }
        }
        Ok(all)
    }
}

impl Present for Replays {
    fn present(&self) -> Presentation {
        Presentation::Page(self.page.clone())
    }

    fn verdict(&self) -> Verdict {
        self.verdict
    }
}
