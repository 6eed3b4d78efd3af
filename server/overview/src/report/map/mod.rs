//! The map: the source sized by its recent work and shaded by its fixes, with what to fix marked.

mod layout;
mod treemap;

use askama::Template;
use layout::{File, Layout, Parcel, Role};
use tornado_base::{RelPath, Result, text};
use tornado_workspace::chart::{Percent, render};
use tornado_workspace::page::prose;
use tornado_workspace::{Board, Concern, FixFirst, Snapshot};
use treemap::Rect;

/// The most fixes of each shade but the last.
const SHADES: [usize; 4] = [0, 2, 5, 11];
/// A map squeezed to a phone could not be read, so each width, in pixels, is laid out by itself.
const WIDTHS: [(&str, f64); 2] = [("wide", 1000.0), ("narrow", 340.0)];
const CONCERNS_ON_HOVER: usize = 3;
/// For a concern that did not make the list.
const UNLISTED: &str = "◆";

#[derive(Template)]
#[template(path = "map.html")]
struct Map {
    files: usize,
    /// How many changes it shows. With none, each file has the same area and no shade.
    changes: usize,
    drawings: [Drawing; 2],
}

struct Drawing {
    class: &'static str,
    height: f64,
    tiles: Vec<Tile>,
}

struct Tile {
    class: String,
    /// Left, top, width and height.
    place: [Percent; 4],
    name: String,
    fixes: Option<usize>,
    /// Those of the items of Fix first that it is part of.
    numbers: Vec<usize>,
    has_unlisted: bool,
    hover: String,
}

/// A concern, with the number of its item if it is in the list.
type Mark<'c> = (Option<usize>, &'c Concern);

/// Empty if there is no source.
pub(super) fn draw(snapshot: &Snapshot, board: &Board, list: &FixFirst) -> Result<String> {
    let (mut files, changes) = files(snapshot)?;
    if files.is_empty() {
        return Ok(String::new());
    }
    files.sort_by(|one, other| one.path.as_bytes().cmp(other.path.as_bytes()));
    let drawings = WIDTHS.map(|(class, width)| {
        let layout = Layout::of(&files, width);
        let parcels = layout.parcels.iter().zip(marks(&layout, board, list));
        let tiles = parcels.map(|(parcel, marks)| tile(parcel, layout.canvas, changes, &marks));
        Drawing { class, height: layout.canvas.height, tiles: tiles.collect() }
    });
    render(&Map { files: files.len(), changes, drawings })
}

/// Those of each parcel.
fn marks<'b>(layout: &Layout, board: &'b Board, list: &FixFirst) -> Vec<Vec<Mark<'b>>> {
    let mut marks = vec![Vec::new(); layout.parcels.len()];
    for concern in &board.concerns {
        let place = list.items.iter().position(|item| item.concerns().any(|its| its == concern));
        let mark = (place.map(|place| place + 1), concern);
        let paths = concern.files.iter().chain([&concern.path]);
        for parcel in paths.filter_map(|path| layout.parcel_of(path)) {
            if !marks[parcel].contains(&mark) {
                marks[parcel].push(mark);
            }
        }
    }
    marks
}

/// Those that the recent changes touched, and how many those were. Without any, all the source.
fn files(snapshot: &Snapshot) -> Result<(Vec<File>, usize)> {
    if let Some(ranking) =
        tornado_hotspots::hotspots(snapshot).ok().filter(|it| !it.files.is_empty())
    {
        let files = ranking.files.iter();
        let files =
            files.map(|it| File { path: it.path.clone(), weight: it.changes, fixes: it.fixes });
        return Ok((files.collect(), ranking.of_last));
    }
    let listing = snapshot.listing()?;
    let source = listing.files().filter(|file| snapshot.kind_of(&file.path).counts());
    Ok((source.map(|file| File { path: file.path.clone(), weight: 1, fixes: 0 }).collect(), 0))
}

fn tile(parcel: &Parcel, canvas: Rect, changes: usize, marks: &[Mark]) -> Tile {
    let fixes = parcel.parts.iter().flat_map(|part| part.files).map(|file| file.fixes).max();
    let fixes = fixes.filter(|_| changes > 0 && parcel.role == Role::Tile);
    let mut class = match (parcel.role, fixes) {
        (Role::Frame, _) => "frame".into(),
        (_, Some(fixes)) => format!("shade{}", SHADES.partition_point(|&most| most < fixes)),
        (_, None) => "unmeasured".into(),
    };
    let mut numbers: Vec<_> = marks.iter().filter_map(|(number, _)| *number).collect();
    numbers.sort_unstable();
    numbers.dedup();
    if !numbers.is_empty() {
        class += " flagged";
    }
    let name = match &parcel.parts[..] {
        [only] => below(&parcel.within, &only.path),
        parts => format!("{} +{}", below(&parcel.within, &parts[0].path), parts.len() - 1),
    };
    let (room, across, down) = (parcel.room, canvas.width / 100.0, canvas.height / 100.0);
    Tile {
        class,
        place: [room.x / across, room.y / down, room.width / across, room.height / down]
            .map(Percent),
        name,
        fixes: fixes.filter(|&fixes| fixes > 0),
        has_unlisted: numbers.is_empty() && !marks.is_empty(),
        numbers,
        hover: hover(parcel, changes, marks),
    }
}

fn hover(parcel: &Parcel, changes: usize, marks: &[Mark]) -> String {
    let Parcel { within, parts, .. } = parcel;
    let what = match &parts[..] {
        [only] => only.path.to_string(),
        _ => {
            let holder = if within.is_root() { "the root".into() } else { within.to_string() };
            format!(
                "In {holder}, {}",
                text::list(parts.iter().map(|it| below(within, &it.path)), 8)
            )
        }
    };
    let files = || parts.iter().flat_map(|part| part.files);
    let mut lines = vec![format!("{what}: {}", text::count(files().count(), "source file"))];
    if changes > 0 {
        let edits = text::count(files().map(|file| file.weight).sum(), "time");
        let fixes: usize = files().map(|file| file.fixes).sum();
        lines.push(format!("Edited {edits}, {fixes} of them in a fix"));
    }
    for (number, concern) in marks.iter().take(CONCERNS_ON_HOVER) {
        let mark = number.map_or(UNLISTED.into(), |number| format!("{number}."));
        lines.push(format!("{mark} {}", text::shorten(&prose(&concern.evidence).text(), 200)));
    }
    if marks.len() > CONCERNS_ON_HOVER {
        lines.push(format!("and {} more", marks.len() - CONCERNS_ON_HOVER));
    }
    lines.iter().map(|line| text::printable(line)).collect::<Vec<_>>().join("\n")
}

fn below(folder: &RelPath, path: &RelPath) -> String {
    let rest = String::from_utf8_lossy(&path.as_bytes()[folder.as_bytes().len()..]);
    rest.trim_start_matches('/').to_owned()
}
