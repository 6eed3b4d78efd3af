//! What the other analyses tell the hunt about where to look.

use std::path::Path;

use tornado_base::{Context, Error, RelPath, Result, store, text};
use tornado_workspace::Snapshot;

use crate::rules::HuntConfig;
use crate::rules::next::{Bugs, CYCLES, INTENT, Named, Neighbourhood, Ranked, Signals, rank};

const BUGS_LIMIT: u64 = 64 << 20;

/// A tracker's export: `file`, else the one that config names.
pub fn open_bugs(snapshot: &Snapshot, file: Option<&Path>) -> Result<Option<Bugs>> {
    let file = match (file, &snapshot.config().of::<HuntConfig>().bugs) {
        (Some(file), _) => file.to_owned(),
        (None, Some(configured)) => store::confine(snapshot.root(), configured)?,
        (None, None) => return Ok(None),
    };
    let text = store::read_text(&file, BUGS_LIMIT)?.ok_or_else(|| {
        Error::new(format!("there is no {}", file.display()))
            .next("Export the open bugs there, as JSON, CSV or one a line")
    })?;
    let extension = file.extension().unwrap_or_default().to_string_lossy();
    let bugs = Bugs::parse(&text, &extension, &super::hunt(snapshot)?.tree);
    bugs.map(Some).context(format_args!("cannot read {}", file.display()))
}

/// The areas that need probes, most deserving first. Without history, the other signals rank them.
pub fn ranked_areas(snapshot: &Snapshot, bugs: &Bugs) -> Result<Vec<Ranked>> {
    // Side by side, so that the files are compared while history is read.
    std::thread::scope(|scope| {
        scope.spawn(|| super::hunt(snapshot));
        drop(snapshot.history());
    });
    let (config, history) = (snapshot.config(), snapshot.history().unwrap_or_default());
    let alarms = tornado_trend::part::trend(snapshot)
        .map(|trend| trend.assessment.alarms.clone())
        .unwrap_or_default();
    let alarmed: Vec<_> = alarms.into_iter().map(|alarm| alarm.path).collect();
    let hunt = super::hunt(snapshot)?;
    let page = |file| {
        let bytes = snapshot.source(&RelPath::new(file)).unwrap_or_default();
        text::decode(&bytes).map(String::from).context(format_args!("cannot read {file}"))
    };
    let signals = Signals {
        config: config.of::<HuntConfig>(),
        history: &history,
        hotspots: &tornado_hotspots::hotspots(snapshot).unwrap_or_default(),
        alarmed: &alarmed,
        bugs,
        load_bearing: Named::load_bearing(&page(INTENT)?, &hunt),
        uneasy: Named::uneasy(&page(CYCLES)?, &hunt),
    };
    Ok(rank(&hunt, &signals))
}

/// Where to look after the find with this id.
pub fn neighbourhood(snapshot: &Snapshot, id: &str) -> Result<Neighbourhood> {
    let hunt = super::hunt(snapshot)?;
    let (probe, id, find) = hunt.ledger.find(id)?;
    let (find, (area, _)) = (&hunt.followed(probe, find), hunt.called(&hunt.area_probed(probe)));
    let of_file = |file| tornado_partners::usual_partners(snapshot, file).ok();
    let partners = find.path.as_ref().and_then(of_file).unwrap_or_default();
    let partners = partners.into_iter().map(|partner| partner.path).collect();
    Neighbourhood::of((id, find), &area, &hunt.tree, partners, |file| snapshot.source(file))
}
