//! The terminal as a command's host.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tornado_base::{Context, Error, Result, text};
use tornado_workspace::{Confirmed, Events, Host, Person, Reply};

use crate::output::{self, Format};
use crate::streams;

const PROGRESS_DELAY: Duration = Duration::from_millis(500);
const ERASE_LINE: &str = "\r\x1b[K";

/// Set once the user is being asked for something, after which progress would write over them.
static IS_ASKING: Mutex<bool> = Mutex::new(false);

pub struct Terminal {
    pub format: Format,
    pub awaits_reader: bool,
}

impl Host for Terminal {
    fn confirm(&self, question: &str) -> Result<Confirmed> {
        if self.person() == Person::Absent {
            return Err(Error::new(format!(
                "a person has to confirm this, and no flag can: {question}"
            ))
            .next("Run it yourself, in a terminal or an editor"));
        }
        stop_progress();
        let mut answer = String::new();
        write!(io::stderr(), "{}\nType yes to confirm: ", text::printable(question))
            .and_then(|()| io::stdin().read_line(&mut answer))
            .context("cannot ask")?;
        if answer.trim().eq_ignore_ascii_case("yes") {
            Ok(Confirmed::InTerminal)
        } else {
            Err(Error::new("not confirmed, so nothing was changed"))
        }
    }

    fn person(&self) -> Person {
        let is_watched = io::stdin().is_terminal() && io::stderr().is_terminal();
        if is_watched { Person::Present } else { Person::Absent }
    }

    fn is_trusted(&self) -> bool {
        true
    }

    fn keeps_pages_open(&self) -> bool {
        false
    }

    fn show(&self, reply: &dyn Reply, warning: Option<String>) -> Result<()> {
        stop_progress();
        output::deliver(&output::render(reply, self.format)?, self.awaits_reader)?;
        if let Some(warning) = warning {
            output::warn(&warning);
        }
        Ok(())
    }

    fn refresh(&self, _: Events) {}

    fn input(&self) -> Result<Box<dyn io::Read>> {
        streams::require_input()?;
        stop_progress();
        Ok(Box::new(io::stdin()))
    }
}

fn stop_progress() {
    let mut is_asking = IS_ASKING.lock();
    if !std::mem::replace(&mut *is_asking, true) && shows_progress() {
        _ = write!(anstream::AutoStream::always(io::stderr()), "{ERASE_LINE}");
    }
}

fn shows_progress() -> bool {
    io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Runs `work`, with a line on the terminal for as long as it takes, if that is long.
pub fn with_progress<T>(doing: &str, work: impl FnOnce() -> T) -> T {
    if !shows_progress() {
        return work();
    }
    let (finished, is_finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let started = Instant::now();
            while is_finished.recv_timeout(PROGRESS_DELAY) == Err(mpsc::RecvTimeoutError::Timeout) {
                let is_asking = IS_ASKING.lock();
                if !*is_asking {
                    _ = write!(
                        anstream::AutoStream::always(io::stderr()),
                        "{ERASE_LINE}tornado {doing}: working, {} s",
                        started.elapsed().as_secs()
                    );
                }
            }
            if started.elapsed() >= PROGRESS_DELAY {
                stop_progress();
            }
        });
        let _finished = finished;
        work()
    })
}
