//! Open decisions, for the list of what to fix first.

use tornado_workspace::metric::Builtin;
use tornado_workspace::{Concern, Urgency, action};

use crate::commands::Show;
use crate::diagnostics::SCATTERED;
use crate::{Decision, Form, Scatter};

pub fn of(scatter: &Scatter) -> Vec<Concern> {
    scatter.open().map(concern).collect()
}

fn concern(decision: &Decision) -> Concern {
    let (example, times) = (&decision.example, decision.changes.len());
    let record = decision.record().replacen("That", "that", 1);
    let next = match decision.form {
        Form::Threaded => "Declare each such name in one place",
        Form::Mirrored { .. } => "Move what they share to one place",
    };
    Concern {
        kind: "scattered_decision",
        urgency: Urgency::Chronic,
        path: decision.key.clone(),
        files: decision.files.clone(),
        name: format!("Names like {example}"),
        evidence: format!("{} ({record})", decision.headline()),
        aside: format!("names like `{example}` are also scattered ({times} times)"),
        next: next.into(),
        metric: Builtin::Spread,
        diagnostic: Some(SCATTERED),
        details: action!(
            format!("Show where names like {example} have to go"),
            Show { path: decision.key }
        ),
    }
}
