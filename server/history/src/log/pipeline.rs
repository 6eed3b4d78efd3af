//! Walking on one thread while others compare trees.

use std::sync::{Mutex, mpsc};

use tornado_base::Result;

use crate::objects::{Objects, Reader};

/// Neighbouring commits share most of their trees, so a thread takes many in a row.
const RUN_LENGTH: usize = 256;
/// Beyond this the walk, a third of the work, cannot keep the others fed.
const THREAD_LIMIT: usize = 4;

/// Calls `work` on each item that `walk` hands over, and returns the results in the walk's order.
pub(super) fn run<Item: Send, Done: Send, Ending>(
    objects: &Objects,
    walk: impl FnOnce(&mut Reader, &mut dyn FnMut(Item)) -> Result<Ending>,
    work: impl Fn(&mut Reader, Item) -> Result<Done> + Sync,
) -> Result<(Vec<Done>, Ending)> {
    let (queue, runs) = mpsc::channel::<(usize, Vec<Item>)>();
    let runs = Mutex::new(runs);
    let finished = Mutex::new(Vec::new());
    let drain = |reader: &mut Reader| {
        while let Some((number, items)) = runs.lock().ok().and_then(|runs| runs.recv().ok()) {
            let done: Result<Vec<Done>> =
                items.into_iter().map(|item| work(reader, item)).collect();
            finished.lock().unwrap_or_else(|poisoned| poisoned.into_inner()).push((number, done));
        }
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(THREAD_LIMIT);
    let ending = std::thread::scope(|scope| {
        let mut reader = objects.reader();
        let (mut run, mut queued) = (Vec::new(), 0);
        let ending = walk(&mut reader, &mut |item| {
            run.push(item);
            if run.len() == RUN_LENGTH {
                drop(queue.send((queued, std::mem::take(&mut run))));
                queued += 1;
                if queued < threads {
                    scope.spawn(|| drain(&mut objects.reader()));
                }
            }
        });
        drop(queue.send((queued, run)));
        drop(queue);
        drain(&mut reader);
        ending
    })?;
    let mut finished = finished.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner());
    finished.sort_by_key(|(number, _)| *number);
    let mut all = Vec::new();
    for (_, done) in finished {
        all.append(&mut done?);
    }
    Ok((all, ending))
}
