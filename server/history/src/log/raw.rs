//! History as `git log --name-only --no-renames` lists it.

use tornado_base::{HistoryEnd, Result};

use super::walk::Walk;
use super::{Query, pipeline};
use crate::objects::Objects;
use crate::{Id, Repo, tree};

pub struct RawChange {
    pub id: Id,
    pub files: usize,
    /// Each ended by a zero byte.
    paths: Box<[u8]>,
}

impl RawChange {
    pub fn paths(&self) -> impl Iterator<Item = &[u8]> {
        self.paths.split(|&byte| byte == 0).take(self.files)
    }
}

/// Oldest first, with nothing filtered, paired or rerouted.
pub fn read_raw(repo: &Repo, query: &Query) -> Result<(Vec<RawChange>, HistoryEnd)> {
    let Some(base) = &query.base else { return Ok((Vec::new(), HistoryEnd::Root)) };
    let objects = Objects::open(repo)?;
    let walk = Walk {
        objects: &objects,
        grain: query.grain,
        limit: query.limit,
        mainline: None,
        finds_imports: false,
    };
    let (mut changes, end) = pipeline::run(
        &objects,
        |reader, emit| {
            walk.run(reader, base.commit, &|_| false, &mut |commit, parent, _| {
                emit((commit.id, parent.map(|(_, tree)| tree), commit.tree));
            })
        },
        |reader, (id, old, new)| {
            let (mut files, mut paths) = (0, Vec::new());
            tree::diff(reader, old, Some(new), &mut |path, _, _| {
                files += 1;
                paths.extend_from_slice(path);
                paths.push(0);
            })?;
            Ok(RawChange { id, files, paths: paths.into() })
        },
    )?;
    changes.reverse();
    Ok((changes, end))
}
