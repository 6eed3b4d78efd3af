//! Appending to the ledgers, under one lock for all three.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use jiff::Timestamp;
use serde_json::{Value, json};
use tornado_base::store::Lock;
use tornado_base::{Error, RelPath, Result, store, text};

use super::note::Dated;
use super::{FOLDER, Ledger, NOTES, NewAppraisal, NewProbe, Note, PROBES, SIZE_LIMIT, WORTH};

const LINE_LIMIT: usize = 1 << 20;

/// Holds the lock until it is dropped. Read the ledgers after taking it, then decide, then write.
pub struct Writer {
    root: PathBuf,
    lock: Lock,
    /// Whether this is the first write in the project, after which there are files to commit.
    pub is_first: bool,
}

impl Writer {
    pub fn lock(root: &Path) -> Result<Self> {
        let in_folder = |name| store::confine(root, &RelPath::new(FOLDER).join(name));
        let lock = Lock::acquire(&in_folder("hunt.lock")?)?;
        let settle = |name, line: &str| {
            let file = in_folder(name)?;
            let text = store::read_text(&file, 1 << 20)?.unwrap_or_default();
            let is_missing = !text.lines().any(|present| present.trim() == line);
            if is_missing {
                store::append_lines(&lock, &file, format!("{line}\n").as_bytes())?;
            }
            Result::Ok(is_missing)
        };
        tornado_base::records::HUNT.keep_in_git(root)?;
        let is_first = settle(".gitattributes", "*.jsonl merge=union")?;
        Ok(Self { root: root.into(), lock, is_first })
    }

    pub fn probe(&self, probe: NewProbe, now: Timestamp) -> Result<()> {
        let (id, is_aside) = (probe.id, probe.would_pass_for_clean());
        let line = probe.line(&format!("{now:.6}"));
        if is_aside {
            self.note(Note::Aside { probe: id, line: line.to_string() }, now)
        } else {
            self.append(PROBES, &line, now)
        }
    }

    /// Moves the lines that other tools would wrongly count as silence to our own ledger. They are
    /// copied before they are removed, so a crash loses nothing.
    pub fn put_false_silence_aside(&self, now: Timestamp) -> Result<()> {
        let path = store::confine(&self.root, &RelPath::new(PROBES))?;
        let misleading = Ledger::load(&self.root, now).false_silence;
        if misleading.is_empty() || is_utf16(&path) {
            return Ok(());
        }
        let (all, mut kept) = (store::read(&path, SIZE_LIMIT)?.unwrap_or_default(), Vec::new());
        for (index, line) in (0..).zip(all.lines_with_terminator()) {
            match misleading.get(&index) {
                Some(&probe) => {
                    let line = line.to_str_lossy().trim_start_matches('\u{feff}').trim().into();
                    self.note(Note::Aside { probe, line }, now)?;
                }
                None => kept.extend_from_slice(line),
            }
        }
        store::replace(&path, &kept)
    }

    pub fn appraisal(&self, appraisal: NewAppraisal, now: Timestamp) -> Result<()> {
        self.append(WORTH, &appraisal.line(&format!("{now:.6}")), now)
    }

    pub fn note(&self, note: Note, now: Timestamp) -> Result<()> {
        self.append(NOTES, &json!(Dated { ts: now, note }), now)
    }

    fn append(&self, file: &str, record: &Value, now: Timestamp) -> Result<()> {
        let path = store::confine(&self.root, &RelPath::new(file))?;
        if is_utf16(&path) {
            return Err(Error::new(format!("{file} is saved as UTF-16")).next("Save it as UTF-8"));
        }
        // Python's `splitlines`, which other readers use, breaks at these too.
        let line =
            ['\u{85}', '\u{2028}', '\u{2029}'].iter().fold(format!("{record}\n"), |line, &c| {
                line.replace(c, &format!("\\u{:04x}", u32::from(c)))
            });
        if line.len() > LINE_LIMIT {
            return Err(Error::new(format!(
                "the record is over {}",
                text::size(LINE_LIMIT as u64)
            ))
            .next("Say it in a sentence or two, or record fewer bugs at a time"));
        }
        let alone = Ledger::read(|name| Ok((name == file).then(|| line.clone().into())), now);
        if let Some(problem) = alone.problems.first() {
            let cause = format!("the record could not be read back: {}", problem.cause);
            return Err(Error::new(cause).next("Nothing was recorded. Change that, and try again"));
        }
        if path.metadata().is_ok_and(|file| file.len() + line.len() as u64 > SIZE_LIMIT) {
            let cause = format!("{file} would be over the limit of {}", text::size(SIZE_LIMIT));
            return Err(Error::new(cause).next("Move its oldest lines to another file"));
        }
        store::append_lines(&self.lock, &path, line.as_bytes())
    }
}

fn is_utf16(path: &Path) -> bool {
    let mut mark = [0; 2];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut mark)).is_ok()
        && encoding_rs::Encoding::for_bom(&mark).is_some()
}
