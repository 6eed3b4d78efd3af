//! Each reading command, through both of its interfaces.

use std::path::Path;

use crate::measure::{GIT_NEWEST, percentile, rounds, side_by_side, time};
use crate::server::Session;

const COMMANDS: [&str; 9] = [
    "status",
    "check",
    "changes",
    "trend",
    "partners",
    "topology",
    "hunt status",
    "hunt next",
    "report",
];

pub fn run(clone: &Path) {
    let [status, log, git_status] =
        side_by_side(clone, ["tornado status", GIT_NEWEST, "git status"]);
    println!(
        "  status: {:.0} ms against {:.0} for git log and git status",
        status.milliseconds,
        log.milliseconds + git_status.milliseconds
    );
    let [topology, listing] = side_by_side(
        clone,
        ["tornado topology --no-history", "git ls-files -co --exclude-standard"],
    );
    println!(
        "  topology without history: {:.0} ms against {:.0} for git ls-files",
        topology.milliseconds, listing.milliseconds
    );

    let mut session = Session::start(clone);
    let report = format!("--output {}", session.scratch.path().join("report.html").display());
    println!("  {:<14} {:>12} {:>18}", "", "terminal, ms", "workspace command");
    for words in COMMANDS {
        let arguments = if words == "report" { report.as_str() } else { "" };
        let [in_terminal] = side_by_side(clone, [&format!("tornado {words} {arguments}")]);
        let id = format!("tornado.{}", words.replace(' ', "."));
        let in_editor =
            (0..rounds()).map(|_| time(|| drop(session.editor.execute(&id, arguments).unwrap())));
        println!(
            "  {words:<14} {:>12.0} {:>18.0}",
            in_terminal.milliseconds,
            percentile(in_editor, 50)
        );
    }
}
