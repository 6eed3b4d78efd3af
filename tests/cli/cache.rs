//! The cache changes nothing but time.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use fastrand::Rng;
use tornado_testkit::{Project, Run, binary};

type Damage<'d> = dyn Fn(&mut Vec<u8>) + 'd;

const COMMANDS: [&str; 5] = ["status", "check", "context", "scatter", "changes"];

fn demo() -> Project {
    let project = Project::demo().at_time("2030-01-01T00:00:00Z");
    project.shell("rm -rf ~/.cache").exits(0);
    project
}

fn answers(project: &Project, before: &str) -> Vec<String> {
    let answer = |command| {
        let run = project.shell(&format!("{before} tornado --format json {command}; echo $?"));
        run.stdout + &run.stderr
    };
    COMMANDS.map(answer).into()
}

fn answers_without_cache(project: &Project) -> Vec<String> {
    answers(project, "XDG_CACHE_HOME=/dev/null")
}

fn cache(project: &Project) -> BTreeMap<PathBuf, Vec<u8>> {
    let listed = project.shell("find ~/.cache/tornado -type f").stdout;
    listed.lines().map(|file| (file.into(), fs::read(file).unwrap())).collect()
}

#[test]
fn a_second_run_reads_no_names_and_writes_nothing() {
    let project = demo();
    let reads_names = || project.shell("TORNADO_LOG=debug tornado status").stderr.contains("Names");
    assert!(reads_names());
    let inodes = || project.shell("ls -i ~/.cache/tornado").exits(0).stdout;
    let written = inodes();
    assert!(!reads_names());
    assert_eq!(inodes(), written);
}

#[test]
fn answers_are_the_same_wherever_history_goes() {
    let (project, mut random) = (demo(), Rng::with_seed(3));
    let mut steps = [
        "git add -A; git commit -qm 'Fix what was under way'",
        "git reset -q --hard HEAD~7",
        "git switch -qC topic; echo 'const brandNewName = 1' >> src/main.ts; git commit -qam Topic",
        "git switch -q main; git merge -q --no-ff -m 'Merge topic' topic",
        "git mv src/main.ts src/start.ts; git commit -qm Move; git mv src/start.ts src/main.ts",
        "git replace -f --graft HEAD~3 HEAD~30",
        "git replace -l | xargs git replace -d; git gc -q --prune=now",
        "echo 'history.set-aside.paths = [\"src/billing/**\"]' > tornado.toml",
        "echo 'history.grain = \"commit\"' > tornado.toml",
        "echo '*.ts linguist-generated' > src/.gitattributes",
        "git clean -qfd",
    ];
    random.shuffle(&mut steps[4..]);
    let mut last = answers(&project, "");
    let mut differences = 0;
    for step in steps {
        project.shell(step);
        let fresh = answers_without_cache(&project);
        assert_eq!(answers(&project, ""), fresh, "after {step}");
        differences += usize::from(std::mem::replace(&mut last, fresh) != last);
    }
    assert!(differences > steps.len() / 2);
}

#[test]
fn a_damaged_cache_is_written_again() {
    let project = demo();
    let right = answers(&project, "");
    let whole = cache(&project);
    assert!(whole.len() >= 5);
    let another = whole.values().next().unwrap();
    let damages: [&Damage; 4] = [
        &|bytes| bytes.clear(),
        &|bytes| bytes.truncate(bytes.len() / 2),
        &|bytes| *bytes.iter_mut().nth_back(10).unwrap() ^= 1,
        &|bytes| bytes.clone_from(another),
    ];
    for damage in damages {
        for (file, mut bytes) in whole.clone() {
            damage(&mut bytes);
            fs::write(file, bytes).unwrap();
        }
        assert_eq!(answers(&project, ""), right);
        assert!(cache(&project).iter().all(|(file, bytes)| bytes.len() == whole[file].len()));
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_costs_no_answer_and_leaves_no_torn_file() {
    let project = demo();
    let right = answers_without_cache(&project);
    // Writes fail part-way, as on a full disk.
    assert_eq!(answers(&project, "ulimit -f 4;"), right);
    assert!(cache(&project).values().all(|bytes| bytes.len() < 4096));
    assert_eq!(answers(&project, ""), right);
    assert!(cache(&project).values().any(|bytes| bytes.len() > 4096));
}

#[test]
fn processes_and_work_trees_share_it() {
    let project = demo();
    project.git("worktree add --quiet --detach ../other HEAD~9");
    let (other, status) = (project.at("../other"), ["--format", "json", "status"]);
    let fresh = |tree: &Project| {
        Run::of(tree.command(binary()).args(status).env("XDG_CACHE_HOME", "/dev/null")).stdout
    };
    let trees = [(&project, fresh(&project)), (&other, fresh(&other))];
    let start = |tree: &Project| tree.command(binary()).args(status).stdout(Stdio::piped()).spawn();
    let running: Vec<_> = trees.iter().cycle().take(8).map(|it| (start(it.0), &it.1)).collect();
    for (process, right) in running {
        assert_eq!(process.unwrap().wait_with_output().unwrap().stdout, right.as_bytes());
    }
    let shared = cache(&project).len();
    project.shell("rm -r ~/.cache/tornado; tornado status").exits(0);
    assert_eq!(cache(&project).len(), shared);
}

#[test]
fn a_cache_folder_inside_the_project_is_not_used() {
    let project = demo();
    project.shell("XDG_CACHE_HOME=$PWD/.cache tornado status").exits(0);
    assert!(!project.path(".cache").exists());
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_it_and_what_is_old_goes() {
    let project = demo();
    let script = "mkdir -p ~/.cache/tornado; cd ~/.cache/tornado; touch -t 200001010000 old.cache";
    project.shell(script).exits(0);
    project.tornado("status").exits(0);
    assert!(cache(&project).keys().all(|file| !file.ends_with("old.cache")));
    assert_eq!(project.shell("find ~/.cache/tornado -type f ! -perm 600").exits(0).stdout, "");
}

#[test]
fn commits_that_are_then_imported_into_a_folder_get_their_new_paths() {
    let project = Project::with_git();
    project.write("tornado.toml", "history.grain = 'commit'").commit("Start", &["lib.c"]);
    project.commit("More", &["lib.c"]);
    project.tornado("changes").exits(0);
    let import = "git branch lib; git checkout -q --orphan app; git rm -q --cached lib.c; rm lib.c
        git commit -qm App; git merge -s ours --no-commit --allow-unrelated-histories lib
        git read-tree --prefix=pkg/ -u lib; git commit -qm 'Add pkg'; git checkout -qB main";
    project.shell(import).exits(0);
    assert_eq!(answers(&project, ""), answers_without_cache(&project));
    assert!(project.json("changes").to_string().contains("pkg/lib.c"));
}

#[test]
fn another_clone_in_the_same_place_knows_only_what_it_holds() {
    let project = demo();
    project.git("config uploadpack.allowFilter true");
    let clone = |options| {
        project.shell(&format!("rm -rf ../c; git clone -q {options} file://$PWD ../c")).exits(0);
        project.at("../c")
    };
    let whole = answers(&clone(""), "");
    let blobless = clone("--filter=blob:none");
    assert_eq!(answers(&blobless, ""), answers_without_cache(&blobless));
    assert_ne!(answers(&blobless, ""), whole);
}
