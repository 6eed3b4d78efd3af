//! Makes a frame of a draft's tables, and places each of its problems in the text.

use std::collections::{BTreeMap, HashMap, HashSet};

use toml::Spanned;
use tornado_base::{RelPath, Span};

use super::tables::{DraftFile, MetricTable, WallTable};
use super::{Draft, Problem};
use crate::rules::frame::*;
use crate::rules::words;
use crate::rules::words::{is_same_name, name, name_key};

pub(super) fn draft(text: &str, file: &DraftFile) -> Result<Draft, Vec<Problem>> {
    let mut reader = Reader { text, file, defined: HashMap::new(), problems: Vec::new() };
    // The metrics come first, since the other tables name them.
    let frame = Frame {
        metrics: reader.metrics(),
        intent: reader.intent(),
        delegated: file.delegated,
        objective: reader.objective(),
        walls: reader.walls(),
        envelope: reader.envelope(),
        cadence: reader.cadence(),
        reviews: file.review.iter().map(|review| reader.review(review)).collect(),
        ..Frame::default()
    };
    let run = reader.run();
    reader.problems.sort_by_key(|problem| problem.span);
    if reader.problems.is_empty() { Ok(Draft { frame, run }) } else { Err(reader.problems) }
}

struct Reader<'a> {
    text: &'a str,
    file: &'a DraftFile,
    /// Each metric's name as its table spells it, and that table, by [`name_key`].
    defined: HashMap<String, (String, &'a MetricTable)>,
    problems: Vec<Problem>,
}

impl Reader<'_> {
    fn problem<T>(&mut self, at: &Spanned<T>, message: impl Into<String>) {
        self.problems
            .push(Problem { span: Span::of(self.text, at.span()), message: message.into() });
    }

    fn finite(&mut self, number: &Spanned<f64>) -> f64 {
        if !number.get_ref().is_finite() {
            self.problem(number, "write a finite number");
        }
        *number.get_ref()
    }

    fn definition(&self, typed: &Spanned<String>) -> Option<&(String, &MetricTable)> {
        self.defined.get(&name_key(typed.get_ref()))
    }

    fn metric_name(&self, typed: &Spanned<String>) -> String {
        self.definition(typed).map_or_else(|| name(typed.get_ref()), |(id, _)| id.clone())
    }

    fn path_of(&self, metric: &Spanned<String>) -> Option<RelPath> {
        self.definition(metric)?.1.path.clone()
    }

    fn metrics(&mut self) -> BTreeMap<String, Metric> {
        let mut metrics = BTreeMap::new();
        for (key, table) in &self.file.metric {
            let id = name(key.get_ref());
            if let Some((twin, _)) = self.defined.insert(name_key(&id), (id.clone(), table)) {
                self.problem(key, format!("{twin} is defined already, and has the same name"));
            }
            if self.file.delegated && !table.is_accountable() {
                let message = format!("in a delegated goal, {id} needs an owner and a definition");
                self.problem(key, message);
            }
            if id == INTEGRITY {
                self.problem(key, "every goal has this limit already: remove it here");
            }
            if id.is_empty() || id.contains('=') {
                self.problem(key, "a metric needs a name, without =");
            }
            match table.metric() {
                Ok(metric) => _ = metrics.insert(id, metric),
                Err(problem) => self.problem(key, format!("{id} {problem}")),
            }
        }
        metrics
    }

    fn intent(&mut self) -> String {
        let intent = self.file.intent.get_ref().trim();
        if intent.is_empty() {
            self.problem(&self.file.intent, "say what the goal is for");
        }
        intent.into()
    }

    fn objective(&mut self) -> Objective {
        let table = &self.file.objective;
        let metric = self.metric_name(&table.metric);
        if self.definition(&table.metric).is_none() {
            self.problem(&table.metric, undefined(&metric));
        }
        Objective {
            metric,
            target: Some(Bound { comparator: table.comparator, value: self.finite(&table.target) }),
            baseline: table.baseline.as_ref().map(|baseline| self.finite(baseline)),
        }
    }

    fn walls(&mut self) -> Vec<Wall> {
        let tables = &self.file.wall;
        let is_readable = tables.iter().any(|wall| self.definition(&wall.metric).is_some());
        match tables.first() {
            None => {
                let message =
                    "a goal needs a limit: add a [[wall]] for something that must not get worse";
                self.problem(&self.file.objective.metric, message);
            }
            Some(first) if !is_readable && first.reducing_dkr.is_some() => {
                self.problem(&first.metric, "at least one limit must be measurable from the start");
            }
            Some(_) => {}
        }
        let mut walled = HashSet::new();
        for table in tables.iter().filter(|table| !walled.insert(name_key(table.metric.get_ref())))
        {
            self.problem(&table.metric, "this metric has a limit already");
        }
        tables.iter().map(|table| self.wall(table)).collect()
    }

    fn wall(&mut self, table: &WallTable) -> Wall {
        let (metric, aim) = (self.metric_name(&table.metric), &self.file.objective.metric);
        if self.definition(&table.metric).is_none() && table.reducing_dkr.is_none() {
            let other_way = ", or name in reducing_dkr the question that will find that out";
            self.problem(&table.metric, undefined(&metric) + other_way);
        }
        if is_same_name(&metric, aim.get_ref()) {
            self.problem(
                &table.metric,
                "a limit has to be on something other than the target's metric",
            );
        }
        let limit = Bound { comparator: table.comparator, value: self.finite(&table.threshold) };
        if let Some(at) = &table.warn_at
            && !(table.kind == WallKind::Drift && limit.holds(self.finite(at)))
        {
            self.problem(
                at,
                "warn_at needs kind = \"drift\", and a value on the safe side of the threshold",
            );
        }
        let usual_guard = self.path_of(&table.metric).or_else(|| self.path_of(aim));
        Wall {
            metric,
            limit: Some(limit),
            kind: table.kind,
            warn_at: table.warn_at.as_ref().map(|at| *at.get_ref()),
            level: table.level.unwrap_or(Level::Approach),
            reducing_dkr: table.reducing_dkr.as_deref().map(name),
            guards: table.guards.clone().unwrap_or_else(|| Vec::from_iter(usual_guard)),
        }
    }

    fn envelope(&mut self) -> Envelope {
        let table = self.file.envelope.as_ref();
        let envelope = table.map(|table| table.get_ref().clone()).unwrap_or_default();
        let is_complete = !envelope.allowed.is_empty()
            && envelope.rollback.is_some()
            && envelope.permission_owner.is_some();
        let message =
            "a delegated goal needs an [envelope] with allowed, rollback and permission_owner";
        match table {
            _ if is_complete || !self.file.delegated => {}
            Some(table) => self.problem(table, message),
            None => self.problem(&self.file.intent, message),
        }
        envelope
    }

    fn cadence(&mut self) -> Cadence {
        let Some(table) = &self.file.cadence else { return Cadence::default() };
        let Cadence { stall_window, stall_risk, stall_drop, .. } = *table.get_ref();
        let are_shares = [stall_risk, stall_drop].iter().all(|share| (0.0..=1.0).contains(share));
        if stall_window < 2 || !are_shares {
            let message = "stall_window is 2 or more; stall_risk and stall_drop are from 0 to 1";
            self.problem(table, message);
        }
        table.get_ref().clone()
    }

    fn review(&mut self, table: &Spanned<Review>) -> Review {
        if table.get_ref().reason.trim().is_empty() {
            self.problem(table, "give the review a reason");
        }
        table.get_ref().clone()
    }

    fn run(&mut self) -> Option<String> {
        let typed = self.file.run.as_ref()?;
        words::id(typed.get_ref()).map_err(|error| self.problem(typed, error.to_string())).ok()
    }
}

fn undefined(metric: &str) -> String {
    format!("add [metric.{}], to say how it is measured", super::write::key(metric))
}
