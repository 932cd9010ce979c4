//! Getting an answer from `ctxcd`, over its socket or from a run of its own.

mod exchange;
mod process;
mod progress;
pub mod pump;
pub mod spawn;

use std::io::{self, BufReader, Write};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use anyhow::{Context, Result, anyhow, bail};
use ctxc_proto::health::DaemonStatus;
use ctxc_proto::places::Places;
use ctxc_proto::request::{self, Ask, Request};
use ctxc_proto::wire::{self, Reply};

pub use self::exchange::{Exchange, Patience};
use crate::{console, sandbox};

/// A daemon at work sends a heartbeat several times a second, so this much silence means frozen.
const FROZEN_AFTER: Duration = Duration::from_secs(3);
const START_PATIENCE: Duration = Duration::from_secs(10);
const ATTEMPTS: usize = 5;

/// Why the daemon gave no reply.
#[derive(Debug)]
pub enum Failure {
    Absent,
    /// This process may open no socket, as in a sandbox. That says nothing about the daemon.
    #[cfg_attr(windows, expect(dead_code, reason = "Claude Code has no sandbox on Windows"))]
    Forbidden,
    Silent,
    OtherRelease,
    /// The daemon died or left while answering.
    Dropped,
}

/// The daemon can't be reached or started from here, and nothing is wrong with it.
#[derive(Debug)]
pub struct Confined;

impl fmt::Display for Confined {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "the daemon can't be reached from this sandbox. {}", sandbox::REMEDY)
    }
}

impl std::error::Error for Confined {}

pub struct DaemonLink {
    pub places: Places,
    use_daemon: bool,
}

impl DaemonLink {
    pub fn new(no_daemon: bool) -> Result<Self> {
        Ok(Self { places: Places::from_env()?, use_daemon: !no_daemon })
    }

    /// An answer matters more than the daemon: if none can be had, the work is done once here.
    pub fn ask<R: Ask>(&self, request: &R) -> Result<R::Reply> {
        if self.use_daemon {
            match self.open(request) {
                Ok((reply, _)) => return unwrap_reply(reply),
                Err(error) if error.is::<Confined>() => {}
                Err(error) => console::complain(&error.context("answering without the daemon")),
            }
        }
        unwrap_reply(ask_once(request, self.use_daemon)?)
    }

    /// Returns the first reply and the open connection, from a daemon of this release. Starts, replaces
    /// or restarts the daemon as needed.
    pub fn open<R: Ask>(&self, request: &R) -> Result<(Reply<R::Reply>, Exchange)> {
        for _ in 0..ATTEMPTS {
            match self.try_ask(request, Patience::Silence(FROZEN_AFTER)) {
                Ok(answered) => return Ok(answered),
                Err(Failure::Dropped) => {}
                Err(Failure::Forbidden) => bail!(Confined),
                // A daemon started here would have the sandbox's limits, and end with the command.
                Err(Failure::Absent) if sandbox::is_active() => bail!(Confined),
                Err(Failure::Absent) => self.start()?,
                Err(Failure::Silent) => self.evict(),
                Err(Failure::OtherRelease) => self.stop()?,
            }
        }
        bail!("the daemon gives no answer; see {}", self.places.log_file().display())
    }

    /// Returns `None` at the deadline.
    /// Whatever is wrong with the daemon is mended in the background, for the next time.
    pub fn ask_before<R: Ask>(&self, request: &R, deadline: Instant) -> Option<Reply<R::Reply>> {
        let mut has_started = false;
        loop {
            match self.try_ask(request, Patience::Until(deadline)) {
                Ok((reply, _)) => return Some(reply),
                Err(Failure::Forbidden) => return self.ask_in_daemons_place(request),
                Err(Failure::Absent) if sandbox::is_active() => return self.ask_in_daemons_place(request),
                Err(Failure::Absent | Failure::Dropped) if !has_started => {
                    spawn::daemon(&self.places, Stdio::null()).ok()?;
                    has_started = true;
                }
                Err(Failure::Absent | Failure::Dropped) => thread::sleep(Duration::from_millis(1)),
                Err(Failure::Silent | Failure::OtherRelease) => {
                    if !has_started {
                        let _ = spawn::repair();
                    }
                    return None;
                }
            }
            if Instant::now() >= deadline {
                return None;
            }
        }
    }

    /// Runs `ctxcd` once, with no deadline: in a sandbox, the next time would be no quicker.
    fn ask_in_daemons_place<R: Ask>(&self, request: &R) -> Option<Reply<R::Reply>> {
        ask_once(request, true).ok()
    }

    /// Asks once, and starts no daemon.
    pub fn try_ask<R: Ask>(&self, request: &R, patience: Patience) -> Result<(Reply<R::Reply>, Exchange), Failure> {
        let mut exchange = Exchange::open(&self.places, encode(request), patience)?;
        Ok((exchange.next()?, exchange))
    }

    /// Returns the status of a daemon of any release. Fails when a daemon is there but doesn't answer.
    pub fn status(&self) -> Result<DaemonStatus, Failure> {
        let line = Exchange::open(&self.places, encode(&request::DaemonStatus {}), Patience::Silence(FROZEN_AFTER))
            .and_then(|mut exchange| exchange.next_line());
        match line.map(|line| wire::decode(&line).ok().and_then(|envelope| envelope.body.ok())) {
            Ok(Some(Reply::Ok(status))) => Ok(status),
            Ok(_) => Err(Failure::OtherRelease),
            Err(Failure::Absent | Failure::Dropped) => Ok(DaemonStatus::default()),
            Err(failure) => Err(failure),
        }
    }

    /// Returns once the daemon is gone.
    pub fn stop(&self) -> Result<(), Confined> {
        let exchange = Exchange::open(&self.places, encode(&request::Stop {}), Patience::Silence(FROZEN_AFTER));
        let ending = match exchange {
            Err(failure) => failure,
            // The connection closes when the process ends.
            Ok(mut exchange) => loop {
                if let Err(failure) = exchange.next_line() {
                    break failure;
                }
            },
        };
        match ending {
            Failure::Forbidden => return Err(Confined),
            Failure::Silent => self.evict(),
            Failure::Absent | Failure::OtherRelease | Failure::Dropped => {}
        }
        Ok(())
    }

    /// Whether a daemon is there, and doesn't give even the answer that takes no work.
    pub fn is_silent(&self) -> bool {
        let reply = self.try_ask(&request::DaemonStatus {}, Patience::Silence(wire::HEARTBEAT));
        matches!(reply, Err(Failure::Silent))
    }

    /// Makes room for a new daemon. A listener that can't be shown to be one only loses its socket.
    fn evict(&self) {
        let pid = exchange::listener_pid(&self.places);
        // Another client may have replaced the frozen daemon in the meantime.
        if !self.is_silent() {
            return;
        }
        if !pid.is_some_and(process::kill_if_daemon) {
            #[cfg(unix)]
            let _ = std::fs::remove_file(self.places.socket());
            return;
        }
        let started = Instant::now();
        while exchange::listener_pid(&self.places) == pid && started.elapsed() < FROZEN_AFTER {
            thread::sleep(Duration::from_millis(5));
        }
    }

    fn start(&self) -> Result<()> {
        let mut daemon = spawn::daemon(&self.places, Stdio::piped())?;
        let started = Instant::now();
        while !exchange::is_listening(&self.places) {
            match daemon.try_wait()? {
                // The new daemon lost the race to another one.
                Some(status) if status.success() => break,
                Some(_) => bail!("{}", error_output(daemon)),
                None if started.elapsed() > START_PATIENCE => {
                    bail!("the daemon did not start; see {}", self.places.log_file().display())
                }
                None => thread::sleep(Duration::from_millis(1)),
            }
        }
        Ok(())
    }
}

pub fn unwrap_reply<T>(reply: Reply<T>) -> Result<T> {
    match reply {
        Reply::Ok(answer) => Ok(answer),
        Reply::Error(message) => Err(anyhow!(message)),
    }
}

fn error_output(mut daemon: Child) -> String {
    let words = daemon.stderr.take().and_then(|stderr| io::read_to_string(stderr).ok()).unwrap_or_default();
    if words.trim().is_empty() { "ctxcd ended without a word".to_owned() } else { words.trim().to_owned() }
}

fn encode(request: &impl Ask) -> Vec<u8> {
    wire::encode::<Request>(&request.clone().into())
}

/// Runs `ctxcd` for one request.
/// With `reads_index`, the answer has the sessions whose transcripts are gone, as the daemon's would.
fn ask_once<R: Ask>(request: &R, reads_index: bool) -> Result<Reply<R::Reply>> {
    let mut command = spawn::ctxcd();
    command.arg("stdio");
    if reads_index {
        command.arg("--read-index");
    }
    let mut child = spawn::run(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()))?;
    // If ctxcd ends early, what it said is the better error.
    let _ = child.stdin.take().context("no pipe to ctxcd")?.write_all(&encode(request));
    let line = progress::read_reply(&mut BufReader::new(child.stdout.take().context("no pipe from ctxcd")?));
    let Ok(Some(line)) = line else { bail!("{}", error_output(child)) };
    child.wait()?;
    let envelope = wire::decode(&line)?;
    if !envelope.is_this_release() {
        bail!("ctxcd is release {} but ctxc is {}; install both together", envelope.release, wire::RELEASE);
    }
    Ok(envelope.body?)
}
