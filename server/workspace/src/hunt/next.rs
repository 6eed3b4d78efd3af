//! What the other analyses tell the hunt about where to look.

use std::path::Path;
use std::sync::Arc;

use tornado_base::{Context, Error, RelPath, Result, store, text};
use tornado_hunt::next::{Bugs, CYCLES, INTENT, Named, Neighbourhood, Ranked, Signals, rank};

use crate::Snapshot;
use crate::trend::Trend;

const BUGS_LIMIT: u64 = 64 << 20;

impl Snapshot {
    /// A tracker's export: `file`, else the one that config names.
    pub fn open_bugs(&self, file: Option<&Path>) -> Result<Option<Bugs>> {
        let file = match (file, &self.config().hunt.bugs) {
            (Some(file), _) => file.to_owned(),
            (None, Some(configured)) => store::confine(self.root(), configured)?,
            (None, None) => return Ok(None),
        };
        let text = store::read_text(&file, BUGS_LIMIT)?.ok_or_else(|| {
            Error::new(format!("there is no {}", file.display()))
                .next("Export the open bugs there, as JSON, CSV or one a line")
        })?;
        let extension = file.extension().unwrap_or_default().to_string_lossy();
        let bugs = Bugs::parse(&text, &extension, &self.hunt()?.tree);
        bugs.map(Some).context(format_args!("cannot read {}", file.display()))
    }

    /// The areas that need probes, most deserving first. Without history, the other signals rank them.
    pub fn ranked_areas(&self, bugs: &Bugs) -> Result<Vec<Ranked>> {
        // Side by side, so that the files are compared while history is read.
        std::thread::scope(|scope| {
            scope.spawn(|| self.hunt());
            drop(self.history());
        });
        let (config, history) = (self.config(), self.history().unwrap_or_default());
        let alarms = self.trend().map(|trend| trend.assessment.alarms.clone()).unwrap_or_default();
        let alarmed: Vec<_> = alarms.into_iter().map(|alarm| alarm.path).collect();
        let hunt = self.hunt()?;
        let page = |file| {
            let bytes = self.source(&RelPath::new(file)).unwrap_or_default();
            text::decode(&bytes).map(String::from).context(format_args!("cannot read {file}"))
        };
        let signals = Signals {
            config: &config.hunt,
            history: &history,
            alarmed: &alarmed,
            bugs,
            load_bearing: Named::load_bearing(&page(INTENT)?, &hunt),
            uneasy: Named::uneasy(&page(CYCLES)?, &hunt),
        };
        Ok(rank(&hunt, &signals))
    }

    /// Where to look after the find with this id.
    pub fn neighbourhood(&self, id: &str) -> Result<Neighbourhood> {
        let hunt = self.hunt()?;
        let (probe, id, find) = hunt.ledger.find(id)?;
        let (find, (area, _)) = (&hunt.followed(find), hunt.called(&probe.area));
        let of_file = |trend: Arc<Trend>| trend.timeline.missing_partners(find.path.as_slice());
        let partners = self.trend().map(of_file).unwrap_or_default();
        let partners = partners.into_iter().map(|partner| partner.path).collect();
        Neighbourhood::of((id, find), &area, &hunt.tree, partners, |file| self.source(file))
    }
}
