//! A program that prints a metric. It runs only as the user has allowed it.

use std::path::{Path, PathBuf, is_separator};
use std::process::Command;

use tornado_base::{Error, RelPath, Result, store, text};
use tornado_okr::frame::Source;
use tornado_okr::{Period, sha256};

use super::process;
use crate::outside;

const NAMED_FILE_LIMIT: u64 = 256 << 20;

pub struct Program<'a> {
    root: &'a Path,
    source: &'a Source,
    line: &'a [String],
    timeout: Period,
    /// The project's files that its line names.
    files: Vec<RelPath>,
    /// Of the line and of those files' content.
    digest: String,
}

impl<'a> Program<'a> {
    /// None for a metric that is not a program's.
    pub fn of(root: &'a Path, source: &'a Source) -> Result<Option<Self>> {
        let Source::Command { line, timeout } = source else { return Ok(None) };
        // Words inside an argument count too, as in `sh -c './measure | tail'` or
        // `--config=a.toml`.
        let inner = line
            .iter()
            .flat_map(|word| word.split(|c: char| c.is_whitespace() || "=;|&<>()'\"`".contains(c)));
        let named = line
            .iter()
            .map(String::as_str)
            .chain(inner)
            .filter_map(|word| RelPath::within(root, &root.join(word)));
        let mut files: Vec<_> = named.filter(|path| path.on_disk(root).is_file()).collect();
        files.sort();
        files.dedup();
        let mut digests = vec![sha256(line.join("\0"))];
        for file in &files {
            digests.push(format!(
                "{file} {:?}",
                store::read(&file.on_disk(root), NAMED_FILE_LIMIT)?.map(sha256)
            ));
        }
        Ok(Some(Self {
            root,
            source,
            line,
            timeout: *timeout,
            files,
            digest: sha256(digests.join("\n")),
        }))
    }

    pub fn question(&self) -> String {
        let content = match text::list(&self.files, usize::MAX) {
            files if files.is_empty() => String::new(),
            files => format!(", with {files} as now ({})", &self.digest[..8]),
        };
        format!("Allow `{}` to run in {}{content}?", self.source, self.root.display())
    }

    pub fn is_allowed(&self) -> bool {
        outside::location(self.root).is_ok_and(|folder| self.permit(folder).is_file())
    }

    /// Only after a person has answered [`Self::question`].
    pub fn allow(&self, via: &str) -> Result<()> {
        let record = format!(
            "{}\nConfirmed in the {via}. Remove this file to withdraw it.\n",
            self.question()
        );
        store::replace(&self.permit(outside::folder(self.root)?), record.as_bytes())
    }

    fn permit(&self, folder: PathBuf) -> PathBuf {
        folder.join("allowed").join(&self.digest)
    }

    /// The number on the last line that it prints.
    pub fn run(&self) -> Result<f64> {
        let (name, arguments) =
            self.line.split_first().ok_or(Error::new("the metric names no program"))?;
        let mut command = Command::new(if name.contains(is_separator) {
            self.root.join(name)
        } else {
            name.into()
        });
        command.args(arguments).current_dir(self.root);
        let last = process::last_line_of(command, name, self.timeout)?;
        tornado_okr::number(&last).map_err(|error| Error {
            cause: format!("the last line that {name} printed is not a number: {last:?}"),
            ..error
        })
    }
}
