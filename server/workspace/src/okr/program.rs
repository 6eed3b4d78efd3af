//! A program that prints a metric. It runs only as the user has allowed it.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use tornado_base::{Context, Error, RelPath, Result, store, text};
use tornado_okr::frame::Source;
use tornado_okr::{Period, sha256};

use crate::outside;

const OUTPUT_LIMIT: u64 = 1 << 20;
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
        // Words inside an argument count too, as in `sh -c './measure | tail'` or `--config=a.toml`.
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
        let mut command =
            Command::new(if name.contains('/') { self.root.join(name) } else { name.into() });
        command
            .args(arguments)
            .current_dir(self.root)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn().context(format_args!("cannot run {name}"))?;
        let outcome = self.watch(&mut child);
        if outcome.is_err() {
            end(&mut child);
        }
        let last = outcome?;
        last.parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(|| {
            Error::new(format!("the last line that {name} printed is not a number: {last:?}"))
        })
    }

    fn watch(&self, child: &mut Child) -> Result<String> {
        let (name, started) = (&self.line[0], Instant::now());
        let left = || Duration::from_secs(self.timeout.seconds()).saturating_sub(started.elapsed());
        let late = || {
            Error::new(format!("{name} did not finish in {}", self.timeout))
                .next("Raise the metric's timeout")
        };
        let (output, errors) =
            (collect(child.stdout.take(), false), collect(child.stderr.take(), true));
        let output = output.recv_timeout(left()).map_err(|_| late())?;
        if output.len() as u64 > OUTPUT_LIMIT {
            return Err(Error::new(format!("{name} printed more than {} KiB", OUTPUT_LIMIT >> 10)));
        }
        loop {
            match child.try_wait().context(format_args!("cannot wait for {name}"))? {
                Some(status) if status.success() => return Ok(last_line(&output)),
                Some(status) => {
                    let errors =
                        errors.recv_timeout(Duration::from_millis(200)).unwrap_or_default();
                    return Err(Error::new(
                        format!("{name} failed ({status}) {}", last_line(&errors)).trim_end(),
                    ));
                }
                None if left().is_zero() => return Err(late()),
                None => std::thread::sleep(Duration::from_millis(2)),
            }
        }
    }
}

/// Reads up to just past the limit. With `drains`, the rest is read too, and dropped.
fn collect(stream: Option<impl Read + Send + 'static>, drains: bool) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let (mut stream, mut bytes) = (stream?, Vec::new());
        stream.by_ref().take(OUTPUT_LIMIT + 1).read_to_end(&mut bytes).ok()?;
        sender.send(bytes).ok()?;
        drains.then(|| std::io::copy(&mut stream, &mut std::io::sink()))
    });
    receiver
}

fn last_line(bytes: &[u8]) -> String {
    let output = String::from_utf8_lossy(bytes);
    text::shorten(output.trim().lines().last().unwrap_or_default().trim(), 200).into()
}

/// Ends a program, and on Unix whatever it started.
fn end(child: &mut Child) {
    #[cfg(unix)]
    if let Ok(group) = i32::try_from(child.id()) {
        // SAFETY: `kill` takes no pointers, and the group is the one made for this child.
        #[expect(unsafe_code)]
        unsafe {
            libc::kill(-group, libc::SIGKILL)
        };
    }
    _ = child.kill();
    _ = child.wait();
}
