//! Reads a draft, and places each of its problems in the text.

use std::ops::Range;

use toml::Spanned;
use tornado_base::Span;

use super::*;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Problem {
    pub span: Span,
    pub message: String,
}

/// A frame that is not recorded yet.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub frame: Frame,
    /// The run that it is meant for.
    pub run: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DraftFile {
    run: Option<Spanned<String>>,
    intent: Spanned<String>,
    #[serde(default)]
    delegated: bool,
    objective: ObjectiveTable,
    #[serde(default)]
    wall: Vec<WallTable>,
    #[serde(default)]
    metric: BTreeMap<Spanned<String>, MetricTable>,
    envelope: Option<Spanned<Envelope>>,
    cadence: Option<Spanned<Cadence>>,
    #[serde(default)]
    review: Vec<Spanned<Review>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ObjectiveTable {
    metric: Spanned<String>,
    comparator: Comparator,
    target: Spanned<f64>,
    baseline: Option<Spanned<f64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WallTable {
    metric: Spanned<String>,
    comparator: Comparator,
    threshold: Spanned<f64>,
    kind: WallKind,
    warn_at: Option<Spanned<f64>>,
    level: Option<Level>,
    reducing_dkr: Option<String>,
    guards: Option<Vec<RelPath>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MetricTable {
    builtin: Option<Builtin>,
    path: Option<RelPath>,
    manual: Option<String>,
    command: Option<CommandLine>,
    timeout: Option<Period>,
    max_age: Option<Period>,
    owner: Option<String>,
    definition: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a command line, or a list of its words")]
enum CommandLine {
    Line(String),
    Words(Vec<String>),
}

impl MetricTable {
    fn read(self) -> Result<Metric, &'static str> {
        let source = match (self.builtin, self.manual, self.command) {
            (Some(builtin), None, None) => Source::Builtin(builtin, self.path.unwrap_or_default()),
            (None, ..) if self.path.is_some() => return Err("takes a path only if it is builtin"),
            (None, Some(source), None) if source.trim().is_empty() => {
                return Err("must name its source in manual");
            }
            (None, Some(source), None) => Source::Manual(source.trim().into()),
            (None, None, Some(command)) => {
                let line = match command {
                    CommandLine::Line(line) => {
                        shlex::split(&line).ok_or("has an unclosed quote in its command")?
                    }
                    CommandLine::Words(words) => words,
                };
                if line.is_empty() || line.iter().any(|word| word.contains('\0')) {
                    return Err("names no program in its command");
                }
                if line.iter().any(|word| ["|", "||", "&&", ";", "<", ">"].contains(&word.as_str()))
                {
                    return Err(
                        "runs without a shell: for a pipe or a redirection, write sh -c '...'",
                    );
                }
                Source::Command { line, timeout: self.timeout.unwrap_or(Period::minutes(1)) }
            }
            _ => return Err("needs exactly one of builtin, manual and command"),
        };
        let max_age =
            Some(self.max_age.ok_or("needs max_age, such as \"1d\": how long a read stays fresh")?);
        Ok(Metric { source, max_age, owner: self.owner, definition: self.definition })
    }
}

struct Problems<'a>(&'a str, Vec<Problem>);

impl Problems<'_> {
    fn unless(&mut self, is_fine: bool, bytes: Range<usize>, message: impl Into<String>) {
        if !is_fine {
            self.1.push(Problem { span: Span::of(self.0, bytes), message: message.into() });
        }
    }

    fn finite(&mut self, number: &Spanned<f64>) -> f64 {
        self.unless(number.get_ref().is_finite(), number.span(), "write a finite number");
        *number.get_ref()
    }
}

impl Draft {
    /// # Errors
    /// Every problem found, in the order of the text.
    pub fn parse(text: &str) -> Result<Self, Vec<Problem>> {
        let file: DraftFile = toml::from_str(text).map_err(|error| {
            vec![Problem {
                span: Span::of(text, error.span().unwrap_or_default()),
                message: error.message().trim().into(),
            }]
        })?;
        let mut problems = Problems(text, Vec::new());
        let draft = file.read(&mut problems);
        problems.1.sort_by_key(|problem| problem.span);
        if problems.1.is_empty() { Ok(draft) } else { Err(problems.1) }
    }
}

impl DraftFile {
    fn read(self, problems: &mut Problems) -> Draft {
        let name = |text: &Spanned<String>| text.get_ref().trim().to_owned();
        let is_defined = |metric| self.metric.keys().any(|key| name(key) == name(metric));
        let undefined = |metric| format!("add [metric.{}], to say how it is read", name(metric));
        let (intent, aim) = (&self.intent, &self.objective);
        problems.unless(!name(intent).is_empty(), intent.span(), "say what the goal is for");
        problems.unless(is_defined(&aim.metric), aim.metric.span(), undefined(&aim.metric));
        problems.unless(
            !self.wall.is_empty(),
            aim.metric.span(),
            "a goal needs a [[wall]]: a metric that must not be sacrificed for it",
        );
        let objective = Objective {
            metric: name(&aim.metric),
            target: Some(Bound { comparator: aim.comparator, value: problems.finite(&aim.target) }),
            baseline: aim.baseline.as_ref().map(|baseline| problems.finite(baseline)),
        };
        let path_of =
            |metric: &str| self.metric.iter().find(|(key, _)| name(key) == metric)?.1.path.clone();

        let mut walls: Vec<Wall> = Vec::new();
        for table in &self.wall {
            let (metric, place) = (name(&table.metric), table.metric.span());
            let is_covered = is_defined(&table.metric) || table.reducing_dkr.is_some();
            problems.unless(
                is_covered,
                place.clone(),
                undefined(&table.metric) + ", or name the reducing_dkr that will make it readable",
            );
            problems.unless(
                walls.iter().all(|wall| wall.metric != metric),
                place.clone(),
                "this metric has a wall already",
            );
            problems.unless(
                metric != objective.metric,
                place,
                "a wall protects something other than the objective",
            );
            let limit =
                Bound { comparator: table.comparator, value: problems.finite(&table.threshold) };
            if let Some(at) = &table.warn_at {
                let is_fine = table.kind == WallKind::Drift && limit.holds(problems.finite(at));
                problems.unless(
                    is_fine,
                    at.span(),
                    "warn_at is for a drift wall, on the safe side of its threshold",
                );
            }
            let usual_guard = path_of(&metric).or_else(|| path_of(&objective.metric));
            walls.push(Wall {
                metric,
                limit: Some(limit),
                kind: table.kind,
                warn_at: table.warn_at.as_ref().map(|at| *at.get_ref()),
                level: table.level.unwrap_or(Level::Approach),
                reducing_dkr: table.reducing_dkr.clone(),
                guards: table.guards.clone().unwrap_or_else(|| Vec::from_iter(usual_guard)),
            });
        }
        if let Some(first) = self.wall.first() {
            let is_measured = self.wall.iter().any(|wall| is_defined(&wall.metric))
                || first.reducing_dkr.is_none();
            problems.unless(
                is_measured,
                first.metric.span(),
                "one wall at least must be readable from the start",
            );
        }

        let mut metrics = BTreeMap::new();
        for (key, table) in self.metric {
            let id = name(&key);
            let is_accountable = !self.delegated
                || table.builtin.is_some()
                || (table.owner.is_some() && table.definition.is_some());
            problems.unless(
                is_accountable,
                key.span(),
                format!("in a delegated run, {id} needs an owner and a definition"),
            );
            problems.unless(
                id != INTEGRITY,
                key.span(),
                "the integrity wall is built in: remove it here",
            );
            problems.unless(
                !id.is_empty() && !id.contains('='),
                key.span(),
                "a metric needs a name, without =",
            );
            match table.read() {
                Ok(metric) => drop(metrics.insert(id, metric)),
                Err(problem) => problems.unless(false, key.span(), format!("{id} {problem}")),
            }
        }

        let place = self.envelope.as_ref().map_or(intent.span(), Spanned::span);
        let envelope = self.envelope.map(Spanned::into_inner).unwrap_or_default();
        let is_complete = !envelope.allowed.is_empty()
            && envelope.rollback.is_some()
            && envelope.permission_owner.is_some();
        problems.unless(
            !self.delegated || is_complete,
            place,
            "a delegated run needs an [envelope] with allowed, rollback and permission_owner",
        );
        if let Some(table) = &self.cadence {
            let Cadence { stall_window, stall_risk, stall_drop, .. } = *table.get_ref();
            let is_sane = stall_window >= 2
                && [stall_risk, stall_drop].iter().all(|share| (0.0..=1.0).contains(share));
            problems.unless(
                is_sane,
                table.span(),
                "stall_window is 2 or more; stall_risk and stall_drop are from 0 to 1",
            );
        }
        for review in &self.review {
            problems.unless(
                !review.get_ref().reason.trim().is_empty(),
                review.span(),
                "give the review a reason",
            );
        }
        if let Some((Err(error), run)) =
            self.run.as_ref().map(|run| (crate::words::id(run.get_ref()), run))
        {
            problems.unless(false, run.span(), error.to_string());
        }

        let frame = Frame {
            intent: name(intent),
            delegated: self.delegated,
            objective,
            walls,
            metrics,
            envelope,
            cadence: self.cadence.map(Spanned::into_inner).unwrap_or_default(),
            reviews: self.review.into_iter().map(Spanned::into_inner).collect(),
            ..Frame::default()
        };
        Draft { frame, run: self.run.as_ref().map(name) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::{Object, canonical};

    const SAMPLE: &str = "intent = 'Fast'
[objective]
metric = 'a'
comparator = '<'
target = 1.5
[[wall]]
metric = 'b'
comparator = '>='
threshold = 8
kind = 'drift'
warn_at = 9
[metric.a]
builtin = 'clusters'
path = 'src'
max_age = '1d'
[metric.b]
command = 'wc -l x'
max_age = '90m'
";

    #[test]
    fn whatever_parses_survives_the_store_and_a_new_draft() {
        let texts = tornado_testkit::mutations(SAMPLE.as_bytes())
            .filter_map(|bytes| String::from_utf8(bytes).ok());
        assert!(Draft::parse(SAMPLE).is_ok());
        for Draft { frame, .. } in
            texts.chain([SAMPLE.into()]).filter_map(|text| Draft::parse(&text).ok())
        {
            assert_eq!(Draft::parse(&draft_text(&frame, "run")).unwrap().frame, frame);
            let stored =
                Frame::from_document(&Object::parse(&canonical(&frame.document())).unwrap());
            assert_eq!(stored, Frame { version: 1, ..frame });
        }
    }
}
