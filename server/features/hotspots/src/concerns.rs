//! Hotspots, for the list of what to fix first.

use tornado_base::text;
use tornado_workspace::metric::Builtin;
use tornado_workspace::{Concern, Urgency};

use crate::view::lines;
use crate::{RankedFile, Ranking};

pub fn of(ranking: &Ranking) -> Vec<Concern> {
    ranking.open().map(|file| concern(file, ranking)).collect()
}

fn concern(file: &RankedFile, ranking: &Ranking) -> Concern {
    let (name, length) = (ranking.name_of(file), lines(file.lines.unwrap_or(0).into()));
    let fixes = match file.fixes {
        1 => "1 bug fix".into(),
        fixes => format!("{fixes} bug fixes"),
    };
    let changes = text::count(file.changes, "change");
    Concern {
        kind: "hotspot",
        urgency: Urgency::Chronic,
        path: file.path.clone(),
        files: vec![file.path.clone()],
        evidence: format!("{name} is a hotspot: {}", file.reasons(ranking.of_last).join(", ")),
        aside: format!("{name} is also a hotspot ({length}, {changes}, {fixes})"),
        next: "Split it into files with one job each".into(),
        name,
        metric: Builtin::Lines,
        diagnostic: None,
        details: file.show_action(),
    }
}
