//! The files-per-change lens, and its card.

use tornado_base::{RelPath, text};
use tornado_workspace::page::{dim, toned};
use tornado_workspace::{Lens, Page, Snapshot, Tone, briefing_action};

use super::chart::sparkline;
use super::{answer, usual, words};
use crate::part;

pub(super) const KIND: &str = "files_per_change";
const IN_SPARKLINE: usize = 10;
const ON_CARD: usize = 8;

/// What the title can tell.
struct Title {
    usual: Option<u32>,
    /// Whose figure it is, if not the file's own.
    whose: &'static str,
    /// Oldest first.
    newest_widths: Vec<u32>,
    current_width: usize,
    is_wide: bool,
    has_alarm: bool,
}

impl Title {
    /// As much as fits. The figure, the current change and the alarm go last.
    fn fitted(&self) -> String {
        let Self { whose, .. } = self;
        let alarm = if self.has_alarm { " · alarm" } else { "" };
        let Some(usual) = self.usual else { return "files/change: no history yet".into() };
        let titles = match self.current_width {
            0 => vec![
                format!("usually {usual}{whose} {}{alarm}", sparkline(&self.newest_widths)),
                format!("usually {usual}{whose}{alarm}"),
                format!("usually {usual}{alarm}"),
            ],
            yours => {
                let wide = if self.is_wide { " (wide)" } else { "" };
                vec![
                    format!("usually {usual}, yours {yours}{wide}{alarm}"),
                    format!("usually {usual}, yours {yours}{alarm}"),
                    format!("{usual}, yours {yours}{alarm}"),
                ]
            }
        };
        let titles = titles.into_iter().chain([format!("{usual}{alarm}")]);
        Lens::fitted(titles.map(|title| format!("files/change: {title}")))
    }
}

pub(super) fn of(snapshot: &Snapshot, path: &RelPath) -> Option<Lens> {
    let trend = part::trend(snapshot).ok()?;
    let (figure, alarm) = (trend.timeline.figure(path), trend.assessment.alarm_over(path));
    let moments = figure.iter().flat_map(|figure| figure.moments.iter().rev().take(IN_SPARKLINE));
    let newest: Vec<_> = moments.map(|&moment| trend.timeline.sample(moment)).collect();
    let title = Title {
        usual: figure.as_ref().map(|figure| figure.width),
        whose: match &figure {
            Some(figure) if figure.of.is_root() => " overall",
            Some(figure) if figure.of != *path => " nearby",
            _ => "",
        },
        newest_widths: newest.iter().rev().map(|change| change.files as u32).collect(),
        current_width: snapshot.current().map_or(0, |current| current.width()),
        is_wide: trend.standing.as_ref().is_some_and(|standing| standing.is_wide),
        has_alarm: alarm.is_some(),
    };

    let mut card = Page::new("Files per change");
    if let Some(alarm) = alarm {
        card.paragraph(toned(Tone::Warning, words::alarm_with_cause(alarm) + "."));
    }
    card.append(usual::explain(&trend, path, figure.as_ref()));
    card.list(newest.iter().take(ON_CARD).map(words::change));
    let kind = snapshot.kind_of(path);
    if !kind.counts() {
        card.paragraph(dim(format!("This file is {}, so it is not counted.", kind.describe())));
    }
    match &trend.standing {
        Some(standing) => _ = card.paragraph(words::standing(standing) + "."),
        None if title.current_width > 0 => {
            let files = text::count(title.current_width, "file");
            card.paragraph(format!("Your current change touches {files}."));
        }
        None => {}
    }

    let shown = alarm.map(|alarm| alarm.path.clone()).or(figure.map(|figure| figure.of));
    let mut actions = vec![answer::show(&shown.unwrap_or_default())];
    actions.extend(alarm.into_iter().flat_map(answer::actions));
    actions.push(briefing_action(path));
    Some(Lens { kind: KIND, line: 0, title: title.fitted(), card, actions, is_menu: false })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn however_large_the_figures_the_title_fits_and_keeps_its_alarm() {
        for (usual, current_width) in [(1, 0), (25, 0), (7, 11), (120, 4500), (99_999, 999_999)] {
            let title = Title {
                usual: Some(usual),
                whose: " overall",
                newest_widths: vec![usual; IN_SPARKLINE],
                current_width,
                is_wide: true,
                has_alarm: true,
            };
            let title = title.fitted();
            assert!(title.chars().count() <= Lens::COLUMNS, "{title}");
            assert!(title.contains(&usual.to_string()) && title.ends_with("alarm"), "{title}");
        }
    }
}
