//! The parts of a snapshot that come from reading what changes did. Nothing is read until it is asked for.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tornado_base::{Edits, FileEdit, FileKind, History, RelPath, Result, Vocabulary};
use tornado_history::{EditReader, NamesAtStart, Store, Wanted};

use crate::{Part, Snapshot};

/// How many of the newest changes are read.
pub const EDITS_READ: usize = 2000;

struct Past {
    edits: Arc<Edits>,
    reader: Arc<EditReader>,
    store: Store,
}

struct Present {
    edits: Arc<Vec<(RelPath, FileEdit)>>,
    reader: EditReader,
}

struct Names {
    edits: Arc<Edits>,
    vocabulary: Arc<Vocabulary>,
    at_start: Arc<NamesAtStart>,
}

impl Snapshot {
    /// Those of the newest [`EDITS_READ`] changes of [`Self::history`], set aside or not.
    pub fn edits(&self) -> Result<Arc<Edits>> {
        Ok(self.get::<Past>()?.edits.clone())
    }

    /// The same for any history. Any but the usual one is read on each call.
    pub fn edits_of(&self, history: &Arc<History>) -> Result<Arc<Edits>> {
        if self.history().is_ok_and(|usual| Arc::ptr_eq(&usual, history)) {
            return self.edits();
        }
        self.newest_edits(history, EDITS_READ)
    }

    /// Those of the newest `count` changes of any history, read on each call.
    pub fn newest_edits(&self, history: &Arc<History>, count: usize) -> Result<Arc<Edits>> {
        EditReader::default()
            .changes(&*self.repo()?, None, history, &newest(history, count))
            .map(Arc::new)
    }

    /// [`Self::edits`] for [`Self::landed`]. Each call reads the current change's.
    pub fn landed_edits(&self) -> Result<Arc<Edits>> {
        let (past, landed) = (self.get::<Past>()?, self.landed()?);
        let own = landed.changes.len().saturating_sub(past.edits.history.changes.len());
        let (contents, moments) = (self.contents()?, newest(&landed, EDITS_READ + own));
        EditReader::clone(&past.reader)
            .changes(&*self.repo()?, Some(&contents), &landed, &moments)
            .map(Arc::new)
    }

    /// Each counted file of the current change, sorted, with how it differs from the base.
    pub fn current_edits(&self) -> Result<Arc<Vec<(RelPath, FileEdit)>>> {
        Ok(self.get::<Present>()?.edits.clone())
    }

    /// Which names of [`Self::edits`] were new. It reads every source file once.
    pub fn vocabulary(&self) -> Result<Arc<Vocabulary>> {
        Ok(self.get::<Names>()?.vocabulary.clone())
    }

    /// The same for any edits, read on each call.
    pub fn vocabulary_of(&self, edits: &Edits) -> Result<Arc<Vocabulary>> {
        self.names_from(&mut NamesAtStart::default(), edits)
    }

    fn names_from(&self, at_start: &mut NamesAtStart, edits: &Edits) -> Result<Arc<Vocabulary>> {
        let kinds: FxHashMap<_, _> =
            edits.history.files.iter().map(|file| (&file.path, file.kind)).collect();
        let counts = |path: &RelPath| {
            kinds.get(path).copied().unwrap_or_else(|| FileKind::of(path)).counts()
        };
        at_start.vocabulary(&*self.repo()?, edits, counts).map(Arc::new)
    }
}

fn newest(history: &History, count: usize) -> Vec<usize> {
    (history.changes.len().saturating_sub(count)..history.changes.len()).collect()
}

impl Part for Past {
    const IS_SLOW: bool = true;

    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let (history, store) = (snapshot.history()?, snapshot.store()?);
        let known = match earlier {
            Some(it) if Arc::ptr_eq(&it.edits.history, &history) && it.store == store => {
                return Ok(it);
            }
            Some(earlier) => earlier.reader.clone(),
            None => snapshot.recall().unwrap_or_default(),
        };
        let mut reader = Arc::unwrap_or_clone(known);
        let edits =
            reader.changes(&*snapshot.repo()?, None, &history, &newest(&history, EDITS_READ))?;
        let reader = Arc::new(reader);
        if reader.has_learnt() {
            snapshot.keep(&reader);
        }
        Ok(Arc::new(Self { edits: Arc::new(edits), reader, store }))
    }
}

impl Part for Present {
    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let (current, contents) = (snapshot.current()?, snapshot.contents()?);
        let mut reader = earlier.as_ref().map(|earlier| earlier.reader.clone()).unwrap_or_default();
        let files = current.files.iter().zip(&current.versions);
        let wanted = files.map(|(path, &versions)| Wanted { path, versions, commit: "" });
        let edits = reader.files(&*snapshot.repo()?, Some(&contents), wanted.collect())?;
        let edits: Vec<_> = current.files.iter().cloned().zip(edits).collect();
        match earlier {
            Some(earlier) if *earlier.edits == edits => Ok(earlier),
            _ => Ok(Arc::new(Self { edits: Arc::new(edits), reader })),
        }
    }
}

impl Part for Names {
    const IS_SLOW: bool = true;

    fn compute(snapshot: &Snapshot, earlier: Option<Arc<Self>>) -> Result<Arc<Self>> {
        let edits = snapshot.edits()?;
        let known = match earlier {
            Some(earlier) if Arc::ptr_eq(&earlier.edits, &edits) => return Ok(earlier),
            Some(earlier) => earlier.at_start.clone(),
            None => snapshot.recall().unwrap_or_default(),
        };
        let mut at_start = NamesAtStart::clone(&known);
        let vocabulary = snapshot.names_from(&mut at_start, &edits)?;
        let at_start = Arc::new(at_start);
        if !at_start.is_same_as(&known) {
            snapshot.keep(&at_start);
        }
        Ok(Arc::new(Self { edits, vocabulary, at_start }))
    }
}

#[cfg(test)]
mod tests {
    use tornado_base::{Depth, Edit, Name, Unread};
    use tornado_testkit::Project;

    use super::*;
    use crate::Events;

    fn newest(snapshot: &Snapshot) -> Vec<(String, FileEdit)> {
        let edits = snapshot.edits().unwrap();
        let files = edits.of(edits.moments().next_back().unwrap()).unwrap();
        let path = |file| edits.history.file(file).path.to_string();
        let mut files: Vec<_> = files.map(|(file, edit)| (path(file), edit.clone())).collect();
        files.sort_by(|one, other| one.0.cmp(&other.0));
        files
    }

    fn outline(edit: &FileEdit) -> Result<(u32, u32, Depth), Unread> {
        edit.clone().map(|edit| (edit.added, edit.removed, edit.depth))
    }

    fn started() -> Project {
        let project = Project::with_git();
        project.write("a.rs", "fn serve() {\n    listen(address);\n}\n");
        project.write("b.rs", "fn stop() {\n    close(connection);\n    flush(buffers);\n}\n");
        project.write("c.rs", "fn unused() {}\n").commit("Start", &[]);
        project
    }

    #[test]
    fn checking_everything_again_reads_history_anew_only_if_it_differs() {
        let project = started();
        let first = Snapshot::new(project.root.clone(), crate::Features(&[]));
        let names = first.vocabulary().unwrap();
        project.edit(["a.rs"]);
        let second = first.after(Events::everything());
        assert!(Arc::ptr_eq(&names, &second.vocabulary().unwrap()));
        project.commit("More", &[]);
        assert!(!Arc::ptr_eq(&names, &second.after(Events::everything()).vocabulary().unwrap()));
    }

    #[test]
    fn each_counted_file_of_a_change_has_its_edit() {
        let project = started();
        project.git("mv b.rs moved.rs");
        project.git("rm --quiet c.rs");
        project.write("a.rs", "fn serve() {\n    listen(address, max_idle, connection);\n}\n");
        project.write("moved.rs", format!("// Why.\n{}", project.read("moved.rs")));
        project.write("data.bin", b"\0\x01").write("huge.c", "f();\n".repeat(500_000));
        project.git("add --all");
        project.git(&format!("update-index --add --cacheinfo 160000,{},sub", "1".repeat(40)));
        project.git("commit --quiet --message Several");
        let snapshot = Snapshot::new(project.root.clone(), crate::Features(&[]));
        let edits = newest(&snapshot);
        assert_eq!(
            edits.iter().map(|(path, edit)| (path.as_str(), outline(edit))).collect::<Vec<_>>(),
            [
                ("a.rs", Ok((1, 1, Depth::Code))),
                ("c.rs", Ok((0, 1, Depth::Code))),
                ("data.bin", Err(Unread::Opaque)),
                ("huge.c", Err(Unread::Opaque)),
                ("moved.rs", Ok((1, 0, Depth::Comments))),
                ("sub", Ok((1, 1, Depth::Versions))),
            ]
        );
        let (vocabulary, came) =
            (snapshot.vocabulary().unwrap(), &edits[0].1.as_ref().unwrap().came);
        let new: Vec<_> = came.iter().filter(|name| vocabulary.is_new(**name, 1)).collect();
        assert_eq!((came.len(), new), (2, vec![&Name::of("maxIdle").unwrap()]));
        assert!(!vocabulary.is_new(Name::of("maxIdle").unwrap(), 2));
    }

    #[test]
    fn the_current_change_follows_each_save_and_history_is_not_read_again() {
        let project = started();
        let before = Snapshot::new(project.root.clone(), crate::Features(&[]));
        let current = |snapshot: &Snapshot| -> Vec<_> {
            snapshot.current_edits().unwrap().iter().map(|(_, edit)| outline(edit)).collect()
        };
        project.write("c.rs", "fn unused() {}\n// Why.\n").write("new.rs", "f();\ng();\n");
        assert_eq!(current(&before), [Ok((1, 0, Depth::Comments)), Ok((2, 0, Depth::Code))]);
        let past = before.edits().unwrap();

        project.write("c.rs", "fn used() {}\n");
        let saved = before.after(Events::at(RelPath::new("c.rs")));
        assert_eq!(current(&saved), [Ok((1, 1, Depth::Code)), Ok((2, 0, Depth::Code))]);
        assert!(Arc::ptr_eq(&past, &saved.edits().unwrap()));

        project.commit("Use it", &[]);
        let landed = saved.after(Events::everything());
        let first = |edits: &Edits| -> Vec<*const Edit> {
            let mut edits: Vec<_> = edits.by_moment[&0].iter().flatten().map(Arc::as_ptr).collect();
            edits.sort();
            edits
        };
        assert_eq!(first(&past), first(&landed.edits().unwrap()));
        assert_eq!((newest(&landed).len(), current(&landed)), (2, vec![]));
    }

    #[test]
    fn names_that_are_counted_on_from_another_start_are_those_counted_afresh() {
        let project = started();
        for number in 0..12 {
            let text = format!("shared_name(); name_{}(); own_name_{number}();", number / 3);
            project.write(&format!("file{}.rs", number % 5), text).commit("Change", &[]);
        }
        let snapshot = Snapshot::new(project.root.clone(), crate::Features(&[]));
        let (history, mut kept) = (snapshot.history().unwrap(), NamesAtStart::default());
        for window in [13, 12, 11, 8, 7, 6, 1, 2, 9, 4] {
            let edits = snapshot.newest_edits(&history, window).unwrap();
            let moved = snapshot.names_from(&mut kept, &edits).unwrap();
            let fresh = snapshot.vocabulary_of(&edits).unwrap();
            assert!(!fresh.at_start.is_empty());
            assert_eq!((&moved.at_start, &moved.arrivals), (&fresh.at_start, &fresh.arrivals));
        }
    }

    #[test]
    fn a_blobless_clone_has_absent_edits_until_git_fetches_them() {
        let project = started();
        project.commit("Change", &["a.rs"]);
        project.git("config uploadpack.allowFilter true");
        project.git(&format!(
            "clone --quiet --filter=blob:none file://{} ../clone",
            project.root.display()
        ));
        let clone = project.at("../clone");
        let snapshot = Snapshot::new(clone.root.clone(), crate::Features(&[]));
        assert_eq!(newest(&snapshot), [("a.rs".into(), Err(Unread::Absent))]);
        assert_eq!(snapshot.edits().unwrap().with_absent_contents(), 2);
        assert!(snapshot.vocabulary().unwrap().absent > 0);

        clone.git("log --patch");
        let fetched = snapshot.after(Events { git: true, ..Events::default() });
        assert_eq!(outline(&newest(&fetched)[0].1), Ok((1, 0, Depth::Code)));
    }
}
