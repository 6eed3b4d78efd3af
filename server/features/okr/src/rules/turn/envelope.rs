//! Holds a move against the action envelope, however safe its metrics.

use super::moves::Admit;
use super::*;
use crate::rules::frame::Envelope;
use crate::rules::state::{FlagKind, MOVE_SCOPE};
use crate::rules::words::is_same_name;

impl Turn<'_> {
    /// A move that leaves the envelope opens a flag, which vetoes its key until it is answered.
    pub(super) fn envelope_vetoes(&mut self, admit: &Admit) -> Result<Vec<Refusal>> {
        let scope = format!("{MOVE_SCOPE}{}", admit.key.as_deref().unwrap_or_default());
        require_description(&self.run.frame.envelope, admit)?;
        let Some(what) = self.overstep(admit) else {
            let flags = self.run.unresolved_flags().filter(|flag| flag.scope == scope);
            return Ok(flags.map(gates::blocked_by).collect());
        };
        let cause = format!("the goal does not allow {what}");
        self.raise(FlagKind::AuthorityDrift, &scope, cause.clone());
        let next = "Choose another step, or have a person change the goal";
        Ok(vec![Refusal::new("envelope", cause, next)])
    }

    /// How a person approved a move whose kind needs that. A dry run asks nobody.
    pub(super) fn pass_gate(&self, admit: &Admit) -> Decision<Option<&'static str>> {
        let gates = &self.run.frame.envelope.approval_gates;
        let gated = admit.kind.as_ref().filter(|kind| lists(gates, kind)).zip(admit.key.as_ref());
        gated
            .map(|(kind, key)| {
                self.confirm(format!(
                    "Allow the step {key}? A step of the kind {kind} needs your approval."
                ))
            })
            .transpose()
    }

    fn overstep(&self, admit: &Admit) -> Option<String> {
        let envelope = &self.run.frame.envelope;
        if let Some(kind) = admit.kind.as_ref().filter(|kind| !allows(envelope, kind)) {
            return Some(format!("a step of the kind {kind}"));
        }
        if let Some(path) = envelope.first_outside(&admit.path) {
            return Some(format!("a step that touches {path}"));
        }
        let admitted = self.run.moves.values().filter(|known| known.vetoes.is_empty()).count();
        let most = envelope.max_moves.filter(|most| admitted >= *most)?;
        Some(format!("more than {}", tornado_base::text::count(most, "step")))
    }
}

/// A move has to say its kind and its paths where the envelope limits them.
fn require_description(envelope: &Envelope, admit: &Admit) -> Result<()> {
    let kinds = [&envelope.allowed, &envelope.forbidden, &envelope.approval_gates];
    let next = if admit.kind.is_none() && kinds.iter().any(|kinds| !kinds.is_empty()) {
        "Add --kind"
    } else if admit.path.is_empty() && !envelope.paths.is_empty() {
        "Add --path for each place that it touches"
    } else {
        return Ok(());
    };
    Err(Error::new("the goal allows only some steps, and this one says too little of itself")
        .next(next))
}

fn allows(envelope: &Envelope, kind: &str) -> bool {
    let is_named = lists(&envelope.allowed, kind) || lists(&envelope.approval_gates, kind);
    (is_named || envelope.allowed.is_empty()) && !lists(&envelope.forbidden, kind)
}

fn lists(kinds: &[String], kind: &str) -> bool {
    kinds.iter().any(|listed| is_same_name(listed, kind))
}
