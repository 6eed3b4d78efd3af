//! The server, as an editor feels it.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde_json::json;
use tornado_testkit::{Abilities, Editor, Run, Wire};

use crate::copies::Scratch;
use crate::measure::{GIT_NEWEST, command, once, percentile, rounds, since, time};
use crate::work::Work;

const REQUESTS: usize = 2000;
const SETTLED: Duration = Duration::from_millis(1500);
const CLUSTER: &str = "flat_prefix_cluster";

pub struct Session {
    pub editor: Editor,
    /// Takes the pages that commands write.
    _scratch: tempfile::TempDir,
}

impl Session {
    pub fn start(clone: &Path) -> Self {
        Self::start_as(clone, "tornado")
    }

    fn start_as(clone: &Path, line: &str) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let wire = Wire::spawn(command(clone, line).env("XDG_STATE_HOME", scratch.path()));
        Self {
            editor: Editor::attach(wire, clone.into(), Abilities::Plugin, json!({})),
            _scratch: scratch,
        }
    }
}

pub fn run(clone: &Path) {
    let file = Work::start(clone).file;
    start_up(clone, &file, "cold tornado");
    // Those servers were stopped before they had filled the cache.
    once(clone, "tornado status");
    start_up(clone, &file, "tornado");

    let Scratch { root, .. } = &Scratch::of(clone);
    let Session { editor, .. } = &mut Session::start(root);
    editor.open(&file);
    editor.await_lens(&file, "files/change");
    editor.listen(SETTLED);
    requests(editor, &file, "at rest");
    saving(editor, root);
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                std::fs::write(root.join(&file), fastrand::u64(..).to_string()).unwrap();
                std::thread::sleep(Duration::from_millis(20));
            }
        });
        requests(editor, &file, "while refreshing");
        is_done.store(true, Ordering::Relaxed);
    });
    changes(editor, root, &file);
    typing(editor, root);
    idling(editor);
}

fn start_up(clone: &Path, file: &str, line: &str) {
    let start = || {
        let started = Instant::now();
        let Session { editor, .. } = &mut Session::start_as(clone, line);
        editor.open(file);
        editor.await_lens(file, "files/change");
        // The overview follows the diagnostics, of which there may be none.
        editor.until("diagnostics", |editor| {
            editor.all("tornado/overview").iter().any(|overview| overview["projects"] != json!([]))
        });
        since(started)
    };
    let runs: Vec<_> =
        (0..=rounds()).map(|_| (start(), once(clone, GIT_NEWEST).milliseconds)).collect();
    let (ours, gits) = (
        percentile(runs[1..].iter().map(|run| run.0), 50),
        percentile(runs[1..].iter().map(|run| run.1), 50),
    );
    println!(
        "  {line}, start to diagnostics and lens: {ours:.0} ms, against {gits:.0} for git log"
    );
}

fn requests(editor: &mut Editor, file: &str, when: &str) {
    let mut times: [Vec<f64>; 4] = Default::default();
    for _ in 0..REQUESTS {
        times[0].push(time(|| drop(editor.request("tornado/nothing", json!({})))));
        times[1].push(time(|| drop(editor.lenses(file))));
        times[2].push(time(|| drop(editor.hover(file, 0))));
        times[3].push(time(|| drop(editor.actions(file, 0))));
    }
    let [nothing, lens, hover, actions] = times.map(|times| percentile(times, 99));
    println!(
        "  99th percentile {when}: nothing {nothing:.2} ms, lens {lens:.2}, hover {hover:.2}, code action {actions:.2}"
    );
}

/// Each save starts a change, which is dearer than adding to one. The overview tells of that, and
/// follows the hints. The first also reads the source files, unless the cache has them.
fn saving(editor: &mut Editor, root: &Path) {
    let work = Work::start(root);
    let original = std::fs::read(root.join(&work.file)).unwrap();
    let save = |_| {
        editor.received.clear();
        let taken = time(|| {
            work.save();
            editor.take("tornado/overview");
        });
        std::fs::write(root.join(&work.file), &original).unwrap();
        editor.listen(SETTLED / 3);
        taken
    };
    let saves: Vec<_> = (0..=rounds()).map(save).collect();
    let later = percentile(saves[1..].iter().copied(), 50);
    println!("  a save, until its hints show: {later:.0} ms, and {:.0} for the first", saves[0]);
}

fn changes(editor: &mut Editor, root: &Path, file: &str) {
    let (mut new_files, mut commits) = (Vec::new(), Vec::new());
    for round in 0..rounds() {
        let folder = format!("measured{round}");
        let create = |part: &str| {
            std::fs::write(root.join(format!("{folder}/billing_{part}.ts")), part).unwrap()
        };
        std::fs::create_dir(root.join(&folder)).unwrap();
        ["parser", "types"].into_iter().for_each(create);
        // Open, so that the limit on unopened paths cannot hide it.
        let member = format!("{folder}/billing_types.ts");
        editor.open(&member);
        editor.listen(SETTLED / 3);
        new_files.push(time(|| {
            create("validator");
            editor.await_diagnostic(&member, CLUSTER);
        }));

        std::fs::write(root.join(file), &folder).unwrap();
        Run::of(&mut command(root, "git add --all")).exits(0);
        editor.listen(SETTLED / 3);
        editor.received.clear();
        Run::of(&mut command(root, "git -c user.name=Bench -c user.email=bench@example.com -c maintenance.auto=false commit --quiet --no-verify --no-gpg-sign -m Measured")).exits(0);
        commits.push(time(|| drop(editor.take("workspace/codeLens/refresh"))));
    }
    println!(
        "  until the editor is told: a new file {:.0} ms, a commit {:.0} ms",
        percentile(new_files, 50),
        percentile(commits, 50)
    );
}

/// A model is the dearest kind of file that is checked as it is typed.
fn typing(editor: &mut Editor, root: &Path) {
    let (file, model) = ("measured.tornado.json", crate::commands::model());
    std::fs::write(root.join(file), &model).unwrap();
    editor.open(file);
    editor.listen(SETTLED);
    let keystroke = |number: usize| {
        time(|| {
            editor.type_text(file, &model.replace("total", &format!("total{number}")));
            editor.lenses(file);
        })
    };
    let typed = percentile((0..REQUESTS / 10).map(keystroke), 50);
    println!("  from a keystroke in a model to its lenses: {typed:.1} ms");
}

/// Linux alone tells this.
fn idling(editor: &mut Editor) {
    let process = format!("/proc/{}", editor.wire.process.id());
    let ticks = || {
        let stat = std::fs::read_to_string(format!("{process}/stat")).ok()?;
        stat.split(' ').skip(13).take(2).map(|field| field.parse::<u64>().ok()).sum::<Option<u64>>()
    };
    editor.listen(SETTLED);
    let Some(before) = ticks() else { return };
    editor.listen(Duration::from_secs(10));
    println!(
        "  idle for 10 s: {} clock ticks of CPU, {:.0} MB of heap and stacks",
        ticks().unwrap() - before,
        editor.wire.megabytes().unwrap()
    );
}
