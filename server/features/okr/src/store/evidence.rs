//! Finds what a claim cites, and pins it by its hash.

use super::chain::{Line, lines};
use super::*;

impl Folder<'_> {
    /// `LOG#seq=N`, `sha256:HASH`, or a file of the project or the run. A hash after it must match.
    pub(super) fn resolve(&self, cited: &str) -> Option<String> {
        if let Some(hash) = cited.strip_prefix("sha256:") {
            let content = store::read(&self.store.blob(hash)?, LARGEST_FILE).ok()??;
            return (tornado_base::sha256(content) == hash).then(|| cited.into());
        }
        let (place, hash) =
            [" record_hash=", " sha256="].iter().find_map(|key| cited.rsplit_once(key)).unzip();
        let place = place.unwrap_or(cited);
        let (file, seq) = place.rsplit_once("#seq=").unzip();
        let path = RelPath::parse(file.unwrap_or(place)).ok()?;
        let root = self.store.root.canonicalize().ok()?;
        let real = [self.file(""), root.clone()]
            .iter()
            .find_map(|folder| path.on_disk(folder).canonicalize().ok())?;
        let content = store::read(Some(&real).filter(|real| real.starts_with(root))?, LARGEST_FILE)
            .ok()??;
        let pinned = match seq {
            None => format!("{path} sha256={}", tornado_base::sha256(content)),
            Some(seq) => lines(&content).find_map(|(.., line)| match line {
                Line::Sealed(sealed) if Ok(sealed.head.seq) == seq.parse() => {
                    Some(format!("{path}#seq={seq} record_hash={}", sealed.head.record_hash))
                }
                _ => None,
            })?,
        };
        hash.is_none_or(|hash| pinned.ends_with(&format!("={hash}"))).then_some(pinned)
    }
}
