//! The map of folders: each shaded by the width of its changes, with its alarms and clusters.

mod folders;
mod treemap;

use askama::Template;
use folders::{Content, Layout, Parcel};
use tornado_base::{Finding, RelPath, Result, Severity, text};
use tornado_trend::part::Trend;
use tornado_workspace::chart::Percent;
use tornado_workspace::{Board, Chapter, Snapshot};
use treemap::Rect;

use crate::diagnostics;

pub(crate) const CHAPTER: Chapter = Chapter {
    id: "map",
    question: "Where are they wide, and which folders hide a module?",
    style: include_str!("../../templates/chapter.css"),
    draw,
};

/// The widest figure of each shade but the last.
const SHADES: [u32; 4] = [2, 4, 8, 16];
const FINDINGS_ON_HOVER: usize = 3;
const ALARM: &str = "▲";
const STRONG: &str = "◆";
const WEAK: &str = "◇";

#[derive(Template)]
#[template(path = "map.html")]
struct Map {
    files: usize,
    canvas: Rect,
    tiles: Vec<Tile>,
}

struct Tile {
    class: String,
    /// Left, top, width and height.
    place: [Percent; 4],
    name: String,
    width: Option<u32>,
    symbols: String,
    hover: String,
}

type Marked<'f> = (&'static str, &'f Finding);

fn draw(snapshot: &Snapshot) -> Result<String> {
    let (listing, board, trend) =
        (snapshot.listing()?, snapshot.get::<Board>()?, tornado_trend::part::trend(snapshot).ok());
    let layout = Layout::of(&listing);
    let mut marks = vec![Vec::new(); layout.parcels.len()];
    for (symbol, finding) in board.listed().into_iter().filter_map(marked) {
        if let Some(parcel) = layout.parcel_of(&finding.path) {
            marks[parcel].push((symbol, finding));
        }
    }
    let tiles = layout.parcels.iter().zip(marks).map(|(parcel, marks)| {
        tile(parcel, layout.canvas, trend.as_ref().and_then(|trend| width(trend, parcel)), &marks)
    });
    tornado_workspace::chart::render(&Map {
        files: layout.size(&RelPath::root()),
        canvas: layout.canvas,
        tiles: tiles.collect(),
    })
}

fn marked(finding: &Finding) -> Option<Marked<'_>> {
    let is_cluster = diagnostics::ALL.contains(&finding.kind);
    let symbol = match finding.severity {
        _ if finding.kind == tornado_trend::diagnostics::ALARM && !finding.path.is_root() => ALARM,
        Severity::Warning if is_cluster => STRONG,
        Severity::Information if is_cluster => WEAK,
        _ => return None,
    };
    Some((symbol, finding))
}

/// Of several folders, the middle one's. A figure borrowed from above would shade what was never
/// measured, so only a folder's own counts.
fn width(trend: &Trend, parcel: &Parcel) -> Option<u32> {
    let folders = match &parcel.content {
        Content::Frame(folder, _) | Content::Folder(folder) => std::slice::from_ref(folder),
        Content::OwnFiles => &[&parcel.within],
        Content::SmallFolders(folders) => folders,
    };
    let of_folder = |folder: &&RelPath| {
        // A median lags behind a climb, and would show an alarm's own folder as calm.
        let alarm = trend.assessment.alarms.iter().find(|alarm| alarm.path == **folder);
        let figure = trend.timeline.figure(folder).filter(|figure| figure.of == **folder);
        alarm.map(|alarm| alarm.recent.round() as u32).or(figure.map(|figure| figure.width))
    };
    let mut widths: Vec<_> = folders.iter().filter_map(of_folder).collect();
    widths.sort_unstable();
    widths.get(widths.len() / 2).copied()
}

fn tile(parcel: &Parcel, canvas: Rect, width: Option<u32>, marks: &[Marked]) -> Tile {
    let Parcel { room, files, within, content } = parcel;
    let below = |folder: &RelPath| {
        String::from_utf8_lossy(&folder.as_bytes()[within.as_bytes().len()..])
            .trim_start_matches('/')
            .to_owned()
    };
    let holder = if within.is_root() { "the root".into() } else { within.to_string() };
    let (name, what) = match content {
        Content::Frame(folder, inner) => (below(inner), folder.to_string()),
        Content::Folder(folder) => (below(folder), folder.to_string()),
        Content::OwnFiles => ("own files".into(), format!("Directly in {holder}")),
        Content::SmallFolders(folders) => {
            let names = text::list(folders.iter().map(|folder| below(folder)), 8);
            (
                format!("{} +{}", below(folders[0]), folders.len() - 1),
                format!("In {holder}, {names}"),
            )
        }
    };
    let usual = width.map_or("Too few changes to measure".into(), |width| {
        format!("A change here usually touches {}", text::count(width as usize, "file"))
    });
    let mut hover = vec![format!("{what}: {}", text::count(*files, "source file")), usual];
    let shown = marks.iter().take(FINDINGS_ON_HOVER);
    hover.extend(
        shown.map(|(symbol, finding)| format!("{symbol} {}", text::shorten(&finding.message, 200))),
    );
    hover.extend(
        (marks.len() > FINDINGS_ON_HOVER)
            .then(|| format!("and {} more", marks.len() - FINDINGS_ON_HOVER)),
    );
    let has = |symbol: &str| marks.iter().any(|(its, _)| *its == symbol);
    let class = match (content, width) {
        (Content::Frame(..), _) => "frame".into(),
        (_, Some(width)) => format!("shade{}", SHADES.partition_point(|&most| most < width)),
        (_, None) => "unmeasured".into(),
    };
    let (across, down) = (canvas.width / 100.0, canvas.height / 100.0);
    Tile {
        class: if has(ALARM) || has(STRONG) { class + " flagged" } else { class },
        place: [room.x / across, room.y / down, room.width / across, room.height / down]
            .map(Percent),
        name,
        width,
        symbols: [ALARM, if has(STRONG) { STRONG } else { WEAK }]
            .into_iter()
            .filter(|symbol| has(symbol))
            .collect(),
        hover: hover.iter().map(|line| text::printable(line)).collect::<Vec<_>>().join("\n"),
    }
}
