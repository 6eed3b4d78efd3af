//! Where to look next.

use super::*;

#[test]
fn forwards_pages_name_load_bearing_and_uneasy_areas() {
    let project = project();
    probe(&project, "locking --lens drift");
    let intent = "# Intent\n## Load-bearing intents\n- ★ Never lose a row in\n  ingest.\n## Flavor\n- mail is plain\n";
    let cycles = "## Cycle 1\n**Unease map.**\n1. src/ingest — unease: high.\n\n## Unease map — today\n\
        1. mail/send.rs — unease: high. Unlike ingest.\n2. locking rules — embarrassment: medium.\n\
        3. src/main.rs — admiration. Clean.\n";
    project.write(".forward/intent.md", intent).write(".forward/cycle.md", cycles);
    let areas = &project.json("hunt next")["areas"];
    assert_eq!(column(areas, "area"), json!(["locking", "src/ingest", "src/mail", "src/*"]));
    let reasons = json!([
        ["marked as worrying"],
        ["much depends on it"],
        ["marked as worrying"],
        ["not reviewed yet"]
    ]);
    assert_eq!(column(areas, "reasons"), reasons);
}

#[test]
fn areas_rank_by_open_bugs_then_fixes_churn_and_config() {
    let project = project();
    for number in 0..3 {
        project.commit(&format!("Fix crash {number}"), &[INGEST[1]]);
        project.commit(&format!("Restyle {number}"), &["src/mail/send.rs"]);
    }
    let ranking = || column(&project.json("hunt next")["areas"], "area");
    assert_eq!(ranking(), json!(["src/ingest", "src/mail", "src/*"]));
    project.write("tornado.toml", "[hunt]\nload-bearing = ['src/mail']\nuneasy = ['*/send.rs']\n");
    assert_eq!(ranking(), json!(["src/mail", "src/ingest", "src/*"]));

    project.write("bugs.txt", "#12 main.rs panics at start\r\n#13 it is slow\r\n");
    let next = project.json("hunt next --bugs bugs.txt");
    let reasons = json!([
        ["1 open bug in the tracker"],
        ["edited in 3 of the last 6 changes", "much depends on it", "marked as worrying"],
        ["3 bug fixes in the last 6 changes"],
    ]);
    assert_eq!(
        (column(&next["areas"], "reasons"), &next["bugs"]["unplaced"]),
        (reasons, &json!(1))
    );
    project.tornado("hunt next --bugs nope.csv").exits(2).says("there is no");

    release(&project, "src/mail");
    probe(&project, "ingest --lens correctness");
    let pairs = &project.json("hunt next --pairs 3")["pairs"];
    assert_eq!(column(pairs, "area"), json!(["src/ingest", "src/*", "src/ingest"]));
    assert_eq!(column(pairs, "lens"), json!(["duplication", "correctness", "drift"]));
}

#[test]
fn a_find_widens_the_search_to_its_neighbourhood() {
    let project = project();
    project.commit_many((0..6).map(|_| ("Resend", vec![INGEST[2], "src/mail/send.rs"])));
    project
        .write(INGEST[2], "a[0].send();\nb[0].send();\n")
        .write("src/main.rs", "\nc[0].send();\n");
    probe(
        &project,
        "ingest --lens error-paths --find panics --place src/ingest/retry.rs:1 --pattern '[0].send('",
    );
    let around = &project.json("hunt next")["neighbourhood"];
    assert_eq!([&around["file"], &around["siblings"]], [&json!(INGEST[2]), &json!(INGEST[..2])]);
    assert_eq!(around["partners"], json!(["src/mail/send.rs"]));
    assert_eq!(column(&around["matches"], "text"), json!(["b[0].send();", "c[0].send();"]));
}

#[test]
fn an_alarm_is_a_reason_to_hunt() {
    let project = project();
    let change = |folder: &str, width: usize| {
        ("Work", (0..width).map(|file| format!("src/{folder}/{file}.rs")).collect::<Vec<_>>())
    };
    let quiet = (0..60).map(|number| change(["billing", "shop"][number % 2], 1 + number % 3 / 2));
    project.commit_many(quiet.chain((0..10).map(|_| change("billing", 7))));
    let areas = &project.json("hunt next")["areas"];
    let is_alarmed = |row: usize| areas[row]["reasons"].to_string().contains("getting wider");
    assert_eq!(
        (&areas[0]["area"], is_alarmed(0), is_alarmed(1)),
        (&json!("src/billing"), true, false)
    );
}
