//! Moves: screened before, read after, and done once for each key.

use serde_json::json;
use tornado_base::RelPath;
use tornado_base::text::prose;

use super::*;
use crate::rules::state::{FlagKind, MOVE_SCOPE};
use crate::rules::status::{WallStatus, WallVerdict};
use crate::rules::words::{number, pair};

#[derive(Clone, clap::Args)]
pub struct Admit {
    /// A name for the step. Without one, it is only tried out and nothing is recorded
    #[arg(value_parser = prose)]
    pub key: Option<String>,
    /// What you expect a limit's metric to be afterwards
    #[arg(long, value_name = "METRIC=N", value_parser = |text: &str| pair(text, number))]
    pub project: Vec<(String, f64)>,
    /// The question or task that it belongs to
    #[arg(long)]
    pub unit: Option<String>,
    /// What kind of step it is, where the goal allows only some kinds
    #[arg(long, value_parser = prose)]
    pub kind: Option<String>,
    /// A path that it touches, from the project's root
    #[arg(long, value_parser = RelPath::parse)]
    pub path: Vec<RelPath>,
}

#[derive(Clone, clap::Args)]
pub struct Commit {
    /// The name that the step was allowed under
    #[arg(value_parser = prose)]
    pub key: String,
    /// What came of it
    #[arg(long, value_parser = prose)]
    pub result: Option<String>,
}

#[derive(Serialize)]
pub struct Admission {
    pub key: Option<String>,
    /// `admitted` or `vetoed`.
    pub verdict: &'static str,
    pub vetoes: Vec<Refusal>,
    /// The key was known, and this is its stored verdict.
    pub replayed: bool,
    /// What it was committed with, if it was: then it must not be done again.
    pub result: Option<Value>,
}

impl Turn<'_> {
    pub fn admit(&mut self, admit: &Admit) -> Decision<Admission> {
        self.run.require_open()?;
        let unit = admit.unit.as_ref().map(|id| self.run.known_unit(id).cloned()).transpose()?;
        let projected = self.projections(admit)?;
        let unit_id = unit.as_ref().map(|unit| unit.id.clone());
        let (kind, paths) = (admit.kind.clone(), admit.path.clone());
        let request = MoveRequest { projected, unit_id: unit_id.clone(), kind, paths };
        let known = admit.key.as_ref().and_then(|key| self.run.moves.get(key)).cloned();
        let is_repeat =
            known.as_ref().is_some_and(|known| known.decided == 0 || known.request == request);
        let answer = |vetoes: Vec<Refusal>, replayed, result| Admission {
            key: admit.key.clone(),
            verdict: verdict(&vetoes),
            vetoes,
            replayed,
            result,
        };
        match known.clone().filter(|known| known.vetoes.is_empty() || known.result.is_some()) {
            // The admission stays on record, and counts again once the flags are answered.
            Some(known) if is_repeat && known.result.is_none() && known.decided > 0 => {
                self.refresh()?;
                let blocks = self.blocks(known.unit.as_deref());
                let replayed = blocks.is_empty();
                return Ok(answer(blocks, replayed, None));
            }
            Some(known)
                if is_repeat || (known.result.is_some() && known.committed_at.is_none()) =>
            {
                return Ok(answer(Vec::new(), true, known.result));
            }
            Some(_) => Err(Error::new("that name was used for a different step")
                .next("Give this one a name of its own"))?,
            None => {}
        }

        self.refresh()?;
        let walls = self.active_walls(unit.as_ref());
        let mut vetoes = self.envelope_vetoes(admit)?;
        for wall in &walls {
            vetoes.extend(self.screen(wall, request.projected.get(&wall.metric).copied()));
        }
        vetoes.extend(self.blocks(unit_id.as_deref()));
        vetoes.extend(self.unready(unit.as_ref()));

        let via = if vetoes.is_empty() { self.pass_gate(admit)? } else { None };
        let is_known =
            is_repeat && known.is_some_and(|known| causes(&known.vetoes) == causes(&vetoes));
        if !is_known {
            self.record(Record::MoveAdmission(MoveAdmission {
                idempotency_key: admit.key.clone(),
                request,
                unit_id,
                verdict: verdict(&vetoes).into(),
                vetoes: vetoes.clone(),
                wall_read_refs: walls.into_iter().filter_map(|wall| wall.reading.record).collect(),
                frame_version: self.run.frame.version,
                approved_via: via.map(Into::into),
            }));
        }
        Ok(answer(vetoes, is_known, None))
    }

    fn projections(&self, admit: &Admit) -> Result<BTreeMap<String, f64>> {
        let mut projected = BTreeMap::new();
        for (id, value) in &admit.project {
            let id = self.run.known_metric(id)?.0;
            if projected.insert(id.clone(), *value).is_some() {
                return Err(Error::new(format!("{id} is given twice")).next("Give one value"));
            }
        }
        Ok(projected)
    }

    /// A wall's veto. A breached wall lets a move through that is projected to bring it back.
    fn screen(&self, wall: &WallStatus, projected: Option<f64>) -> Option<Refusal> {
        let (metric, label) = (&wall.metric, &wall.label);
        let is_guarded = self.run.frame.delegated && !wall.is_integrity();
        match projected.zip(wall.limit) {
            Some((value, limit)) if !limit.holds(value) => {
                let cause = format!("{label} would be {value}, and must be {limit}");
                Some(Refusal::new("admissibility", cause, "Choose another step"))
            }
            Some(_) if wall.verdict == WallVerdict::Breached => None,
            None if is_guarded && wall.verdict == WallVerdict::Held => {
                let cause = format!("it is not known what the step would do to {label}");
                let next = format!("Find that out first, and add --project {metric}=N");
                Some(Refusal::new("cost_is_known", cause, next))
            }
            _ => self.objection(wall),
        }
    }

    pub fn commit(&mut self, Commit { key, result }: &Commit) -> Decision<Done> {
        self.run.require_open()?;
        let (is_given, result) = (result.is_some(), json!({"result": result}));
        let known = self.run.moves.get(key).cloned();
        let Some(known) = known.filter(|known| known.vetoes.is_empty()) else {
            if self.run.frame.delegated || self.run.moves.contains_key(key) {
                let cause = format!("the step {key} was reported as done, but was never allowed");
                self.raise(FlagKind::AuthorityDrift, &format!("{MOVE_SCOPE}{key}"), cause);
            }
            let cause = format!("the step {key} has not been allowed");
            let refusal = Refusal::new("admit_first", cause, "Check it against the limits first");
            return Err(refusal.offering([Remedy::Admit(key.clone())]).into());
        };
        let was_filed = known.result.is_some();
        let result = match known.result {
            // Another tool filed what was admitted here, and the ledger has yet to hear of it.
            Some(filed) if known.decided > 0 && known.committed_at.is_none() => filed,
            Some(stored) if stored == result || known.decided == 0 || !is_given => {
                let message = format!("The step {key} was done before, so nothing is repeated");
                return Ok(Done { message, next: None });
            }
            Some(_) => Err(Error::new(format!("the step {key} was done with a different result"))
                .next("Give a new step a new name"))?,
            None => {
                first_of(self.blocks(known.unit.as_deref()))?;
                self.save(&move_file(key), document_text(&MoveFile::new(key, &result, self.now)));
                result
            }
        };
        let (result, commit) = (Some(result), self.setting.commit.clone());
        self.record(Record::MoveCommit { idempotency_key: key.clone(), result, commit });
        self.refresh()?;
        let walls = self.active_walls(None);
        let doubt = self.unheld(&walls).pop();
        let after = doubt.as_ref().map_or("Every limit is kept".into(), |it| format!("But {it}"));
        let when = if was_filed { "was done before, and keeps its result" } else { "is done" };
        let next = doubt.and_then(|refusal| refusal.remedies.into_iter().next());
        Ok(Done { message: format!("The step {key} {when}. {after}"), next })
    }
}

fn causes(vetoes: &[Refusal]) -> Vec<&str> {
    vetoes.iter().map(|veto| &*veto.cause).collect()
}

fn verdict(vetoes: &[Refusal]) -> &'static str {
    if vetoes.is_empty() { "admitted" } else { "vetoed" }
}
