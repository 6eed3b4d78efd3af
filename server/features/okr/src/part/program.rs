//! A program that prints a metric, or checks a claim. It runs only as the user has allowed it.

use std::path::{Path, PathBuf, is_separator};
use std::process::Command;

use tornado_base::{Error, Period, RelPath, Result, sha256, store, text};
use tornado_workspace::process::Failure;
use tornado_workspace::{outside, process};

use crate::rules::frame::Source;
use crate::store::Store;

const NAMED_FILE_LIMIT: u64 = 256 << 20;
const CHECKER_TIMEOUT: Period = Period::minutes(10);

pub struct Program<'a> {
    root: &'a Path,
    line: Vec<String>,
    timeout: Period,
    /// The project's files that its line names.
    pub files: Vec<RelPath>,
    /// Of the line and of those files' content.
    digest: String,
}

impl<'a> Program<'a> {
    /// None for a metric that is not a program's.
    pub fn of(root: &'a Path, source: &Source) -> Result<Option<Self>> {
        let Source::Command { line, timeout } = source else { return Ok(None) };
        Self::new(root, line.clone(), *timeout).map(Some)
    }

    /// A file of the project or of the run, or a line that names one.
    pub fn checker(root: &'a Path, run: &str, typed: &str, limit: Option<Period>) -> Result<Self> {
        let (name, hash) = typed.trim().rsplit_once(" sha256=").unzip();
        let name = name.unwrap_or(typed);
        let places = RelPath::parse(name).map(|path| [Store::path_of(run, &path.to_text()), path]);
        let line = match places.into_iter().flatten().find(|path| path.on_disk(root).is_file()) {
            Some(file) => {
                let content = store::read(&file.on_disk(root), NAMED_FILE_LIMIT)?;
                if hash.is_some_and(|hash| content.map(sha256).as_deref() != Some(hash)) {
                    return Err(Error::new(format!("the checker {file} does not have that hash")));
                }
                vec![format!("./{file}")]
            }
            None => shlex::split(typed).unwrap_or_default(),
        };
        let checker = Self::new(root, line, limit.unwrap_or(CHECKER_TIMEOUT))?;
        if checker.files.is_empty() {
            return Err(Error::new(format!("the checker {typed} names no file of the project"))
                .next("Give a program such as ./check.sh, or a line such as 'sh check.sh'"));
        }
        Ok(checker)
    }

    fn new(root: &'a Path, line: Vec<String>, timeout: Period) -> Result<Self> {
        // Words inside an argument count too, as in `sh -c './measure | tail'` or
        // `--config=a.toml`.
        let is_break = |c: char| c.is_whitespace() || "=;|&<>()'\"`".contains(c);
        let inner = line.iter().flat_map(|word| word.split(is_break));
        let words = line.iter().map(String::as_str).chain(inner);
        let named = words.filter_map(|word| RelPath::within(root, &root.join(word)));
        let mut files: Vec<_> = named.filter(|path| path.on_disk(root).is_file()).collect();
        files.sort();
        files.dedup();
        let mut digests = vec![sha256(line.join("\0"))];
        for file in &files {
            let content = store::read(&file.on_disk(root), NAMED_FILE_LIMIT)?;
            digests.push(format!("{file} {:?}", content.map(sha256)));
        }
        Ok(Self { root, line, timeout, files, digest: sha256(digests.join("\n")) })
    }

    pub fn line(&self) -> String {
        shlex::try_join(self.line.iter().map(String::as_str)).unwrap_or_default()
    }

    pub fn question(&self) -> String {
        let content = match text::list(&self.files, usize::MAX) {
            files if files.is_empty() => String::new(),
            files => format!(", with {files} as now ({})", &self.digest[..8]),
        };
        format!("Allow \"{}\" to run in {}{content}?", self.line(), self.root.display())
    }

    pub fn is_allowed(&self) -> bool {
        outside::location(self.root).is_ok_and(|folder| self.permit(folder).is_file())
    }

    /// Only after a person has answered [`Self::question`].
    pub fn allow(&self, via: &str) -> Result<()> {
        let question = self.question();
        let record =
            format!("{question}\nConfirmed in the {via}. Remove this file to withdraw it.\n");
        store::replace(&self.permit(outside::folder(self.root)?), record.as_bytes())
    }

    fn permit(&self, folder: PathBuf) -> PathBuf {
        folder.join("allowed").join(&self.digest)
    }

    /// The number on the last line that it prints.
    pub fn measure(&self) -> Result<f64, Failure> {
        let printed = self.run()?;
        crate::rules::number(&printed).map_err(|error| {
            let cause = format!("the last line that \"{}\" printed is not a number", self.line());
            Failure { error: Error { cause, ..error }, printed }
        })
    }

    /// The last line that it prints, if it exits 0.
    pub fn run(&self) -> Result<String, Failure> {
        let (name, arguments) =
            self.line.split_first().ok_or(Error::new("the metric names no program"))?;
        let program = if name.contains(is_separator) { self.root.join(name) } else { name.into() };
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.root);
        process::last_line_of(command, name, self.timeout)
    }
}
