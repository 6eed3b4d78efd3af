//! Someone at work on the file that changes most.

use std::io::Write;
use std::path::{Path, PathBuf};

use tornado_testkit::Run;

use crate::measure::command;

pub struct Work {
    pub file: String,
    on_disk: PathBuf,
}

impl Work {
    pub fn start(clone: &Path) -> Self {
        let file = busiest_file(clone);
        Self { on_disk: clone.join(&file), file }
    }

    /// Adds a line with a new name.
    pub fn save(&self) {
        let mut file = std::fs::File::options().append(true).open(&self.on_disk).unwrap();
        writeln!(file, "measured_name_{}(argument);", fastrand::u32(..)).unwrap();
    }
}

fn busiest_file(clone: &Path) -> String {
    let listed = Run::of(&mut command(clone, "tornado changes --limit 300 --format json")).json();
    let mut touches = std::collections::BTreeMap::<&str, usize>::new();
    for path in listed["changes"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|change| change["paths"].as_array().unwrap())
    {
        *touches.entry(path.as_str().unwrap()).or_default() += 1;
    }
    touches
        .into_iter()
        .filter(|(path, _)| clone.join(path).is_file())
        .max_by_key(|&(_, count)| count)
        .unwrap()
        .0
        .into()
}
