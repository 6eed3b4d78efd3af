use tornado_base::{Error, Result};
use tornado_render::trend::BacktestReport;
use tornado_trend::backtest::{AlarmBacktest, PartnerBacktest};

use crate::{Command, Context};

/// Replay this history to see how the alarm, the partner hint and the hunt's ranking would have done
#[derive(clap::Args)]
pub struct Backtest {
    /// Read history as it stood at this revision
    #[arg(long, value_name = "REV")]
    at: Option<String>,
}

impl Command for Backtest {
    const WORDS: &str = "backtest";
    const TITLE: Option<&str> = Some("Backtest on This History");
    const EXAMPLES: &[&str] = &["", "--at v2.0 --format json"];
    type Output = BacktestReport;

    fn run(self, context: &Context) -> Result<BacktestReport> {
        let trend = context.snapshot()?.trend_with(self.at.as_deref(), None, None)?;
        let (alarm, partners) = std::thread::scope(|scope| {
            let partners = scope.spawn(|| PartnerBacktest::run(&trend.timeline));
            (AlarmBacktest::run(&trend.timeline, &trend.assessment.thresholds), partners.join())
        });
        let partners = partners.map_err(|_| {
            Error::new("a bug in tornado stopped the replay").next("Please report it")
        })?;
        Ok(BacktestReport {
            base: trend.base.clone(),
            grain: trend.timeline.history().grain,
            alarm,
            partners,
            hunt: tornado_hunt::next::backtest(trend.timeline.history()),
        })
    }
}
