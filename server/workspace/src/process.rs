//! Runs a program within limits of time and output, and ends it with all that it started.

use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tornado_base::{Context, Error, Period, Result, text};

const OUTPUT_LIMIT: u64 = 1 << 20;

/// The ids of the programs under way. On Unix each leads a process group of its own, so that its
/// children can be ended with it, and for that reason a terminal's Ctrl-C does not reach it.
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

/// Why a program gave no answer.
#[derive(Clone)]
pub struct Failure {
    /// In tornado's words alone, so it may be stored.
    pub error: Error,
    /// The last line that it printed. This may hold a password: show it, and never store it.
    pub printed: String,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, printed: String::new() }
    }
}

impl Failure {
    /// For the person who ran it.
    pub fn shown(&self) -> Error {
        let Self { error, printed } = self;
        if printed.is_empty() {
            return error.clone();
        }
        Error { cause: format!("{}: {printed}", error.cause), ..error.clone() }
    }
}

/// Ends every program under way, and then tornado.
pub fn exit_with_programs(status: u8) -> ! {
    // Held to the end, so that no program starts and none is recorded as having failed.
    let running = RUNNING.lock();
    running.iter().copied().for_each(end_group);
    std::process::exit(status.into())
}

/// The last line that a program prints, if it succeeds in time.
pub fn last_line_of(mut command: Command, name: &str, timeout: Period) -> Result<String, Failure> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    tornado_history::pass_repository_to(&mut command);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = {
        let mut running = RUNNING.lock();
        let child = command.spawn().context(format_args!("cannot run {name}"))?;
        running.push(child.id());
        child
    };
    let outcome = watch(&mut child, name, timeout);
    if outcome.is_err() {
        end_group(child.id());
        _ = child.kill();
        _ = child.wait();
    }
    RUNNING.lock().retain(|id| *id != child.id());
    outcome
}

fn watch(child: &mut Child, name: &str, timeout: Period) -> Result<String, Failure> {
    let started = Instant::now();
    let left = || Duration::from_secs(timeout.seconds()).saturating_sub(started.elapsed());
    let late =
        || Error::new(format!("{name} did not finish in {timeout}")).next("Raise its timeout");
    let (output, errors) = (
        collect(child.stdout.take(), Excess::Refused),
        collect(child.stderr.take(), Excess::Dropped),
    );
    let output = output.recv_timeout(left()).map_err(|_| late())?;
    if output.len() as u64 > OUTPUT_LIMIT {
        return Err(
            Error::new(format!("{name} printed more than {}", text::size(OUTPUT_LIMIT))).into()
        );
    }
    loop {
        match child.try_wait().context(format_args!("cannot wait for {name}"))? {
            Some(status) if status.success() => return Ok(last_line(&output)),
            Some(status) => {
                let errors = errors.recv_timeout(Duration::from_millis(200)).unwrap_or_default();
                let printed = last_line(if errors.is_empty() { &output } else { &errors });
                let error = Error::new(format!("{name} failed ({status})"));
                return Err(Failure { error, printed });
            }
            None if left().is_zero() => return Err(late().into()),
            None => std::thread::sleep(Duration::from_millis(2)),
        }
    }
}

/// What becomes of output past the limit.
enum Excess {
    Refused,
    Dropped,
}

/// Reads up to just past the limit.
fn collect(stream: Option<impl Read + Send + 'static>, excess: Excess) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let (mut stream, mut bytes) = (stream?, Vec::new());
        stream.by_ref().take(OUTPUT_LIMIT + 1).read_to_end(&mut bytes).ok()?;
        sender.send(bytes).ok()?;
        match excess {
            Excess::Refused => None,
            Excess::Dropped => std::io::copy(&mut stream, &mut std::io::sink()).ok(),
        }
    });
    receiver
}

fn last_line(bytes: &[u8]) -> String {
    let output = text::decode(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes));
    text::shorten(output.trim().lines().last().unwrap_or_default().trim(), 200).into()
}

#[cfg(unix)]
fn end_group(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    if let Some(group) = leader.try_into().ok().and_then(Pid::from_raw) {
        _ = kill_process_group(group, Signal::KILL);
    }
}

/// Windows has no such groups, but knows each process's children.
#[cfg(not(unix))]
fn end_group(leader: u32) {
    _ = Command::new("taskkill").args(["/F", "/T", "/PID", &leader.to_string()]).output();
}
