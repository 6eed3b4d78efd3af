//! A folder's files, sorted into languages and into those that count and those that do not.

use std::borrow::Cow;

use bstr::ByteSlice;
use tornado_base::RelPath;
use tornado_base::text::composed;

use crate::rules::language::RULES;
use crate::rules::{Exclusion, Language, Scope};

/// A folder's direct content, less what is ignored.
pub struct Listing<'a> {
    pub folder: &'a RelPath,
    pub files: Vec<Entry<'a>>,
    pub subfolders: Vec<&'a [u8]>,
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub name: &'a [u8],
    pub is_link: bool,
}

/// A file of one of the languages.
pub(crate) struct Source<'a> {
    pub language: Language,
    pub name: &'a [u8],
    pub stem: Cow<'a, str>,
    pub exclusion: Option<Exclusion>,
    /// Has no extension, so that only a shebang makes it Ruby.
    pub is_script: bool,
}

impl<'a> Listing<'a> {
    /// The source files in scope, by language and then by name.
    pub(crate) fn sources(&self, scope: &Scope) -> Vec<Source<'a>> {
        let folder = self.folder.to_text();
        let folder_name = composed(self.folder.name().to_str_lossy());
        // For each language met: None if out of scope, else what excludes the whole folder.
        let mut verdicts: [Option<Option<Option<Exclusion>>>; RULES.len()] = Default::default();
        let source = |file: &Entry<'a>| {
            let dot = file.name.rfind_byte(b'.');
            let language =
                if dot.is_some() { Language::of_name(file.name)? } else { Language::Ruby };
            let rules = language.rules();
            let verdict = verdicts[language as usize].get_or_insert_with(|| {
                scope.covers(self.folder, language).then(|| rules.excludes_folder(&folder))
            });
            let stem = composed(file.name[..dot.unwrap_or(file.name.len())].to_str_lossy());
            let exclusion = (verdict.clone()?)
                .or_else(|| file.is_link.then_some(Exclusion::Symlink))
                .or_else(|| rules.excludes_stem(&stem, &folder_name));
            let is_declared = scope.excludes(self.folder, file.name);
            let exclusion = is_declared.then_some(Exclusion::DeclaredExclude).or(exclusion);
            Some(Source { language, name: file.name, stem, exclusion, is_script: dot.is_none() })
        };
        let mut sources: Vec<Source> = self.files.iter().filter_map(source).collect();
        sources.sort_unstable_by_key(|source| (source.language, source.name));
        sources
    }
}
