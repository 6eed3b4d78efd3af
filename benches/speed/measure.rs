//! Taking times.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

pub const GIT_LOG: &str = "git log --name-only --no-renames --format=%H";
/// git listing the changes that tornado reads by default.
pub const GIT_NEWEST: &str = "git log --name-only --no-renames --format=%H --first-parent -5000";
/// git printing the edits that tornado reads.
pub const GIT_EDITS: &str = "git log -2000 --first-parent -p -U0";

#[derive(Clone, Copy)]
pub struct Cost {
    pub milliseconds: f64,
    pub cpu_milliseconds: f64,
    pub megabytes: f64,
}

pub fn rounds() -> usize {
    std::env::var("ROUNDS").map_or(7, |rounds| rounds.parse().expect("ROUNDS is a number"))
}

/// Not the user's own cache folder.
fn cache_home() -> PathBuf {
    std::env::temp_dir().join("tornado-bench-cache")
}

pub fn empty_the_cache() {
    _ = std::fs::remove_dir_all(cache_home());
}

/// `line` starts with `tornado`, or with a program on the `PATH`. After `cold`, tornado finds its
/// cache empty, and fills it.
pub fn command(clone: &Path, line: &str) -> Command {
    let mut words = line.split_whitespace().peekable();
    if words.next_if_eq(&"cold").is_some() {
        empty_the_cache();
    }
    let program = words.next().unwrap();
    let mut command =
        Command::new(if program == "tornado" { tornado_testkit::binary() } else { program.into() });
    command.args(words).current_dir(clone).stdin(Stdio::null()).env("GIT_OPTIONAL_LOCKS", "0");
    command.env("XDG_CACHE_HOME", cache_home());
    command
}

pub fn once(clone: &Path, line: &str) -> Cost {
    let (mut command, started) = (command(clone, line), Instant::now());
    let process = command.stdout(Stdio::null()).spawn().unwrap();
    let ended = process.wait4().unwrap();
    assert!(matches!(ended.status.code(), Some(0 | 1)), "{line} failed");
    let cpu_milliseconds = (ended.rusage.utime + ended.rusage.stime).as_secs_f64() * 1e3;
    Cost {
        milliseconds: since(started),
        cpu_milliseconds,
        megabytes: ended.rusage.maxrss as f64 / 1e6,
    }
}

/// The medians of runs that take turns, after one each to warm the page cache.
pub fn side_by_side<const N: usize>(clone: &Path, lines: [&str; N]) -> [Cost; N] {
    let runs: Vec<_> = (0..=rounds()).map(|_| lines.map(|line| once(clone, line))).collect();
    std::array::from_fn(|line| {
        let median =
            |of: fn(&Cost) -> f64| percentile(runs[1..].iter().map(|run| of(&run[line])), 50);
        Cost {
            milliseconds: median(|cost| cost.milliseconds),
            cpu_milliseconds: median(|cost| cost.cpu_milliseconds),
            megabytes: median(|cost| cost.megabytes),
        }
    })
}

pub fn since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

pub fn time(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    since(started)
}

pub fn percentile(values: impl IntoIterator<Item = f64>, percent: usize) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) * percent / 100]
}
