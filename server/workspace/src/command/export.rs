//! Writing a file under a name that the user gave, without losing what they had there.
//!
//! Each such file ends in a seal: a comment with the digest of all that comes before it. So one
//! that is still as tornado wrote it can be recognised on any machine.

use std::path::{Path, PathBuf};

use tornado_base::{Error, Result, sha256, store};

use crate::{Context, Person};

const SIZE_LIMIT: u64 = 1 << 30;

pub enum Export {
    Html(String),
    Markdown(String),
    /// A zip archive with no comment.
    Workbook(Vec<u8>),
}

impl Export {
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
    format!("<!-- tornado {} -->\n", sha256(content))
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
