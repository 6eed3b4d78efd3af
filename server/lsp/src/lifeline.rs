//! Not outliving the editor.

/// Ends the server if the editor dies while some other process keeps the pipes open.
#[cfg(unix)]
pub(crate) fn end_with_process(id: u32) {
    use rustix::process::{Pid, test_kill_process};
    const INTERVAL: std::time::Duration = std::time::Duration::from_secs(2);
    let is_gone = |process| test_kill_process(process) == Err(rustix::io::Errno::SRCH);
    // An editor outside this container was never visible, and has not died.
    let Some(process) =
        i32::try_from(id).ok().and_then(Pid::from_raw).filter(|&process| !is_gone(process))
    else {
        return;
    };
    std::thread::spawn(move || {
        while !is_gone(process) {
            std::thread::sleep(INTERVAL);
        }
        tornado_workspace::process::exit_with_programs(1);
    });
}

/// Elsewhere, the end of input has to do.
#[cfg(not(unix))]
pub(crate) fn end_with_process(_: u32) {}
