//! A branch that is stacked on another, and judged against that one.

use tornado_base::Result;

use crate::Id;
use crate::objects::Reader;

const HEIGHT_LIMIT: usize = 100;

/// A forge tests a stacked pull request by merging the branches under it into the mainline, and then
/// the request itself. This is the commit before that last merge, if `head` was made so.
///
/// `under` is the top of those branches, and `mainline` the newest that `head` has of the mainline.
pub(crate) fn trial_merge(
    reader: &mut Reader,
    head: Id,
    under: Id,
    mainline: Id,
) -> Result<Option<Id>> {
    let [trial, _] = reader.commit(head)?.parents[..] else { return Ok(None) };
    if reader.merge_base(under, &[trial])? != Some(under) {
        return Ok(None);
    }
    let mut id = trial;
    for _ in 0..HEIGHT_LIMIT {
        let [first, merged] = reader.commit(id)?.parents[..] else { break };
        if reader.merge_base(merged, &[under])? != Some(merged) {
            break;
        }
        if first == mainline {
            return Ok(Some(trial));
        }
        id = first;
    }
    Ok(None)
}
