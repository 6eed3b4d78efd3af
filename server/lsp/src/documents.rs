//! The files that the editor has open.

use std::path::PathBuf;
use std::sync::Arc;

use lsp_types::{TextDocumentContentChangeEvent, Url};

use crate::columns::Columns;

#[derive(Clone)]
pub(crate) struct OpenDocument {
    /// As the editor spells it.
    pub uri: Url,
    /// Where it really is. Two documents may be one file, through a link.
    pub file: PathBuf,
    pub text: Arc<String>,
}

/// A document's own path, however it is escaped. None for `untitled:`, `git:` and the like.
pub(crate) fn path_of(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file")
}

/// The file that a URI leads to.
pub(crate) fn file_of(uri: &Url) -> Option<PathBuf> {
    Some(tornado_workspace::real_path(&path_of(uri)?))
}

impl OpenDocument {
    pub fn apply(&mut self, change: TextDocumentContentChangeEvent, columns: Columns) {
        let text = Arc::make_mut(&mut self.text);
        match change.range {
            Some(range) => {
                let [start, end] = [range.start, range.end].map(|at| columns.offset(text, at));
                text.replace_range(start..end.max(start), &change.text);
            }
            None => *text = change.text,
        }
    }
}
