//! `tornado changes --raw` against git, on generated histories in every kind of storage.

use std::io::Write;

use tornado_testkit::Project;

/// Names chosen to sort awkwardly, and to be a file at one time and a folder at another.
const NAMES: [&[u8]; 10] = [
    b"a",
    b"a.b",
    b"a-b",
    b"a0",
    b"b",
    b"caf\xc3\xa9",
    b"latin\xe9",
    b"tab\there",
    b"new\nline",
    b"q\"uote",
];
const MODES: [&str; 6] = ["100644", "100644", "100644", "100755", "120000", "160000"];

fn generate(project: &Project, seed: u64, commits: usize) {
    let mut random = fastrand::Rng::with_seed(seed);
    let hash_digits = project.git("hash-object -t tree --stdin").len();
    let mut stream = Vec::new();
    for mark in 1..=commits {
        // Times tie, and sometimes run backwards.
        let time = 1_700_000_000 + mark / 3 * 10 + random.usize(..25);
        write!(stream, "commit refs/heads/main\nmark :{mark}\ncommitter C <c@example.com> {time} +0000\ndata 2\nm\n").unwrap();
        if mark > 1 {
            writeln!(stream, "from :{}", mark - random.usize(1..mark.min(3))).unwrap();
            for _ in 0..random.usize(..8).saturating_sub(5) {
                writeln!(stream, "merge :{}", mark - random.usize(1..mark.min(9))).unwrap();
            }
        }
        for _ in 0..random.usize(..6) {
            let names: Vec<_> =
                (0..random.usize(1..4)).map(|_| NAMES[random.usize(..NAMES.len())]).collect();
            let path: String =
                names.join(&b'/').iter().map(|byte| format!("\\{byte:03o}")).collect();
            match MODES[random.usize(..MODES.len())] {
                _ if random.u8(..5) == 0 => writeln!(stream, "D \"{path}\""),
                "160000" => writeln!(
                    stream,
                    "M 160000 {} \"{path}\"",
                    random.u8(1..4).to_string().repeat(hash_digits)
                ),
                mode => writeln!(stream, "M {mode} inline \"{path}\"\ndata 1\n{}", random.u8(..4)),
            }
            .unwrap();
        }
    }
    project.import(&stream);
}

#[track_caller]
fn assert_equals_git(project: &Project, options: &str, git_options: &str) {
    for (grain, walk) in [("change", "--first-parent"), ("commit", "--no-merges")] {
        let log = project.git(&format!(
            "log {walk} {git_options} --reverse --name-only --no-renames -z --format=%x01%H"
        ));
        let expected: Vec<Vec<&str>> = log
            .split('\x01')
            .skip(1)
            .map(|change| {
                change
                    .split('\0')
                    .map(|field| field.trim_start_matches('\n'))
                    .filter(|field| !field.is_empty())
                    .collect()
            })
            .collect();
        let listed = project.json(&format!("changes --raw --grain {grain} {options}"));
        let listed = listed["changes"].as_array().unwrap();
        assert!(
            !expected.is_empty() && listed.len() == expected.len(),
            "{grain}: {} against {}",
            listed.len(),
            expected.len()
        );
        for (change, expected) in listed.iter().zip(expected) {
            let fields: Vec<_> = [&change["id"]]
                .into_iter()
                .chain(change["paths"].as_array().unwrap())
                .map(|field| field.as_str().unwrap())
                .collect();
            assert_eq!(fields, expected, "{grain}");
            assert_eq!(change["files"], expected.len() - 1);
        }
    }
}

#[test]
fn packed_in_every_way() {
    for seed in 0..4 {
        let project = Project::with_git();
        generate(&project, seed, 900);
        assert_equals_git(&project, "--all", "");
        assert_equals_git(&project, "--limit 300 --at HEAD~9", "-n 300 HEAD~9");
        project.git(&format!(
            "-c repack.useDeltaBaseOffset={} repack -adfq --depth=200",
            seed % 2 == 0
        ));
        assert_equals_git(&project, "--all", "");
    }
}

#[test]
fn loose_and_in_many_packs() {
    let project = Project::with_git();
    project.git("config fastimport.unpackLimit 100000");
    generate(&project, 10, 120);
    assert_equals_git(&project, "--all", "");
    for back in ["HEAD~40", "HEAD~30", "HEAD~20", "HEAD~10"] {
        project.shell(&format!("echo {back} | git pack-objects -q --revs --incremental .git/objects/pack/pack && git prune-packed")).exits(0);
    }
    assert_equals_git(&project, "--all", "");
}

#[test]
fn with_sha256() {
    let project = Project::without_git();
    project.git("init -q --object-format=sha256");
    generate(&project, 20, 300);
    assert_equals_git(&project, "--all", "");
}

#[test]
fn in_clones_that_are_shallow_partial_bare_or_shared() {
    let project = Project::with_git();
    generate(&project, 30, 200);
    project.git("config uploadpack.allowFilter true");
    for (name, option) in
        [("shallow", "--depth=7"), ("blobless", "--filter=blob:none"), ("bare", "--bare")]
    {
        project.git(&format!(
            "clone -q --no-checkout {option} file://{} ../{name}",
            project.root.display()
        ));
        assert_equals_git(&project.at(&format!("../{name}")), "--all", "");
    }
    project.git("clone -q --no-checkout --shared . ../shared");
    assert_equals_git(&project.at("../shared"), "--all", "");
}

#[test]
fn with_replacements_and_grafts() {
    let project = Project::with_git();
    generate(&project, 40, 200);
    project.git("replace --graft HEAD~5 HEAD~20");
    assert_equals_git(&project, "--all", "");
    project.write(
        ".git/info/grafts",
        format!("# a comment\n{}\n", project.git("rev-parse HEAD~8 HEAD~30").replace('\n', " ")),
    );
    assert_equals_git(&project, "--all", "");
}

#[test]
fn an_old_mode_is_not_a_change() {
    let project = Project::with_git();
    project.commit("Start", &["a.rs"]);
    project
        .shell(r"git cat-file tree HEAD | sed 's/100644/100664/' | git hash-object -t tree -w --literally --stdin | xargs git commit-tree -p HEAD -m Mode | xargs git update-ref HEAD")
        .exits(0);
    assert_ne!(project.git("rev-parse HEAD^{tree}"), project.git("rev-parse HEAD~^{tree}"));
    assert_equals_git(&project, "", "");
}
