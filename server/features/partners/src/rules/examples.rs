//! Past changes to copy from.

use tornado_base::{Change, FileId};

use super::habits::Past;

const MOST: usize = 2;
/// In changes. The older one is, the less the code looks as it did.
const HALF_LIFE: f64 = 400.0;
/// How much more a change is worth that is known to have gone through a scattered decision.
const MODEL: f64 = 3.0;

/// The moments of the changes to `given` that are most like one of those and their `partners`.
pub fn examples(
    past: Past,
    given: &[FileId],
    partners: &[FileId],
    is_model: impl Fn(&Change) -> bool,
) -> Vec<usize> {
    let changes = &past.habits.history.changes;
    let mut alike = past.alike(&[given, partners].concat());
    alike.retain(|(moment, _)| {
        past.habits.pairing(*moment).iter().any(|file| given.contains(file))
            && !changes[*moment].subject.starts_with("Revert")
    });
    for (moment, worth) in &mut alike {
        *worth *= past.freshness(*moment, HALF_LIFE);
        if is_model(&changes[*moment]) {
            *worth *= MODEL;
        }
    }
    alike.sort_by(|one, other| other.1.total_cmp(&one.1));
    alike.into_iter().take(MOST).map(|(moment, _)| moment).collect()
}
