//! Repositories of the kinds that have broken similar tools: git's answer, or a clear refusal.

use serde_json::Value;
use tornado_testkit::{Editor, Project};

fn with_commits(project: Project, count: usize) -> Project {
    project.commit_many((0..count).map(|number| {
        (format!("Change {number}"), vec!["src/a.rs".into(), format!("src/{}.rs", number % 3)])
    }));
    project
}

fn widths(project: &Project) -> Vec<u64> {
    let listed = project.json("changes");
    let counted =
        listed["changes"].as_array().unwrap().iter().filter(|change| change["set_aside"].is_null());
    counted.map(|change| change["files"].as_u64().unwrap()).collect()
}

fn clone(origin: &Project, options: &str, name: &str) -> Project {
    origin.git("config uploadpack.allowFilter true");
    origin.git(&format!("clone -q {options} file://{} ../{name}", origin.root.display()));
    origin.at(&format!("../{name}"))
}

#[test]
fn a_shallow_clone_skips_its_boundary_and_is_never_called_healthy() {
    let origin = with_commits(Project::with_git(), 40);
    for depth in [1, 5, 30] {
        let shallow = clone(&origin, &format!("--depth {depth}"), &format!("depth{depth}"));
        assert_eq!(widths(&shallow), vec![2; depth - 1]);
        shallow.tornado("changes").says("boundary of a shallow clone").says("history is cut");
        shallow.tornado("trend").exits(2).says("shallow");
        shallow
            .tornado("status --since 1000d")
            .exits(0)
            .says("shallow")
            .says("does not reach back");
    }
}

#[test]
fn a_young_history_names_the_threshold_that_it_misses() {
    for commits in [0, 1, 4] {
        with_commits(Project::with_git(), commits).tornado("trend").exits(2).says("15");
    }
}

#[test]
fn odd_commit_text_and_the_users_git_settings_change_nothing() {
    let project = with_commits(Project::with_git(), 1);
    let signed = b"commit refs/heads/main\nauthor Ren\xe9 <r@example.com> 1700000000 +0000\ncommitter C <c@example.com> 1700000000 +0000\n\
        data <<END\n2024-01-02 fix\tit\n\ntree 0\nparent 0\ncommit abc\nEND\nfrom refs/heads/main^0\nM 100644 inline b.rs\ndata 2\nb\n\n";
    project.import(signed);
    project
        .shell(r"git cat-file commit HEAD | sed '4a gpgsig -----BEGIN PGP SIGNATURE-----\n \n c.rs\n -----END PGP SIGNATURE-----' | git hash-object -t commit -w --literally --stdin | xargs git update-ref HEAD")
        .exits(0);
    let plain = project.tornado("changes").stdout;
    for setting in [
        "log.showSignature true",
        "color.ui always",
        "diff.renames false",
        "core.quotePath true",
        "log.showRoot false",
    ] {
        project.git(&format!("config {setting}"));
    }
    assert_eq!((widths(&project), project.tornado("changes").stdout), (vec![1], plain));
}

#[cfg(unix)]
#[test]
fn any_file_name_is_counted() {
    let project = with_commits(Project::with_git(), 1);
    project.shell(r"echo x > $'latin\xe9.py'").exits(0);
    project.commit("Odd names", &["café.py", "tab\t.py", "quote\".py", "new\nline.py"]);
    assert_eq!(widths(&project), [5]);
}

#[test]
fn a_huge_move_is_not_paired_and_says_so() {
    let project = Project::with_git();
    let files =
        |folder: &str| (0..5000).map(|number| format!("{folder}/{number}.rs")).collect::<Vec<_>>();
    project.commit_many([("Start", files("old"))]);
    let mut stream = "commit refs/heads/main\ncommitter C <c@example.com> 1700000000 +0000\ndata 4\nMove\nfrom refs/heads/main^0\nD old\n".to_owned();
    stream.extend(
        files("new")
            .iter()
            .map(|file| format!("M 100644 inline {file}\ndata <<END\n{file}\nEND\n")),
    );
    project.import(stream.as_bytes());
    assert_eq!(widths(&project), [10_000]);
    project.tornado("changes").says("too many edited files to pair");
}

#[test]
fn history_stays_with_the_right_file_through_renames() {
    let project = Project::with_git();
    project.commit("Start", &["a.rs", "x.rs", "y.rs", "reused.rs"]);
    for round in 0..6 {
        for file in ["a", "x", "y", "reused"] {
            project.commit(&format!("Work {round} on the first {file}"), &[&format!("{file}.rs")]);
        }
    }
    for moves in [
        &["mv a.rs b.rs"][..],
        &["mv b.rs a.rs"],
        &["mv x.rs t.rs", "mv y.rs x.rs", "mv t.rs y.rs"],
        &["rm -q reused.rs"],
    ] {
        moves.iter().for_each(|step| drop(project.git(step)));
        project.commit("Shuffle", &[]);
    }
    project.write("reused.rs", "something else").commit("A second file", &[]);
    let mut editor = Editor::start(&project);
    let mut hover = |file| editor.hover(file, 0).unwrap();
    assert!(hover("a.rs").contains("Work 5 on the first a"));
    assert!(
        hover("x.rs").contains("Work 5 on the first y") && !hover("x.rs").contains("the first x")
    );
    assert!(!hover("reused.rs").contains("Work 0 on the first reused"));
}

#[test]
fn a_linked_work_tree_gives_the_same_results_and_its_commits_are_noticed() {
    let main = with_commits(Project::with_git(), 20);
    main.git("switch -qc elsewhere");
    main.git("worktree add -q ../linked main");
    let linked = main.at("../linked");
    assert_eq!(widths(&linked), widths(&main));
    let mut editor = Editor::start(&linked);
    editor.await_lens("src/a.rs", "files/change");
    linked.commit("Made in the linked tree", &["src/a.rs"]);
    editor.until("the commit", |editor| {
        editor.hover("src/a.rs", 0).unwrap().contains("Made in the linked tree")
    });
}

#[test]
#[ignore = "needs git 2.45; tests/run runs it where it can"]
fn reftable_and_sha256_give_the_same_findings() {
    let findings = |format: &str| {
        let project = Project::without_git();
        project.git(&format!("init -q {format}"));
        let project = with_commits(project, 20);
        project.git("switch -qc topic");
        project.commit("Unlanded", &["src/pay/pay_a.ts", "src/pay/pay_b.ts", "src/pay/pay_c.ts"]);
        let deploy = format!("git init -q --bare {format} ../fork; git remote add origin ../fork");
        project.shell(&format!("{deploy}; git push -q origin main topic:develop")).exits(0);
        assert_eq!(project.json("changes")["base"]["commit"], project.git("rev-parse main"));
        assert_eq!(project.json("changes --at main~2")["changes"].as_array().unwrap().len(), 18);
        let codes: Vec<Value> = project.json("status")["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|finding| finding["code"].clone())
            .collect();
        (widths(&project), codes)
    };
    let usual = findings("--object-format=sha1");
    assert!(!usual.1.is_empty());
    for format in ["--ref-format=reftable", "--object-format=sha256"] {
        assert_eq!(findings(format), usual);
    }
}

#[test]
fn a_blobless_clone_pairs_exact_renames_and_never_fetches() {
    let origin = Project::with_git();
    origin.edit(["old.rs"; 9]).commit("Start", &["same.rs"]);
    origin.git("mv old.rs new.rs");
    origin.git("mv same.rs moved.rs");
    origin.commit("Move", &["new.rs"]);
    let (blobless, treeless) = (
        clone(&origin, "--filter=blob:none", "blobless"),
        clone(&origin, "--filter=tree:0", "treeless"),
    );
    assert_eq!(widths(&origin), [1]);
    std::fs::rename(&origin.root, origin.root.with_file_name("gone")).unwrap();
    assert_eq!(widths(&blobless), [2]);
    treeless.tornado("changes").exits(2).says("treeless clone");
    treeless.tornado("status").exits(0).says("unknown");
}

#[test]
fn a_damaged_pack_gives_the_same_answer_or_a_refusal() {
    let project = with_commits(Project::with_git(), 150);
    project.git("repack -adq");
    let whole = project.tornado("changes --raw --format json").stdout;
    let (mut random, mut refusals) = (fastrand::Rng::with_seed(3), 0);
    for entry in project.path(".git/objects/pack").read_dir().unwrap() {
        let file = entry.unwrap().path();
        let sound = std::fs::read(&file).unwrap();
        for round in 0..30 {
            let mut damaged = sound.clone();
            let place = random.usize(..sound.len());
            if round == 0 {
                damaged.truncate(place)
            } else {
                damaged[place] ^= 1 << random.u8(..8)
            }
            std::fs::remove_file(&file).and_then(|()| std::fs::write(&file, damaged)).unwrap();
            let run = project.tornado("changes --raw --format json");
            refusals += usize::from(run.status == 2);
            assert!(
                run.stdout == whole || (run.status == 2 && run.stderr.contains("git fsck")),
                "{file:?} at {place}: {}",
                run.stderr
            );
        }
        std::fs::write(&file, sound).unwrap();
    }
    assert!(refusals > 0);
}

#[test]
fn a_graft_that_loops_is_refused() {
    let project = with_commits(Project::with_git(), 5);
    project.write(".git/info/grafts", project.git("rev-parse HEAD~2 HEAD").replace('\n', " "));
    project.tornado("changes --all").exits(2).says("its own ancestor");
}

#[test]
fn under_grafts_the_base_is_gits_and_a_relative_revision_is_refused() {
    let project = with_commits(Project::with_git(), 6);
    project.git("switch -qc topic HEAD~1");
    project.commit("On the topic", &["topic.rs"]);
    project.write(".git/info/grafts", project.git("rev-parse HEAD HEAD~4").replace('\n', " "));
    assert_eq!(project.json("changes")["base"]["commit"], project.git("merge-base HEAD main"));
    assert_eq!(widths(&project), [2]);
    project.tornado("changes --at HEAD~1").exits(2).says("info/grafts");
}

#[test]
fn a_damaged_reference_or_loose_object_is_refused_rather_than_passed_over() {
    let project = with_commits(Project::with_git(), 3);
    project.git("switch -qc topic");
    let commit = project.commit("On the topic", &["topic.rs"]);
    let sound = project.read(".git/refs/heads/main");
    for damaged in ["not an id\n".into(), format!("{}\n", "1".repeat(40))] {
        project.write(".git/refs/heads/main", damaged);
        project.tornado("changes").exits(2).says("refs/heads/main").says("git fsck");
    }
    project.write(".git/refs/heads/main", sound);
    project.git("symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/gone");
    assert_eq!(project.json("changes")["base"]["name"], "main");

    let tree = project.git(&format!("rev-parse {commit}^{{tree}}"));
    let file = project.path(&format!(".git/objects/{}/{}", &tree[..2], &tree[2..]));
    let sound = std::fs::read(&file).unwrap();
    let whole = project.tornado("changes --raw").exits(0).stdout;
    for place in 0..sound.len() {
        let mut damaged = sound.clone();
        damaged[place] ^= 4;
        std::fs::remove_file(&file).and_then(|()| std::fs::write(&file, damaged)).unwrap();
        let run = project.tornado("changes --raw");
        assert!(run.stdout == whole || (run.status == 2 && run.stderr.contains(&tree)), "{run:?}");
    }
}

#[test]
fn an_object_over_the_limit_is_refused_unread() {
    let project = with_commits(Project::with_git(), 2);
    project.commit("Loose", &["b.rs"]);
    let tree = project.git("rev-parse HEAD^{tree}");
    // A header that claims 300 MB, in a stored deflate block, with no content behind it.
    let header = [&b"tree 300000000\0"[..], &[0; 100]].concat();
    let length = header.len() as u16;
    let stream = [&[0x78, 1, 0][..], &length.to_le_bytes(), &(!length).to_le_bytes(), &header];
    let file = format!(".git/objects/{}/{}", &tree[..2], &tree[2..]);
    std::fs::remove_file(project.path(&file)).unwrap();
    project.write(&file, stream.concat());
    project.tornado("changes").exits(2).says("over the limit of 256 MiB");
}

#[cfg(unix)]
#[test]
#[ignore = "needs root; tests/run runs it where it can"]
fn a_repository_owned_by_someone_else_is_refused_until_it_is_marked_safe() {
    let project = with_commits(Project::with_git(), 3);
    project.shell("chown -R 65534 .").exits(0);
    project.tornado("changes").exits(2).says("safe.directory");
    project.shell("cd ..; GIT_DIR=project/.git tornado changes").exits(0);
    project.git(&format!("config --global --add safe.directory {}", project.root.display()));
    assert_eq!(widths(&project), [2, 2]);
}

#[test]
fn nothing_that_the_repository_configures_is_run_and_nothing_is_written() {
    let project = Project::demo();
    let trap = format!("touch {}/ran", project.home.display());
    for key in [
        "filter.x.clean",
        "filter.x.smudge",
        "filter.x.process",
        "core.fsmonitor",
        "diff.x.textconv",
        "core.pager",
    ] {
        project.git(&format!("config {key} '{trap}'"));
    }
    project
        .write(".git/info/attributes", "* filter=x diff=x\n")
        .write("src/main.ts", "changed\r\n");
    let stamp = || project.shell("ls -lR --full-time . .git .forward .okra").stdout;
    let before = stamp();
    for command in ["status", "trend", "partners", "topology", "hunt status", "check"] {
        assert_ne!(project.tornado(command).status, 2, "{command}");
    }
    Editor::start(&project).await_lens("src/main.ts", "files/change");
    assert!(!project.home.join("ran").exists());
    assert_eq!(stamp(), before);
}
