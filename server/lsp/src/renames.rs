//! Renaming files through the editor, with `workspace/applyEdit`.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use lsp_types::request::ApplyWorkspaceEdit;
use lsp_types::{
    ApplyWorkspaceEditParams, DocumentChangeOperation, DocumentChanges,
    OptionalVersionedTextDocumentIdentifier, RenameFile, RenameFileOptions, ResourceOp,
    TextDocumentEdit, Url, WorkspaceEdit,
};
use tornado_base::{Context as _, Error, RelPath, Result, store};
use tornado_workspace::command::Renamer;

use crate::host::Editor;
use crate::projects::Project;

impl Renamer for Editor {
    fn rename(
        &self,
        label: &str,
        renames: &[(RelPath, RelPath)],
        involved: &[RelPath],
    ) -> Result<()> {
        let project = &self.call.project;
        let openings = involved.iter().map(|file| opening(project, file));
        let operations =
            openings.chain(renames.iter().map(|(from, to)| renaming(project, from, to)));
        let changes = DocumentChanges::Operations(operations.collect::<Result<_>>()?);
        let edit = WorkspaceEdit { document_changes: Some(changes), ..WorkspaceEdit::default() };
        let request = ApplyWorkspaceEditParams { label: Some(label.into()), edit };

        // The protocol does not say who makes a missing folder, and Helix does not.
        let missing = missing_folders(project, renames)?;
        let made = missing.iter().try_for_each(|folder| {
            fs::create_dir(folder).context(format_args!("cannot make {}", folder.display()))
        });
        let answer = made.and_then(|()| {
            let asked = self.state.client.send_request::<ApplyWorkspaceEdit>(request);
            self.runtime.block_on(asked).context("the editor did not rename the files")
        });
        for folder in missing.iter().rev() {
            // This removes only one that stayed empty.
            _ = fs::remove_dir(folder);
        }
        let answer = answer?;
        if answer.applied {
            return Ok(());
        }
        let reason = answer.failure_reason.unwrap_or_else(|| "it gave no reason".into());
        Err(Error::new(format!("the editor did not rename the files: {reason}")))
    }
}

fn uri(project: &Project, path: &RelPath) -> Result<Url> {
    project.uri(path).ok_or_else(|| Error::new(format!("an editor cannot name {path}")))
}

/// An edit that changes nothing, for which an editor opens the file without showing it.
fn opening(project: &Project, file: &RelPath) -> Result<DocumentChangeOperation> {
    let text_document =
        OptionalVersionedTextDocumentIdentifier { uri: uri(project, file)?, version: None };
    Ok(DocumentChangeOperation::Edit(TextDocumentEdit { text_document, edits: Vec::new() }))
}

fn renaming(project: &Project, from: &RelPath, to: &RelPath) -> Result<DocumentChangeOperation> {
    let (old_uri, new_uri) = (uri(project, from)?, uri(project, to)?);
    // With no options, Helix would replace a file that has appeared since we looked.
    let options = Some(RenameFileOptions { overwrite: None, ignore_if_exists: Some(true) });
    let rename = RenameFile { old_uri, new_uri, options, annotation_id: None };
    Ok(DocumentChangeOperation::Op(ResourceOp::Rename(rename)))
}

/// The outermost come first.
fn missing_folders(project: &Project, renames: &[(RelPath, RelPath)]) -> Result<BTreeSet<PathBuf>> {
    let mut missing = BTreeSet::new();
    for (_, to) in renames {
        let file = store::confine(&project.root, to)?;
        let above = file.ancestors().skip(1).take_while(|folder| !folder.exists());
        missing.extend(above.map(PathBuf::from));
    }
    Ok(missing)
}
