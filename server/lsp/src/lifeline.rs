//! Not outliving the editor.

/// Ends the server if the editor dies while some other process keeps the pipes open.
pub(crate) fn end_with_process(id: u32) {
    // An editor outside this container was never visible, and has not died.
    let Some(mut has_died) = i32::try_from(id).ok().and_then(wait_for) else { return };
    std::thread::spawn(move || {
        if has_died() {
            tornado_workspace::process::exit_with_programs(1);
        }
    });
}

/// Asks every so often, because older kernels and some containers cannot wait for a stranger.
#[cfg(unix)]
fn wait_for(id: i32) -> Option<impl FnMut() -> bool> {
    use rustix::process::{Pid, test_kill_process};
    const INTERVAL: std::time::Duration = std::time::Duration::from_secs(2);
    let is_gone = |process| test_kill_process(process) == Err(rustix::io::Errno::SRCH);
    let process = Pid::from_raw(id).filter(|&process| !is_gone(process))?;
    Some(move || {
        while !is_gone(process) {
            std::thread::sleep(INTERVAL);
        }
        true
    })
}

/// Holds a handle, because Windows soon gives a dead process's id to another.
#[cfg(windows)]
fn wait_for(id: i32) -> Option<impl FnMut() -> bool> {
    let mut process = waitpid_any::WaitHandle::open(id).ok()?;
    Some(move || process.wait().is_ok())
}
