//! A scratch project with a home folder of its own.

use std::ffi::OsStr;
use std::fmt::Write as _;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use crate::{Run, binary, checkout};

const HOUR: u64 = 3600;

pub struct Project {
    pub root: PathBuf,
    pub home: PathBuf,
    scratch: Arc<tempfile::TempDir>,
    /// The time of the last commit. It starts a year ago, and each commit is an hour later.
    clock: Arc<AtomicU64>,
    /// What tornado takes for the present. None leaves it the real clock.
    now: Arc<Mutex<Option<Timestamp>>>,
}

impl Project {
    pub fn without_git() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let [root, home] =
            ["project", "home"].map(|name| dunce::canonicalize(scratch.path()).unwrap().join(name));
        [&root, &home].iter().for_each(|folder| std::fs::create_dir(folder).unwrap());
        let identity = "[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n";
        std::fs::write(home.join(".gitconfig"), identity).unwrap();
        let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
        Self {
            root,
            home,
            scratch: scratch.into(),
            clock: Arc::new((now - 365 * 24 * HOUR).into()),
            now: Arc::default(),
        }
    }

    /// An empty repository on `main`.
    pub fn with_git() -> Self {
        let project = Self::without_git();
        project.git("init --quiet");
        project
    }

    /// The demo repository, in which every feature has something to show.
    pub fn demo() -> Self {
        Self::without_git().with_demo()
    }

    /// Stops tornado's clock at a time such as `2030-01-31T12:00:00Z`.
    pub fn at_time(self, now: &str) -> Self {
        Self { now: Arc::new(Mutex::new(Some(now.parse().unwrap()))), ..self }
    }

    /// Moves tornado's clock on, and stops it there.
    pub fn pass_seconds(&self, seconds: i64) {
        let mut now = self.now.lock().unwrap();
        *now = Some(now.unwrap_or_else(Timestamp::now) + SignedDuration::from_secs(seconds));
    }

    /// Builds the demo in an empty project.
    pub fn with_demo(self) -> Self {
        let project = self;
        Run::of(
            project
                .command("bash")
                .arg(checkout("fixtures/make-demo"))
                .arg(&project.root)
                .env("TORNADO", binary()),
        )
        .exits(0);
        project.clock.store(project.git("log -1 --format=%ct").parse().unwrap(), Ordering::Relaxed);
        project
    }

    /// Another folder with the same home, named from this one's root: a clone, a work tree, a subfolder.
    pub fn at(&self, path: &str) -> Self {
        let root = dunce::canonicalize(self.path(path)).unwrap();
        Self {
            root,
            home: self.home.clone(),
            scratch: self.scratch.clone(),
            clock: self.clock.clone(),
            now: self.now.clone(),
        }
    }

    pub fn path(&self, path: &str) -> PathBuf {
        if path == "." { self.root.clone() } else { self.root.join(path) }
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), content).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Creates each file, or adds a line to it.
    pub fn edit(&self, paths: impl IntoIterator<Item = impl AsRef<str>>) -> &Self {
        for path in paths {
            let path = path.as_ref();
            let content = std::fs::read_to_string(self.path(path)).unwrap_or_default();
            self.write(path, format!("{content}line {} of {path:?}\n", content.lines().count()));
        }
        self
    }

    /// Edits `paths`, commits everything, and returns the commit's id.
    pub fn commit(&self, subject: &str, paths: &[&str]) -> String {
        self.edit(paths).git("add --all");
        self.run_git(&["commit", "--quiet", "--allow-empty", "--message", subject]);
        self.git("rev-parse HEAD")
    }

    /// Many commits at once, each a subject and the files that it rewrites. Far faster than [`Self::commit`].
    pub fn commit_many<S: AsRef<str>, P: AsRef<str>>(
        &self,
        commits: impl IntoIterator<Item = (S, Vec<P>)>,
    ) {
        let branch = self.git("symbolic-ref HEAD");
        let mut parent = Some(
            Run::of(self.command("git").args(["rev-parse", "--verify", "--quiet", "HEAD"])).stdout,
        )
        .filter(|id| !id.is_empty());
        let mut stream = String::new();
        for (subject, paths) in commits {
            let (subject, time) = (subject.as_ref(), self.tick());
            _ = writeln!(
                stream,
                "commit {branch}\ncommitter Tester <tester@example.com> {time} +0000\ndata {}\n{subject}",
                subject.len()
            );
            stream.extend(parent.take().map(|id| format!("from {id}")));
            for path in paths.iter().map(AsRef::as_ref) {
                let content = format!("{path} at {time}\n");
                _ = writeln!(stream, "M 100644 inline {path}\ndata {}\n{content}", content.len());
            }
        }
        self.import(stream.as_bytes());
        self.git("reset --hard --quiet");
    }

    /// Feeds `git fast-import`.
    pub fn import(&self, stream: &[u8]) {
        let mut import = self
            .command("git")
            .args(["fast-import", "--quiet"])
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        import.stdin.take().unwrap().write_all(stream).unwrap();
        assert!(import.wait().unwrap().success());
    }

    /// Runs git, which has to succeed, and returns its trimmed output. The line is split as a shell would.
    #[track_caller]
    pub fn git(&self, line: &str) -> String {
        self.run_git(&shlex::split(line).unwrap())
    }

    #[track_caller]
    fn run_git(&self, arguments: &[impl AsRef<OsStr>]) -> String {
        let date = format!("{} +0000", self.tick());
        let mut git = self.command("git");
        Run::of(git.args(arguments).env("GIT_AUTHOR_DATE", &date).env("GIT_COMMITTER_DATE", &date))
            .exits(0)
            .stdout
            .trim()
            .into()
    }

    /// Dates each later commit after the present, for what compares it with the real clock.
    pub fn catch_up(&self) {
        self.clock.fetch_max(std::time::UNIX_EPOCH.elapsed().unwrap().as_secs(), Ordering::Relaxed);
    }

    fn tick(&self) -> u64 {
        self.clock.fetch_add(HOUR, Ordering::Relaxed) + HOUR
    }

    /// Runs tornado. The line is split as a shell would.
    pub fn tornado(&self, line: &str) -> Run {
        Run::of(self.command(binary()).args(shlex::split(line).unwrap()))
    }

    /// Runs tornado with `--format json`, whatever its exit status.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.tornado(&format!("--format json {line}")).json()
    }

    /// Runs a bash script, with tornado on its `PATH`.
    pub fn shell(&self, script: &str) -> Run {
        Run::of(self.command("bash").args(["-c", script]))
    }

    /// Any program, in the project, with nothing of the machine's environment but `PATH`.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths(
            binary()
                .parent()
                .map(Path::to_owned)
                .into_iter()
                .chain(std::env::split_paths(&inherited)),
        );
        let mut command = Command::new(program);
        command.current_dir(&self.root).stdin(Stdio::null()).env_clear();
        command
            .env("PATH", path.unwrap())
            .env("HOME", &self.home)
            .env("LANG", "C.UTF-8")
            .env("TZ", "UTC");
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CEILING_DIRECTORIES", self.scratch.path());
        if cfg!(windows) {
            // Windows has its own names for the user's folders, and programs need to find it.
            command.envs(["USERPROFILE", "APPDATA", "LOCALAPPDATA"].map(|name| (name, &self.home)));
            command.env("SystemRoot", std::env::var_os("SystemRoot").unwrap_or_default());
        }
        if let Some(now) = *self.now.lock().unwrap() {
            command.env("TORNADO_NOW", now.to_string());
        }
        command
    }
}
