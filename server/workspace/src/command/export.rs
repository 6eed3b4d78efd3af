//! Writing a file under a name that the user gave, without losing what they had there.
//!
//! Each such file ends in a seal: a comment with the digest of all that comes before it. So one
//! that is still as tornado wrote it can be recognised on any machine.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use tornado_base::{Error, RelPath, Result, sha256, store};

use crate::{Context, Person};

const SIZE_LIMIT: u64 = 1 << 30;
const SEAL_START: &str = "<!-- tornado ";
const EXTENSIONS: [&str; 5] = ["html", "htm", "md", "markdown", "xlsx"];

pub enum Export {
    Html(String),
    Markdown(String),
    /// A zip archive with no comment.
    Workbook(Vec<u8>),
}

impl Export {
    /// The line by which an export vouches for a file beside it that can hold no comment.
    pub fn seal_of_companion(name: &str, content: &[u8]) -> String {
        format!("\n<!-- {name} {} -->", sha256(content))
    }

    /// `file` and its companions, as far as each is an export that is still as tornado wrote it.
    pub fn untouched(root: &Path, file: &RelPath) -> Vec<RelPath> {
        let read = |file: &RelPath| store::read(&file.on_disk(root), SIZE_LIMIT).ok().flatten();
        let name = String::from_utf8_lossy(file.name());
        let extension = name.rsplit('.').next().unwrap_or_default();
        if !EXTENSIONS.iter().any(|it| it.eq_ignore_ascii_case(extension))
            || !ends_in_a_seal(&file.on_disk(root))
        {
            return Vec::new();
        }
        let Some(content) = read(file).filter(|it| is_untouched(it)) else { return Vec::new() };
        let text = String::from_utf8_lossy(&content);
        let mut files = vec![file.clone()];
        for comment in text.lines().rev().skip(1).map_while(|line| line.strip_prefix("<!-- ")) {
            let name = comment.split([' ', '/', '\\']).next().unwrap_or_default();
            let companion = file.folder().join(name);
            if read(&companion).is_some_and(|it| text.contains(&Self::seal_of_companion(name, &it)))
            {
                files.push(companion);
            }
        }
        files
    }

    fn extension(&self) -> &'static str {
        match self {
            Self::Html(_) => "html",
            Self::Markdown(_) => "md",
            Self::Workbook(_) => "xlsx",
        }
    }

    fn sealed(self) -> Vec<u8> {
        let mut content = match self {
            Self::Html(text) | Self::Markdown(text) => (text + "\n").into_bytes(),
            Self::Workbook(mut archive) => {
                // An archive's last two bytes give the length of the comment that follows them.
                archive.truncate(archive.len() - 2);
                archive.extend((seal(b"").len() as u16).to_le_bytes());
                archive
            }
        };
        content.extend(seal(&content).into_bytes());
        content
    }
}

fn seal(content: &[u8]) -> String {
    format!("{SEAL_START}{} -->\n", sha256(content))
}

/// Reads only the end, since a project may have thousands of pages.
fn ends_in_a_seal(file: &Path) -> bool {
    let ending = || {
        let (mut file, mut start) = (File::open(file)?, [0; SEAL_START.len()]);
        file.seek(SeekFrom::End(-(seal(b"").len() as i64)))?;
        file.read_exact(&mut start).map(|()| start)
    };
    file.symlink_metadata().is_ok_and(|it| it.is_file())
        && ending().is_ok_and(|start| start == SEAL_START.as_bytes())
}

fn is_untouched(file: &[u8]) -> bool {
    let (content, ending) = file.split_at(file.len().saturating_sub(seal(b"").len()));
    ending == seal(content).as_bytes()
}

impl Context {
    /// Returns the file. One that has been changed, or that tornado did not write, is replaced only
    /// if a person agrees, and one of another kind never: that is a slip of the keyboard.
    pub fn export(&self, typed: &Path, export: Export) -> Result<PathBuf> {
        let file = crate::real_path(&self.file(typed));
        let (name, extension) = (typed.display(), export.extension());
        let there = store::read(&file, SIZE_LIMIT)?.unwrap_or_default();
        if !there.is_empty() && !is_untouched(&there) {
            if file.extension().is_none_or(|its| !its.eq_ignore_ascii_case(extension)) {
                return Err(Error::new(format!("{name} exists, and is no .{extension} file"))
                    .next("Give another name"));
            }
            self.confirm_loss_of(typed)?;
        }
        store::replace(&file, &export.sealed())?;
        Ok(file)
    }

    /// Asks before a file that holds someone's work is replaced, and refuses in a script.
    pub fn confirm_loss_of(&self, typed: &Path) -> Result<()> {
        let doubt =
            format!("tornado did not write {}, or it has been changed since", typed.display());
        if self.host.person() == Person::Absent {
            return Err(Error::new(doubt).next("Give another name, or remove it first"));
        }
        self.host.confirm(&format!("{doubt}. Replace it, and lose what it holds?")).map(drop)
    }
}
