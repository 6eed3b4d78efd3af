//! What a move has left to do.

use serde::Serialize;
use tornado_base::text::{count, list};
use tornado_base::{Error, RelPath};
use tornado_workspace::page::{code, dim, toned};
use tornado_workspace::{Page, Present, Presentation, Tone, Verdict, action};

use super::preview::{TEXT_ONLY, add_references, extent};
use crate::commands::moving::Leftovers;
use crate::part::moves::Searched;

#[derive(Serialize)]
pub struct Moved {
    pub(crate) moved: Vec<Pair>,
    pub(crate) not_moved: Vec<Pair>,
    /// What the editor said, if it stopped part of the way.
    pub(crate) failure: Option<Error>,
    #[serde(flatten)]
    pub(crate) searched: Searched,
    pub(crate) consequences: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Pair {
    from: RelPath,
    to: RelPath,
}

impl Moved {
    pub fn of(
        searched: Searched,
        moved: Vec<(RelPath, RelPath)>,
        not_moved: Vec<(RelPath, RelPath)>,
    ) -> Self {
        let [moved, not_moved] = [moved, not_moved]
            .map(|pairs| pairs.into_iter().map(|(from, to)| Pair { from, to }).collect());
        Self { moved, not_moved, failure: None, searched, consequences: Vec::new() }
    }
}

impl Present for Moved {
    fn present(&self) -> Presentation {
        let Searched { references, unsaved, .. } = &self.searched;
        let mut page = Page::new(format!("Moved {}", count(self.moved.len(), "file")));
        let row = |Pair { from, to }: &Pair| vec![code(from.to_string()), code(to.to_string())];
        if !self.not_moved.is_empty() {
            let cause = self.failure.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
            let files = count(self.not_moved.len(), "file");
            page.paragraph(toned(Tone::Bad, format!("{files} did not move{cause}.")));
            page.table(&["From", "To"], self.not_moved.iter().map(row));
        }
        if !unsaved.is_empty() {
            page.paragraph(toned(
                Tone::Warning,
                format!(
                    "Save all files (:wa in Helix and Neovim). On disk the old paths are still in {}.",
                    list(unsaved, 3)
                ),
            ));
        }
        if !references.is_empty() {
            page.paragraph(toned(Tone::Warning, format!("Still to mend: {}.", extent(references))));
        } else if !self.moved.is_empty() {
            page.paragraph("No line was found that still points at an old path.");
        }
        add_references(&mut page, &self.searched);
        if !self.consequences.is_empty() {
            page.heading("What else to check").list(&self.consequences);
        }
        page.paragraph(dim(format!("Run your build and your tests. {TEXT_ONLY}")));
        let all = || self.moved.iter().chain(&self.not_moved);
        let (from, to): (Vec<_>, Vec<_>) = all().map(|pair| (&pair.from, &pair.to)).unzip();
        page.actions =
            vec![action!("Search again for the old paths", Leftovers { from: from, to: to })];
        Presentation::Page(page)
    }

    fn verdict(&self) -> Verdict {
        let Searched { references, unsaved, unsearched } = &self.searched;
        if !references.is_empty() || !unsaved.is_empty() || !self.not_moved.is_empty() {
            Verdict::Against
        } else if unsearched.is_empty() {
            Verdict::Fine
        } else {
            Verdict::Unjudged
        }
    }
}
