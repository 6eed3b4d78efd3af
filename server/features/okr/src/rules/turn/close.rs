//! The end of a run.

use tornado_base::text;
use tornado_base::text::prose;

use super::*;
use crate::rules::state::TARGET_REACHED;
use crate::rules::status::{WallStatus, WallVerdict};
use crate::rules::wording::STOPPED_BY_HUMAN;
use crate::rules::words::is_same_name;

#[derive(Clone, clap::Args)]
pub struct Close {
    /// End short of the target, for this reason
    #[arg(long, value_name = "REASON", value_parser = prose)]
    pub stop: Option<String>,
    /// A limit that ends with the goal, while the others stay in place; a person confirms it
    #[arg(long, value_name = "METRIC")]
    pub retire: Vec<String>,
    /// The file or record in which someone else reviewed the result
    #[arg(long, value_name = "EVIDENCE")]
    pub second_opinion: Option<String>,
}

impl Turn<'_> {
    pub fn close(&mut self, close: &Close) -> Decision<String> {
        self.refresh()?;
        let retired = close.retire.iter().map(|name| self.wall_named(name));
        let retired = retired.collect::<Result<Vec<_>>>()?;
        let walls = self.active_walls(None);
        first_of(self.bars_to_closing(close, &walls))?;
        self.require_if_delegated(&[("--second-opinion", close.second_opinion.is_some())])?;
        let second_opinion = self.pin_all(close.second_opinion.as_slice())?;

        let via = self.confirm_end(close, &retired)?;

        let state = match (&close.stop, via, self.run.unresolved_flags().next()) {
            (None, ..) => TARGET_REACHED,
            (_, Some(_), _) => STOPPED_BY_HUMAN,
            (_, None, flag) => flag.map_or("blocked", |flag| flag.kind.word()),
        };
        let standing =
            walls.iter().filter(|it| !it.is_integrity() && !retired.contains(&it.metric));
        let standing: Vec<_> = standing.map(|wall| &wall.metric).collect();
        let class = |wall: &WallStatus| {
            let class = if retired.contains(&wall.metric) { RETIRED_WITH_RUN } else { "standing" };
            (wall.metric.clone(), class.into())
        };
        let memory = self.leave_memory(state, &walls, &standing);
        let metrics = self.run.frame.metrics.keys();
        let terminal = TerminalDocument {
            run_id: self.run.id.clone(),
            recorded_by: TORNADO.into(),
            terminal_state: Some(state.into()),
            terminalized_at: Some(self.now),
            reason: close.stop.clone(),
            confirmed_via: via.map(Into::into),
            commit: self.setting.commit.clone(),
            anti_goal_classification: walls.iter().map(class).collect(),
            outdated_reads: metrics
                .filter(|id| self.reading(id).outdated.is_some())
                .cloned()
                .collect(),
            breaches_seen: Some(self.run.breach_names(&self.run.frame.walls)),
            second_opinion,
            append_log_heads: self.log_heads(),
            memory: Some(memory),
        };
        self.publish(Record::TerminalV1, "terminal/run-terminal.v1.json", terminal);
        let Run { id, frame, .. } = &self.run;
        let aim = &frame.objective.metric;
        let outcome = match self.reading(aim).value.filter(|_| close.stop.is_none()) {
            Some(value) => {
                let was_broken = !self.run.breach_names(&frame.walls).is_empty();
                let kept = if was_broken { "is kept again" } else { "was kept" };
                format!("Goal reached: {} is {value}, and every limit {kept}", frame.label(aim))
            }
            None => format!("The goal {id} {}", ending(state)),
        };
        Ok(match text::list(standing.iter().map(|id| frame.label(id)), 5) {
            names if names.is_empty() => outcome,
            names => format!("{outcome}. Limits stay in place on {names}"),
        })
    }

    fn wall_named(&self, name: &str) -> Result<String> {
        let mut metrics = self.run.frame.walls.iter().map(|wall| &wall.metric);
        let found = metrics.find(|metric| is_same_name(metric, name)).cloned();
        found.ok_or_else(|| Error::new(format!("the goal {} has no limit on {name}", self.run.id)))
    }

    fn confirm_end(&self, close: &Close, retired: &[String]) -> Decision<Option<&'static str>> {
        let id = &self.run.id;
        match (&close.stop, retired.join(", ")) {
            (_, retired) if !retired.is_empty() => self
                .confirm(format!("Close the goal {id}, and end the limit on {retired} with it?"))
                .map(Some),
            (Some(reason), _) => self.ask_if_present(format!(
                "Stop the goal {id} short of its target? The reason given is: {reason}"
            )),
            (None, _) => Ok(None),
        }
    }

    fn bars_to_closing(&self, close: &Close, walls: &[WallStatus]) -> Vec<Refusal> {
        let (run, aim) = (&self.run, &self.run.frame.objective);
        let mut bars = Vec::new();
        if close.stop.is_none() {
            let or_stop = |refusal: Refusal| {
                Refusal {
                    next_step: format!(
                        "{}, or stop the goal short of its target",
                        refusal.next_step
                    ),
                    ..refusal
                }
                .offering([Remedy::Stop])
            };
            bars.extend(self.unmet(&aim.metric, aim.target).map(or_stop));
            bars.extend(self.unheld(walls));
            bars.extend(run.unresolved_flags().map(gates::blocked_by));
        }
        if run.frame.delegated {
            let unread = walls.iter().filter(|wall| {
                wall.verdict > WallVerdict::Breached && run.frame.metrics.contains_key(&wall.metric)
            });
            bars.extend(unread.filter_map(|wall| self.objection(wall)));
            if run.introspected.is_none() || run.is_introspection_due() {
                bars.push(gates::unchallenged());
            }
        }
        for unit in run.units.iter().filter(|unit| unit.is_dead) {
            if let Some(Some(artifact)) = &unit.definition.artifact
                && self.pin(artifact).is_ok()
            {
                let cause = format!(
                    "{artifact} belongs to the question {}, whose approach was judged dead",
                    unit.id
                );
                bars.push(Refusal::new("dead_work_is_removed", cause, "Remove it"));
            }
        }
        bars
    }
}
