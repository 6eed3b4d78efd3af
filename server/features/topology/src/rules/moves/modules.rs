//! In Rust a file's folder is its parent module, so a move changes what `super` means.

use rustc_hash::FxHashMap;
use tornado_base::RelPath;

use super::is_word_letter;

/// For each Rust file that gets another parent module, by its new path: that module's text.
pub(super) struct Parents(FxHashMap<RelPath, String>);

fn parent_module(file: &RelPath) -> RelPath {
    if file.name() == b"mod.rs" { file.folder().folder() } else { file.folder() }
}

impl Parents {
    pub fn after(
        renames: &[(RelPath, RelPath)],
        read: impl Fn(&RelPath, &RelPath) -> Option<String>,
    ) -> Self {
        let mut parents = FxHashMap::default();
        for (from, to) in renames {
            let parent = parent_module(to);
            if to.name().ends_with(b".rs") && parent != parent_module(from) {
                let homes = [parent.join("mod.rs"), RelPath::new(format!("{parent}.rs"))];
                let text = homes.iter().find_map(|file| read(file, file));
                parents.insert(to.clone(), text.unwrap_or_default());
            }
        }
        Self(parents)
    }

    /// The lines, from one, that reach out of the file for what its new parent does not pass on.
    pub fn broken_lines(&self, file: &RelPath, text: &str) -> Vec<u32> {
        let Some(parent) = self.0.get(file) else { return Vec::new() };
        let passes_on = |path: &str| {
            let name = path.split(|it| !is_word_letter(it)).next().unwrap_or_default();
            let is_named = parent.split(|it| !is_word_letter(it)).any(|word| word == name);
            name != "super" && (parent.contains("use super::*") || (is_named && !name.is_empty()))
        };
        // The indents of the modules that are written in the file, such as its tests.
        let (mut inline, mut broken) = (Vec::new(), Vec::new());
        for (line, number) in text.lines().zip(1..) {
            let code = line.split("//").next().unwrap_or_default().trim();
            let indent = line.len() - line.trim_start().len();
            let first = code.split_whitespace().find(|word| !word.starts_with("pub"));
            if first == Some("mod") && code.ends_with('{') {
                inline.push(indent);
            } else if code.starts_with('}') && inline.last() == Some(&indent) {
                inline.pop();
            }
            let way_out = "super::".repeat(inline.len() + 1);
            let mut paths = code.match_indices(&way_out).map(|(at, _)| &code[at + way_out.len()..]);
            if paths.any(|path| !passes_on(path)) {
                broken.push(number);
            }
        }
        broken
    }
}
