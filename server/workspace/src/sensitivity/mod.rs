//! The project's sensitivity models, as they are saved.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use tornado_base::{Error, RelPath, Result, store};
use tornado_sensitivity::{Analysis, SIZE_LIMIT, Syntax, analyse, is_model};

use crate::{Events, Part, Snapshot};

pub struct Models(pub BTreeMap<RelPath, Result<Arc<SavedModel>>>);

pub struct SavedModel {
    pub text: String,
    pub analysis: Analysis,
}

impl SavedModel {
    pub fn read(file: &Path) -> Result<Self> {
        let text = store::read_text(file, SIZE_LIMIT)?.ok_or_else(|| {
            Error::new(format!("there is no model at {}", file.display()))
                .next("Check the spelling")
        })?;
        Ok(Self { analysis: analyse(&text, Syntax::of(file)), text })
    }
}

impl Snapshot {
    pub fn models(&self) -> Result<Arc<Models>> {
        self.get()
    }
}

impl Part for Models {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let listing = snapshot.listing()?;
        // A link could bring a file from outside the project into a report.
        let files = listing.files().filter(|file| is_model(file.path.as_bytes()) && !file.is_link);
        let models = files.map(|file| {
            let kept = earlier.as_ref().and_then(|earlier| earlier.0.get(&file.path)?.clone().ok());
            let model = match kept.filter(|_| !snapshot.events().touch(&file.path)) {
                Some(kept) => Ok(kept),
                None => SavedModel::read(&file.path.on_disk(snapshot.root())).map(Arc::new),
            };
            (file.path.clone(), model)
        });
        Ok(Arc::new(Self(models.collect())))
    }

    fn is_touched(events: &Events) -> bool {
        !events.paths.is_empty()
    }
}
