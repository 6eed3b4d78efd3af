//! A large repository to measure on, the same on every run.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Stdio;

use tornado_testkit::Run;

use crate::measure::command;

const FOLDER_SIZE: usize = 20;
const TOPICS: [&str; 8] = ["order", "user", "price", "stock", "route", "audit", "cache", "queue"];

fn path(file: usize) -> String {
    let (folder, place) = (file / FOLDER_SIZE, file % FOLDER_SIZE);
    // One folder in twenty holds a cluster.
    let name = if folder.is_multiple_of(20) && place < 6 {
        format!("{}_part{place}", TOPICS[folder / 20 % 8])
    } else {
        format!("unit{place}")
    };
    format!("package{}/module{}/area{}/{name}.ts", folder / 200, folder / 10 % 20, folder % 10)
}

pub fn run(folder: &Path, files: usize, commits: usize) {
    std::fs::create_dir(folder).expect("a new folder");
    Run::of(&mut command(folder, "git init --quiet --initial-branch=main")).exits(0);
    let mut import =
        command(folder, "git fast-import --quiet").stdin(Stdio::piped()).spawn().unwrap();
    let mut stream = BufWriter::new(import.stdin.take().unwrap());
    let mut random = fastrand::Rng::with_seed(1);
    for number in 0..commits {
        let subject =
            format!("{} {number}", if random.u8(..5) == 0 { "Fix bug" } else { "Add feature" });
        let time = 1_700_000_000 + number * 180;
        writeln!(stream, "commit refs/heads/main\ncommitter Bench <bench@example.com> {time} +0000\ndata {}\n{subject}", subject.len()).unwrap();
        // Most changes are narrow, and stay among neighbouring folders.
        let (near, width) =
            (random.usize(..files), 1 + (-2.0 * (1.0 - random.f64()).ln()) as usize);
        let touched: Vec<_> = if number == 0 {
            (0..files).collect()
        } else {
            (0..width).map(|_| (near + random.usize(..2 * FOLDER_SIZE)) % files).collect()
        };
        for file in touched {
            let content = format!("export const value{file} = {number};\n");
            writeln!(stream, "M 100644 inline {}\ndata {}\n{content}", path(file), content.len())
                .unwrap();
        }
    }
    drop(stream);
    assert!(import.wait().unwrap().success());
    Run::of(&mut command(folder, "git reset --hard --quiet")).exits(0);
}
