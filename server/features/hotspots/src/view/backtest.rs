//! How the ranking would have done.

use serde::Serialize;
use tornado_base::text;
use tornado_workspace::{Page, Present, Presentation};

use crate::rules::backtest::Backtest;

#[derive(Serialize)]
pub struct Replayed {
    pub hotspots: Backtest,
}

impl Present for Replayed {
    fn present(&self) -> Presentation {
        let (result, mut page) = (&self.hotspots, Page::default());
        page.heading(format!("Hotspots, over {}", text::count(result.windows, "period")));
        let (Some(ranking), Some(churn)) = (result.ranking, result.churn) else {
            page.paragraph(match result.windows {
                0 => format!("It needs {} measured changes.", result.needs),
                _ => "No change in them says that it is a fix.".into(),
            });
            return Presentation::Page(page);
        };
        page.paragraph(format!(
            "Of the bug fixes in the next {} changes, how many were in the top {} files:",
            result.horizon, result.top
        ));
        let row = |(label, share): (&str, f64)| {
            vec![label.into(), format!("{:.1}%", 100.0 * share).into()]
        };
        page.table(
            &[],
            [("Ranked as hotspots", ranking), ("Ranked only by how often they changed", churn)]
                .map(row),
        );
        Presentation::Page(page)
    }
}
