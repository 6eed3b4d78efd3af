//! Standard streams that are closed, or that nobody reads.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use tornado_base::{Error, Result};

/// Whether standard input and standard output were closed when the process began.
static WAS_CLOSED: [AtomicBool; 2] = [AtomicBool::new(false), AtomicBool::new(false)];

/// Rust's runtime reopens closed streams on the null device before `main`, so this runs before it.
#[cfg(unix)]
#[expect(unsafe_code, reason = "there is no safe way to run before the runtime")]
#[used]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn note_closed_streams() {
        for (descriptor, was_closed) in (0..).zip(&WAS_CLOSED) {
            // SAFETY: F_GETFD only reads a descriptor's flags, and fails on one that is closed.
            was_closed
                .store(unsafe { libc::fcntl(descriptor, libc::F_GETFD) } == -1, Ordering::Relaxed);
        }
    }
    note_closed_streams
};

pub fn require_input() -> Result<()> {
    require_open(0, "standard input is closed", "Name a file, or pipe one in")
}

pub fn require_output() -> Result<()> {
    require_open(1, "standard output is closed", "To discard the output, send it to /dev/null")
}

fn require_open(descriptor: usize, cause: &str, next_step: &str) -> Result<()> {
    if WAS_CLOSED[descriptor].load(Ordering::Relaxed) {
        Err(Error::new(cause).next(next_step))
    } else {
        Ok(())
    }
}

/// Fails if the pipe's reader leaves without taking any of the `written` bytes.
///
/// A write succeeds for as long as the reader exists, and tornado can finish before `| true` has.
/// A reader that is merely slow gets the benefit of the doubt.
#[cfg(unix)]
pub fn await_reader(written: usize) -> io::Result<()> {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::fs::{FileType, fstat};
    const PATIENCE: std::time::Duration = std::time::Duration::from_millis(500);
    const PAUSE: Timespec = Timespec { tv_sec: 0, tv_nsec: 200_000 };

    let (stdout, started) = (io::stdout(), std::time::Instant::now());
    let is_unread =
        || rustix::io::ioctl_fionread(&stdout).is_ok_and(|waiting| waiting >= written as u64);
    while FileType::from_raw_mode(fstat(&stdout)?.st_mode) == FileType::Fifo
        && is_unread()
        && started.elapsed() < PATIENCE
    {
        let has_left = poll(&mut [PollFd::new(&stdout, PollFlags::empty())], Some(&PAUSE))? > 0;
        if has_left && is_unread() {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
    }
    Ok(())
}

#[cfg(not(unix))]
pub fn await_reader(_written: usize) -> io::Result<()> {
    Ok(())
}

/// Past `ulimit -f`, a write then fails as on a full disk, where the system would end the process.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    #[expect(unsafe_code, reason = "signals have no safe interface")]
    // SAFETY: it installs no handler.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}
