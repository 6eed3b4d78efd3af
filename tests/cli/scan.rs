//! `tornado scan`: exit status 1 means an alarm, and nothing else does.

use tornado_testkit::{Project, Run, checkout};

fn run(script: &str) -> Run {
    let scan = "scan() { tornado scan --order oldest-first \"$@\"; }";
    Project::without_git()
        .shell(&format!("cd '{}'; {scan}; {script}", checkout("fixtures/scan").display()))
}

#[test]
fn both_rules_agree_on_clear_histories() {
    for rule in ["fixed", "calibrated"] {
        run(&format!("scan --rule {rule} climbing.tsv")).exits(1).says("parsed 15 rows, skipped 1");
        run(&format!("scan --rule {rule} flat-and-high.tsv")).exits(1).says("ceiling 9.00 > 8.00");
        run(&format!("scan --rule {rule} pull-request-ids.tsv"))
            .exits(1)
            .says("parsed 20 rows, skipped 0");
        run(&format!("scan --rule {rule} tolerated-rise.tsv"))
            .exits(0)
            .says("parsed 15 rows")
            .says("could miss a rise");
        run(&format!("tornado scan --order newest-first --rule {rule} climbing-reversed.tsv"))
            .exits(1);
    }
}

#[test]
fn a_verdict_shows_its_arithmetic_and_its_basis() {
    run("scan < climbing.tsv")
        .exits(1)
        .says("climb 6.00/2.00 = 3.00x > 1.50x")
        .says("default placeholders");
    run("scan --climb 3 --ceiling 6 climbing.tsv").exits(0).says("set on the command line");
    run("scan --ceiling 8.999 flat-and-high.tsv").exits(1).says("9.000 > 8.999");
    run("scan --window 1 --baseline 1 climbing.tsv").exits(0).says("7.00/5.00");
    assert_eq!(run("scan --format json climbing.tsv").exits(1).json()["verdict"], "alarm");
}

#[cfg(unix)]
#[test]
fn the_file_may_be_a_pipe() {
    run("scan <(cat climbing.tsv)").exits(1).says("parsed 15 rows");
}

#[test]
fn bad_input_and_usage_give_no_verdict() {
    for (script, cause) in [
        ("tornado scan climbing-reversed.tsv", "--order"),
        ("scan not-utf-8.tsv", "line 15 is not UTF-8"),
        ("scan < not-utf-8.tsv", "line 15 is not UTF-8"),
        ("scan huge-count.tsv", "from 1 to 1000000"),
        ("scan duplicate-id.tsv", "line 10: duplicate id BEEF123, first on line 4"),
        ("scan byte-order-mark.tsv", "byte-order mark"),
        ("scan --climb nan --ceiling nan climbing.tsv", "finite"),
        ("scan --window 0 climbing.tsv", "--window"),
        ("scan --rule calibrated --window 3 climbing.tsv", "its own windows"),
        ("printf 'a1\\tnine\\n' | scan", "\"nine\" is not a number of files"),
        ("head -15 climbing.tsv | scan", "needs 15 rows (parsed 14 rows, skipped 1)"),
        ("scan absent.tsv", "cannot read absent.tsv"),
    ] {
        run(script).exits(2).says(cause);
    }
}

#[cfg(unix)]
#[test]
fn a_verdict_that_cannot_be_delivered_is_none() {
    run("scan 0<&-").exits(2).says("standard input is closed");
    run("scan tolerated-rise.tsv >&-").exits(2).says("standard output is closed");
    run("tornado scan --help >&-").exits(2);
    run("scan tolerated-rise.tsv | true; exit ${PIPESTATUS[0]}").exits(2).says("not delivered");
    run("scan climbing.tsv | head -1 >/dev/null; exit ${PIPESTATUS[0]}").exits(1);
}

#[cfg(unix)]
#[test]
fn an_interrupt_is_no_verdict() {
    // Opening the pipe for writing returns once scan has opened it, and so is ready for the signal.
    let script = "mkfifo rows; set -m; tornado scan --order oldest-first rows & exec 3>rows; kill -INT $!; wait $!";
    Project::without_git().shell(script).exits(2).says("interrupted");
}
