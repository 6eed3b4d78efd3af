//! The rules, on ledgers and projects held in memory.

use std::cell::Cell;

use serde_json::{Value, json};
use tornado_base::RelPath;
use tornado_testkit::mutations;

use crate::ledger::{Ledger, NOTES, PROBES, WORTH};
use crate::rules::next::Bugs;
use crate::rules::{AreaState, AreaStatus, Contents, Difference, Hunt, Lens, Tree};

const FILES: [&str; 7] = [
    "src/ingest/dedup.rs",
    "src/ingest/read.rs",
    "src/ingest/retry.rs",
    "src/ingest-old/a.rs",
    "src/util/a.rs",
    "web/util/a.ts",
    ".forward/cycle.md",
];

/// Commit `aaaa…` is what is on disk, `bbbb…` had another `read.rs`, and the rest are gone.
#[derive(Default)]
struct Project {
    commits_read: Cell<usize>,
}

impl Contents for Project {
    fn blob_on_disk(&self, _: &RelPath) -> Option<String> {
        Some("now".into())
    }

    fn text(&self, _: &RelPath) -> Option<String> {
        None
    }

    fn text_at(&self, _: &str, _: &RelPath) -> Option<String> {
        None
    }

    fn is_ignored(&self, _: &RelPath) -> bool {
        false
    }

    fn changed_since(&self, commits: &[&str], each: &mut dyn FnMut(usize, Vec<Difference>)) {
        self.commits_read.set(self.commits_read.get() + commits.len());
        let edited = Difference { path: RelPath::new(FILES[1]), blob_then: Some("then".into()) };
        for (place, commit) in commits.iter().enumerate() {
            match &commit[..4] {
                "aaaa" => each(place, vec![]),
                "bbbb" => each(place, vec![edited.clone()]),
                _ => {}
            }
        }
    }
}

fn tree() -> Tree {
    Tree::new(FILES.map(RelPath::new), Box::new(|_| 0))
}

fn replay_files(files: &[(&str, &[u8])], config: Value, project: &Project) -> Hunt {
    let content = |name: &str| Ok(files.iter().find(|it| it.0 == name).map(|it| it.1.to_vec()));
    let ledger = Ledger::read(content, "2027-01-01T00:00:00Z".parse().unwrap());
    let config = serde_json::from_value(config).unwrap();
    Hunt::replay(ledger.into(), &config, tree().into(), Default::default(), project)
}

fn replay(probes: &str) -> Hunt {
    replay_files(&[(PROBES, probes.as_bytes())], json!({}), &Project::default())
}

fn line(ts: Option<&str>, area: &str, finds: usize, head: &str) -> String {
    let issues = vec!["bug"; finds];
    let line = json!({"ts": ts, "area": area, "lens": "drift", "finds": finds, "issues": issues, "head": head});
    format!("{line}\n")
}

fn clean(area: &str, head: &str, times: usize) -> String {
    line(None, area, 0, head).repeat(times)
}

fn status(hunt: &Hunt, area: &str) -> AreaStatus {
    hunt.named(area).unwrap().1.into_owned()
}

#[test]
fn silence_is_the_sum_of_shares_rounded_down() {
    for (probes, state, silence, gone) in [
        (clean("src/ingest", "aaaa", 8), AreaState::Hunting, 8, 0),
        (clean("src/ingest", "aaaa", 9), AreaState::Released, 9, 0),
        (clean("src/ingest", "bbbb", 9), AreaState::Reopened, 6, 0),
        (clean("src/ingest", "bbbb", 14), AreaState::Released, 9, 0),
        (clean("src/ingest", "cccc", 9), AreaState::Hunting, 0, 9),
        (clean("src/ingest", "HEAD", 9), AreaState::Hunting, 0, 9),
    ] {
        let status = status(&replay(&probes), "src/ingest");
        assert_eq!((status.state, status.silence, status.commit_gone), (state, silence, gone));
    }
}

#[test]
fn each_commit_is_read_once_however_many_probes_name_it() {
    let project = Project::default();
    let probes =
        ["src", "src/ingest", "web"].map(|it| clean(it, "aaaa", 50) + &clean(it, "bbbb", 50));
    replay_files(&[(PROBES, probes.concat().as_bytes())], json!({}), &project);
    assert_eq!(project.commits_read.get(), 2);
}

#[test]
fn spellings_of_one_path_are_one_area() {
    let spellings = ["ingest", "./src/ingest/", "src\\ingest", "Src/Ingest"];
    let hunt = replay(&spellings.map(|name| clean(name, "aaaa", 1)).concat());
    let areas: Vec<_> = hunt.areas().map(|(_, it)| (&*it.area, it.files, it.probes)).collect();
    assert_eq!(areas, [("src/ingest", 3, 4)]);
}

#[test]
fn a_tail_of_two_paths_is_never_released_and_our_state_is_no_areas_file() {
    let hunt = replay(&(clean("util", "aaaa", 9) + &clean(".forward", "aaaa", 1)));
    let areas: Vec<_> =
        hunt.areas().map(|(_, it)| (it.files, it.ambiguous.len(), it.silence)).collect();
    assert_eq!(areas, [(0, 2, 0), (0, 0, 1)]);
    assert!(hunt.named("util").unwrap_err().cause.contains("src/util and web/util"));
}

#[test]
fn a_find_resets_the_areas_around_its_own_and_no_other() {
    let areas = ["src", "src/ingest/read.rs", "src/ingest-old", "rust"];
    let probes = areas.map(|it| clean(it, "aaaa", 9)).concat() + &line(None, "ingest", 1, "aaaa");
    let config = json!({"areas": {"rust": {"paths": ["*.rs"]}}});
    let hunt = replay_files(&[(PROBES, probes.as_bytes())], config, &Project::default());
    assert_eq!(areas.map(|area| status(&hunt, area).silence), [0, 9, 9, 0]);
    let area_of = |file| hunt.area_of(&RelPath::new(file)).1.area.clone();
    assert_eq!([0, 1, 5].map(|it| area_of(FILES[it])), ["ingest", FILES[1], "web/util"]);
}

#[test]
fn time_orders_probes_and_place_does_where_time_cannot() {
    let silence = |clean_at, find_at| {
        let probes = line(clean_at, "src", 0, "aaaa") + &line(find_at, "src", 1, "aaaa");
        status(&replay(&probes), "src").silence
    };
    let noon = Some("2026-07-09T12:00:00.5Z");
    assert_eq!(silence(noon, Some("2026-07-09T12:00:00.4Z")), 1);
    assert_eq!(silence(noon, Some("2026-07-09T13:00:00+02:00")), 1);
    assert_eq!(silence(noon, Some("2026-07-08")), 1);
    for unclear in
        [noon, None, Some("2026-07-09T12:00:00Z"), Some("2026-07-09 12:00"), Some("2026-07-09")]
    {
        assert_eq!(silence(noon, unclear), 0, "{unclear:?}");
    }
    assert_eq!(silence(Some("2062-07-09T12:00:00Z"), noon), 0);
}

#[test]
fn value_comes_from_config_then_appraisals_then_the_default() {
    let worth = [
        json!({"area": "ingest", "finds_addressed": 3, "worth_probes": 6}),
        json!({"area": "src/ingest", "finds_addressed": 0, "verdict": "shrug"}),
        json!({"area": "src/ingest", "finds_addressed": 1, "worth_probes": 90, "superseded_by": "x"}),
        json!({"area": "web", "finds_addressed": 0, "worth_probes": 40}),
        json!({"area": "src/util", "finds_addressed": 5, "verdict": "disliked"}),
        json!({"area": "src", "finds_addressed": 1, "verdict": "loved"}),
    ];
    let worth = worth.map(|line| format!("{line}\n")).concat();
    let config = json!({"areas": {"src": {"value": 1.5}}});
    let hunt = replay_files(&[(WORTH, worth.as_bytes())], config, &Project::default());
    let required = ["src/ingest", "web", "src/util", "src"].map(|it| status(&hunt, it).required);
    assert_eq!(required, [7, 9, 3, 5]);
}

#[test]
fn another_tools_finds_close_when_appraisals_leave_no_doubt_which_were_repaired() {
    let day = Some("2026-07-09");
    let probes = [
        line(day, "web", 2, "aaaa"),
        line(day, "src", 1, "aaaa"),
        line(day, "web", 1, "bbbb"),
        line(Some("2026-07-11"), "web", 1, "aaaa"),
    ];
    let open_after = |addressed: &[usize]| {
        let appraisal = |(change, finds): (usize, _)| {
            let line = json!({"ts": day, "commits": ["bbbb12"], "change": change.to_string(), "area": "web", "finds_addressed": finds, "verdict": "fine"});
            format!("{line}\n")
        };
        let (probes, worth) =
            (probes.concat(), addressed.iter().enumerate().map(appraisal).collect::<String>());
        let files = [(PROBES, probes.as_bytes()), (WORTH, worth.as_bytes())];
        replay_files(&files, json!({}), &Project::default()).open_finds.len()
    };
    assert_eq!([&[1][..], &[2], &[1, 1], &[3], &[9]].map(open_after), [5, 3, 3, 2, 2]);
}

#[test]
fn a_bad_line_holds_release_unless_it_plainly_holds_no_find() {
    for (bad, state) in [
        (r#"{"area":"web","finds":1,"issu"#, AreaState::Held),
        (r#"{"area":"web","finds":"1","issues":["x"]}"#, AreaState::Held),
        (r#"{"area":"web","finds":0,"issues":[],"tornado":{"v":2}}"#, AreaState::Held),
        (r#"["2026-01-01","web","drift",0,[],"aaaa",null,null]"#, AreaState::Held),
        ("<<<<<<< HEAD", AreaState::Held),
        (r#"{"area":7,"finds":0,"issues":[]}"#, AreaState::Released),
    ] {
        let hunt =
            replay(&format!("{}{bad}\n{}", clean("src", "aaaa", 4), clean("src", "aaaa", 5)));
        let lines: Vec<_> = hunt.ledger.problems.iter().map(|problem| problem.line).collect();
        assert_eq!((lines, status(&hunt, "src").state), (vec![Some(5)], state), "{bad}");
    }
}

#[test]
fn a_lens_or_a_state_reads_the_same_in_any_letter_case() {
    let probe = json!({"area": "web", "lens": " Error_Paths", "finds": 1, "id": "0123456789ab", "tornado": {"v": 1}});
    let note =
        r#"{"ts":"2026-07-09T12:00:01Z","kind":"mark","find":"0123456789ab.1","state":"Refuted "}"#;
    let probe = probe.to_string();
    let files = [(PROBES, probe.as_bytes()), (NOTES, note.as_bytes())];
    let ledger = replay_files(&files, json!({}), &Project::default()).ledger;
    assert!(ledger.problems.is_empty() && ledger.probes[0].is_clean());
    assert_eq!(ledger.probes[0].lens, Some(Lens::ErrorPaths));
}

#[test]
fn damage_to_one_line_never_costs_another() {
    let ours = json!({
        "ts": "2026-07-09T12:00:00.5Z", "area": "src/util", "lens": "drift", "finds": 0,
        "issues": [], "head": "bbbb", "id": "0123456789ab",
        "tornado": {"v": 1, "saw": {"files": 9, "digest": "00", "sample": "AAAA"},
                    "finds": [{"text": "x", "state": "refuted", "path": "src/util/a.rs", "line": 2}]},
    });
    let note =
        r#"{"ts":"2026-07-09T12:00:01Z","kind":"mark","find":"0123456789ab.1","state":"open"}"#;
    let worth = r#"{"area":"src","finds_addressed":2,"worth_probes":7}"#;
    let sound = clean("web", "aaaa", 2);
    let others = mutations(note.as_bytes()).zip(mutations(worth.as_bytes()));
    for (damaged, (note, worth)) in mutations(ours.to_string().as_bytes()).zip(others) {
        let probes = [sound.as_bytes(), &damaged, b"\n", sound.as_bytes()].concat();
        let files = [(PROBES, &*probes), (NOTES, &*note), (WORTH, &*worth)];
        let hunt = replay_files(&files, json!({}), &Project::default());
        assert_eq!(status(&hunt, "web").silence, 4);
        let is_reported = hunt.ledger.problems.iter().any(|it| it.path == RelPath::new(PROBES));
        let is_accounted_for = hunt.ledger.probes.len() == 5 || is_reported;
        let is_blank = String::from_utf8_lossy(&damaged).trim().is_empty();
        assert!(is_accounted_for || is_blank, "{}", damaged.escape_ascii());
    }
}

const EXPORTS: [(&str, &str); 4] = [
    (
        "json",
        r#"[{"title":"Crash","body":"at https://example.org/blob/main/src/ingest/read.rs#L4","state":"OPEN"},
            {"title":"dedup.rs drops rows","state":"CLOSED"}, {"title":"ingest is slow"}]"#,
    ),
    (
        "json",
        r#"{"issues":[{"fields":{"summary":"ingest/read.rs:4"}},
            {"fields":{"summary":"dedup.rs","status":{"name":"Done"}}}, {"fields":{"summary":"a.rs"}}]}"#,
    ),
    ("csv", "Title,State\n\"Crash\nin read.rs.\",open\ndedup.rs,Closed\n,\nslow,open\n"),
    ("CSV", "Bugs\nTitle;Status\nC:\\work\\src\\ingest\\read.rs;New\ndedup.rs;Done\nslow;New\n"),
];

#[test]
fn a_trackers_export_is_placed_by_the_paths_that_it_mentions() {
    for (extension, text) in EXPORTS {
        let expected = Bugs { open: vec![vec![RelPath::new(FILES[1])], vec![]], closed: 1 };
        let fenced = format!("```{extension}\r\n{text}\r\n```\r\n");
        let quoted = format!("Here they are:\n\n{fenced}\nAnything else?\n");
        let coloured = text.replace("read.rs", "\u{1b}[31mread.rs\u{1b}[0m");
        for (text, extension) in [
            (text, extension),
            (&fenced, extension),
            (&fenced, "md"),
            (&quoted, extension),
            (&quoted, "md"),
            (&quoted.replacen(extension, "", 1), extension),
            (&coloured, extension),
        ] {
            assert_eq!(Bugs::parse(text, extension, &tree()), Ok(expected.clone()), "{text}");
        }
        assert!(Bugs::parse("\n", extension, &tree()).unwrap_err().cause.contains("empty"));
    }
}

#[test]
fn an_export_is_known_by_its_start_and_a_doubtful_fence_is_refused() {
    for (_, text) in &EXPORTS[..3] {
        for text in [text.to_string(), format!("Bugs:\n```\n{text}\n```\nThat is all.")] {
            let bugs = Bugs::parse(&text, "txt", &tree()).unwrap();
            assert_eq!((bugs.open.len(), bugs.closed), (2, 1), "{text}");
        }
    }
    for text in [
        "Here they are:\n```\nread.rs crashes\n```",
        "read.rs crashes on\n```json\n{\"a\": 1}\n```",
        "```sh\ngh issue list\n```\n```json\n[]\n```",
    ] {
        assert!(Bugs::parse(text, "md", &tree()).unwrap_err().cause.contains("code fence"));
    }
}

#[test]
fn a_header_or_a_fence_within_a_bug_adds_no_bug_and_hides_none() {
    for (extension, text) in [
        ("csv", "Id,Title\n1,read.rs crashes\n2,slow\n"),
        ("csv", "Title,State\n\"read.rs drops\n```csv\na,b\n```\n\",open\nslow,open\n"),
        ("txt", "~~~\nread.rs crashes\nslow\n~~~\n"),
        ("json", r#"[{"title":"\u001b[31mread.rs\u001b[0m"}, {"title":"slow"}]"#),
    ] {
        let expected = Bugs { open: vec![vec![RelPath::new(FILES[1])], vec![]], closed: 0 };
        assert_eq!(Bugs::parse(text, extension, &tree()), Ok(expected), "{text}");
    }
}

#[test]
fn a_damaged_export_is_refused_or_names_only_real_paths() {
    let tree = tree();
    for (json, csv) in mutations(EXPORTS[0].1.as_bytes()).zip(mutations(EXPORTS[2].1.as_bytes())) {
        for (extension, bytes) in [("json", &json), ("csv", &csv), ("txt", &csv)] {
            let bugs = Bugs::parse(&String::from_utf8_lossy(bytes), extension, &tree);
            assert!(bugs.unwrap_or_default().open.iter().flatten().all(|path| tree.has(path)));
        }
    }
}
