//! A line of `hunt.jsonl`. What only tornado knows sits under the one key `tornado`.

use std::borrow::Cow;
use std::sync::Arc;

use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::order::{Clock, Stated};
use super::{Find, FindState, NOTES, PROBES, Problem, Recorder, lines, name_from_stored};
use crate::rules::id::stable_hash;
use crate::rules::{FindId, Fingerprint, Lens, ProbeId};

pub(super) const FORMAT: u32 = 1;
const MOST_FINDS: usize = 1000;

#[derive(Clone, Debug)]
pub struct Probe {
    pub id: ProbeId,
    /// The ledger that holds it.
    pub file: &'static str,
    /// From 0.
    pub line: u32,
    pub time: Option<Timestamp>,
    pub area: Arc<str>,
    /// None if we do not know the lens that it names.
    pub lens: Option<Lens>,
    /// Whether tornado wrote it.
    pub is_ours: bool,
    /// Whether it is dated in the future, so that when it ran is unknown.
    pub is_ahead: bool,
    pub(super) by: Option<Recorder>,
    /// Whether other tools count its line as silence, and it has no twin to be mistaken for.
    pub(super) looks_clean: bool,
    pub(crate) head: Option<Arc<str>>,
    pub(crate) saw: Option<Box<Fingerprint>>,
    finds: Vec<Find>,
    pub(super) order: Timestamp,
}

impl Probe {
    pub fn finds(&self) -> impl Iterator<Item = (FindId, &Find)> {
        (1..).map(|number| FindId { probe: self.id, number }).zip(&self.finds)
    }

    pub fn is_clean(&self) -> bool {
        self.finds.iter().all(|find| find.state == FindState::Refuted)
    }

    pub fn is_by(&self, recorder: Recorder) -> bool {
        self.by == Some(recorder)
    }

    /// Another tool has no word for a fixed find, and what a person has said of one stands.
    pub(super) fn close_unmarked(&mut self, marks: &FxHashMap<FindId, FindState>) {
        if !self.is_ours {
            self.finds.iter_mut().for_each(|find| find.state = FindState::Fixed);
            self.mark(marks);
        }
    }

    pub(super) fn mark(&mut self, marks: &FxHashMap<FindId, FindState>) {
        for (number, find) in (1..).zip(&mut self.finds) {
            find.state = *marks.get(&FindId { probe: self.id, number }).unwrap_or(&find.state);
        }
    }
}

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Deserialize)]
struct Line<'a> {
    #[serde(borrow)]
    ts: Option<Text<'a>>,
    area: Text<'a>,
    lens: Option<Text<'a>>,
    finds: Option<usize>,
    issues: Option<Vec<String>>,
    head: Option<Text<'a>>,
    /// Another tool's may be anything.
    id: Option<&'a RawValue>,
    tornado: Option<Ours>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Ours {
    pub v: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<Recorder>,
    /// The lens that was really used, where other tools have no word for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lens: Option<String>,
    /// When a probe with no time of its own was entered, which is what orders it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entered: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saw: Option<Box<Fingerprint>>,
    /// Unverified ones too, which `issues` may not hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub finds: Vec<Find>,
    /// The line only tells other tools of this find, which was verified after its probe.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeats: Option<FindId>,
}

pub(super) fn read(bytes: &[u8], now: Timestamp, problems: &mut Vec<Problem>) -> Vec<Probe> {
    let mut reader = Reader::new(now);
    let mut probes = Vec::new();
    lines::for_each(bytes, |index, line| match reader.probe(index, line) {
        Ok(probe) => probes.extend(probe),
        Err(cause) => problems.push(Problem {
            may_hide_a_find: !is_plainly_clean(line),
            ..Problem::on_line(PROBES, index, cause)
        }),
    });
    for probe in &mut probes {
        probe.looks_clean &= !reader.twins.contains(&probe.id);
    }
    probes
}

/// A probe that is kept in `tornado.jsonl`, on line `index`.
pub(super) fn read_aside(
    id: ProbeId,
    index: u32,
    line: &str,
    now: Timestamp,
) -> Result<Option<Probe>, String> {
    let probe = Reader::new(now).probe(index, line)?;
    Ok(probe.map(|probe| Probe { id, file: NOTES, looks_clean: false, ..probe }))
}

fn is_plainly_clean(line: &str) -> bool {
    serde_json::from_str(line).is_ok_and(|line: Value| {
        line["finds"] == 0 && line["issues"] == json!([]) && line["tornado"].is_null()
    })
}

struct Reader {
    clock: Clock,
    names: FxHashMap<String, Arc<str>>,
    /// How often each line's fields have been seen.
    copies: FxHashMap<u64, u64>,
    /// The probes that only their order tells apart.
    twins: FxHashSet<ProbeId>,
}

impl Reader {
    fn new(now: Timestamp) -> Self {
        let (names, copies, twins) = Default::default();
        Self { clock: Clock::new(now), names, copies, twins }
    }

    /// None for a line that adds nothing.
    fn probe(&mut self, index: u32, text: &str) -> Result<Option<Probe>, String> {
        let mut line: Line<'_> = lines::parse(text)?;
        if line.area.0.trim().is_empty() || line.area.0.contains('\u{fffd}') {
            return Err("its area is empty, or is not UTF-8".into());
        }
        let hash = line.hash();
        let is_ours = line.tornado.is_some();
        let ours = line.tornado.take().unwrap_or_default();
        if ours.v > FORMAT {
            return Err("a newer tornado wrote it".into());
        }
        let stated = line.ts.as_ref().map(|ts| Stated::parse(&ts.0)).transpose()?;
        let entered = ours.entered.as_deref().map(Stated::parse).transpose()?;
        let finds = line.finds(ours.finds)?;

        let copies = self.copies.entry(hash).or_default();
        let own_id = line.id.and_then(|id| id.get().trim_matches('"').parse().ok());
        let id = own_id.filter(|_| is_ours);
        // A merge or a cherry-pick can repeat one of our lines. Without an id, each copy counts.
        if ours.repeats.is_some() || (id.is_some() && *copies > 0) {
            return Ok(None);
        }
        let id = id.unwrap_or(ProbeId::from_hash(hash.wrapping_add(*copies)));
        if *copies > 0 {
            self.twins.extend([id, ProbeId::from_hash(hash)]);
        }
        *copies += 1;

        // A name such as `HEAD` would vouch for whatever it means today.
        let is_commit =
            |head: &&str| head.len() >= 4 && head.bytes().all(|b| b.is_ascii_hexdigit());
        let head = line.head.as_ref().map(|head| head.0.trim()).filter(is_commit);
        Ok(Some(Probe {
            id,
            file: PROBES,
            line: index,
            by: ours.by,
            looks_clean: !finds.iter().any(|find| find.state.is_verified()),
            time: stated.map(|stated| stated.time),
            area: self.shared(&line.area.0),
            lens: (ours.lens.and_then(|lens| lens.parse().ok()))
                .or_else(|| line.lens?.0.parse().ok()),
            is_ours,
            is_ahead: self.clock.is_ahead(stated.or(entered)),
            head: head.map(|head| self.shared(head)),
            saw: ours.saw,
            order: self.clock.place(stated.or(entered), !finds.is_empty()),
            finds,
        }))
    }

    fn shared(&mut self, stored: &str) -> Arc<str> {
        if let Some(name) = self.names.get(stored) {
            return name.clone();
        }
        self.names.entry(stored.into()).or_insert(name_from_stored(stored).into()).clone()
    }
}

impl Line<'_> {
    fn hash(&self) -> u64 {
        let optional = [&self.ts, &self.lens, &self.head];
        let fields = [&*self.area.0, self.id.map_or("", RawValue::get)]
            .into_iter()
            .chain(optional.map(|field| field.as_ref().map_or("", |text| &text.0)))
            .chain(self.issues.iter().flatten().map(String::as_str));
        stable_hash(fields.flat_map(|field| field.bytes().chain([0])))
    }

    /// Where `finds`, `issues` and our own list disagree, the one that claims most is believed.
    fn finds(&mut self, mut finds: Vec<Find>) -> Result<Vec<Find>, String> {
        let listed = self.issues.as_ref().map(Vec::len);
        let claimed = self.finds.max(listed).ok_or("it has neither `finds` nor `issues`")?;
        if claimed > MOST_FINDS {
            return Err(format!("it claims more than {MOST_FINDS} bugs"));
        }
        let known = finds.iter().filter(|find| find.state.is_verified()).count();
        let unnamed = std::iter::repeat_with(|| "(not described)".to_owned());
        let texts = self.issues.take().into_iter().flatten().chain(unnamed);
        finds.extend(texts.take(claimed).skip(known).map(|text| Find { text, ..Find::default() }));
        Ok(finds)
    }
}
