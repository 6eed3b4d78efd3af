//! A server that has seen much is like one that has just started.
//!
//! `TORNADO_SOAK_EVENTS=10000` makes it a long run, which prints the server's memory as it goes.

use std::time::Duration;

use fastrand::Rng;
use tornado_testkit::{Editor, Project};

const WATCHED: [&str; 3] = ["src/main.ts", "f0/billing_0.ts", "f1/g/order_1.ts"];
/// Long enough for an idle server to hand back what it has freed.
const IDLE: Duration = Duration::from_secs(2);
const MOST_EXTRA_MEGABYTES: f64 = 6.0;

fn folder(random: &mut Rng) -> String {
    format!("f{}{}", random.u8(..4), ["", "/g"][random.usize(..2)])
}

fn file(random: &mut Rng) -> String {
    let topic = ["billing", "order"][random.usize(..2)];
    format!("{}/{topic}_{}.ts", folder(random), random.u8(..5))
}

/// Some of these find nothing to remove or to rename.
fn do_anything(project: &Project, editor: &mut Editor, random: &mut Rng) {
    let files = [(); 2].map(|()| file(random));
    let [one, other] = files.each_ref().map(|file| project.path(file));
    let [from, to] = [(); 2].map(|()| project.path(&folder(random)));
    let moves = ["reset -q --hard", "reset -q HEAD~", "checkout -qB topic", "checkout -qB main"];
    match random.u8(..40) {
        0..20 => _ = project.edit(&files[..1]),
        20..25 => _ = std::fs::remove_file(one),
        25..30 => _ = std::fs::rename(one, other),
        30 => _ = std::fs::remove_dir_all(from),
        31 => _ = std::fs::rename(from, to),
        32 => _ = project.write(".gitignore", ["", "f3/", "order_*"][random.usize(..3)]),
        33 => _ = project.git("add --all"),
        34 => _ = project.git(moves[random.usize(..4)]),
        35 => editor.listen(Duration::from_millis(25)),
        _ => _ = project.commit(&format!("Change {}", random.u32(..)), &[&files[0]]),
    }
}

fn idle_megabytes(editor: &mut Editor) -> f64 {
    editor.listen(IDLE);
    editor.wire.megabytes().unwrap_or_default()
}

#[test]
fn after_many_mixed_events_it_shows_and_holds_what_a_fresh_server_does() {
    let events = std::env::var("TORNADO_SOAK_EVENTS").map_or(400, |events| events.parse().unwrap());
    let (project, mut random) = (Project::demo(), Rng::with_seed(7));
    let mut editor = Editor::start(&project);
    WATCHED.iter().for_each(|file| editor.open(file));
    for number in 1..=events {
        do_anything(&project, &mut editor, &mut random);
        if number % 1000 == 0 {
            eprintln!("after {number} events: {:.1} MB", idle_megabytes(&mut editor));
        }
    }
    let mut fresh = Editor::start(&project);
    for file in WATCHED {
        editor.open(file);
        fresh.open(file);
    }
    let shown = |editor: &mut Editor| {
        let lenses = WATCHED.map(|file| (editor.lenses(file), editor.hover(file, 0)));
        (lenses, editor.all_diagnostics().clone())
    };
    fresh.until("diagnostics", |fresh| !fresh.all_diagnostics().is_empty());
    editor.until("what a fresh server shows", |editor| shown(editor) == shown(&mut fresh));
    let least = idle_megabytes(&mut fresh);
    eprintln!("a fresh server: {least:.1} MB");
    editor.until("flat memory", |editor| idle_megabytes(editor) < least + MOST_EXTRA_MEGABYTES);
}
