//! Walking on one thread while others compare trees.

use std::collections::VecDeque;
use std::sync::mpsc;

use parking_lot::Mutex;
use tornado_base::Result;

use crate::objects::{Objects, Reader};

/// Neighbouring commits share most of their trees, so a thread takes many in a row.
const RUN_LENGTH: usize = 128;
/// Beyond this the walk, a third of the work, cannot keep the others fed.
const THREAD_LIMIT: usize = 4;

/// Calls `work` on each item that `walk` hands over, and returns the results in the walk's order.
pub(crate) fn run<Item: Send, Done: Send, Ending>(
    objects: &Objects,
    walk: impl FnOnce(&mut Reader, &mut dyn FnMut(Item)) -> Result<Ending>,
    work: impl Fn(&mut Reader, Item) -> Result<Done> + Sync,
) -> Result<(Vec<Done>, Ending)> {
    let (runs, finished) = (Mutex::new(VecDeque::new()), Mutex::new(Vec::new()));
    let finish = |reader: &mut Reader, (number, items): (usize, Vec<Item>)| {
        let done: Result<Vec<Done>> = items.into_iter().map(|item| work(reader, item)).collect();
        finished.lock().push((number, done));
    };
    // One signal for each run, until the walk is over.
    let (signal, signals) = mpsc::channel();
    let signals = Mutex::new(signals);
    let next_run = || signals.lock().recv().ok().and_then(|()| runs.lock().pop_front());
    let help = || {
        let mut reader = objects.reader();
        std::iter::from_fn(next_run).for_each(|run| finish(&mut reader, run));
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(THREAD_LIMIT);
    let ending = std::thread::scope(|scope| {
        let mut reader = objects.reader();
        let (mut run, mut queued) = (Vec::new(), 0);
        let ending = walk(&mut reader, &mut |item| {
            run.push(item);
            if run.len() == RUN_LENGTH {
                runs.lock().push_back((queued, std::mem::take(&mut run)));
                _ = signal.send(());
                queued += 1;
                if queued < threads {
                    scope.spawn(help);
                }
            }
        });
        drop(signal);
        finish(&mut reader, (queued, run));
        // From the other end, so that no two threads work out the same delta chains.
        std::iter::from_fn(|| runs.lock().pop_back()).for_each(|run| finish(&mut reader, run));
        ending
    })?;
    let mut finished = finished.into_inner();
    finished.sort_by_key(|(number, _)| *number);
    let mut all = Vec::new();
    for (_, done) in finished {
        all.append(&mut done?);
    }
    Ok((all, ending))
}
