//! How the hunt's ranking would have done.

use serde::Serialize;
use tornado_base::{Result, text};
use tornado_trend::view::backtest::percent;
use tornado_workspace::{Page, Present, Presentation, Snapshot};

use crate::rules::next::{Backtest, backtest};

#[derive(Serialize)]
pub struct Replayed {
    hunt: Backtest,
}

pub(crate) fn replay(snapshot: &Snapshot, at: Option<&str>) -> Result<Replayed> {
    let trend = tornado_trend::part::trend_with(snapshot, at, None, None)?;
    Ok(Replayed { hunt: backtest(trend.timeline.history()) })
}

impl Present for Replayed {
    fn present(&self) -> Presentation {
        let (hunt, mut page) = (&self.hunt, Page::default());
        page.heading(format!("The hunt's ranking, over {}", text::count(hunt.windows, "window")));
        page.paragraph(match hunt.windows {
            0 => format!("It needs {} measured changes.", hunt.needs),
            _ => format!(
                "Of the next {} changes' fixes, the share that lands in the top {} files:",
                hunt.horizon, hunt.top
            ),
        });
        let rows = [("By recent fixes and churn", hunt.ranking), ("By plain churn", hunt.churn)];
        page.table(&[], rows.map(|(label, share)| vec![label.into(), percent(share)]));
        Presentation::Page(page)
    }
}
