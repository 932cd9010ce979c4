//! `ctxc statusline`. It always exits 0, because Claude Code blanks the line otherwise.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use ctxc_common::bom;
use ctxc_proto::request::{self, Session};
use ctxc_proto::summary::Summary;
use serde_json::Value;
use textwrap::core::display_width;

use crate::cli::StatuslineArgs;
use crate::link::pump::Pump;
use crate::link::{Link, spawn};
use crate::render::{compact, cost_tone, marked, percent};
use crate::{console, launch};

const INPUT_DEADLINE: Duration = Duration::from_millis(500);
const PROBE_DEADLINE: Duration = Duration::from_millis(500);
const MAX_INPUT_BYTES: usize = 1 << 20;
const OTHER_COMMAND_DEADLINE: Duration = Duration::from_secs(10);

pub fn statusline(args: &StatuslineArgs) {
    let (bytes, input) = read_input();
    let other = args.after.as_deref().and_then(|command| start_other(command, bytes).ok());
    let no_daemon = args.no_daemon;
    let summary = within(Duration::from_millis(args.deadline.into()), move || summary(&input, no_daemon));
    let mut line = other.map(finish_other).unwrap_or_default();
    if !line.is_empty() {
        line += if args.ascii { " | " } else { " │ " };
    }
    let room =
        console::columns().unwrap_or(usize::MAX).saturating_sub(display_width(line.lines().last().unwrap_or_default()));
    line += &match &summary {
        Some(Ok(summary)) => fitted(summary, room, args.ascii),
        Some(Err(_)) => "ctxc: run `ctxc doctor`".chars().take(room).collect(),
        None => if args.ascii { "ctxc ..." } else { "ctxc …" }.chars().take(room).collect(),
    };
    let _ = console::print_raw(&(line + "\n"));
    if summary.is_none() && !no_daemon {
        // It may be the daemon that is frozen, rather than the project.
        within(PROBE_DEADLINE, || Link::new(false).is_ok_and(|link| link.is_silent()).then(spawn::repair));
    }
}

/// One JSON value. Claude Code may leave the pipe open after it.
fn read_input() -> (Vec<u8>, Value) {
    let deadline = Instant::now() + INPUT_DEADLINE;
    let (mut bytes, mut chunk, mut read) = (Vec::new(), [0; 8192], stdin_reader());
    while let Ok(length @ 1..) = read(&mut chunk, deadline.saturating_duration_since(Instant::now())) {
        bytes.extend(&chunk[..length]);
        match serde_json::Deserializer::from_slice(bom::strip_bytes(&bytes)).into_iter().next() {
            Some(Ok(value)) => return (bytes, value),
            Some(Err(error)) if !error.is_eof() => break,
            _ if bytes.len() > MAX_INPUT_BYTES => break,
            _ => {}
        }
    }
    (bytes, Value::Null)
}

/// Polling is quicker than starting a thread.
#[cfg(unix)]
fn stdin_reader() -> impl FnMut(&mut [u8], Duration) -> io::Result<usize> {
    use rustix::event::{PollFd, PollFlags, poll};
    |buffer, limit| match poll(&mut [PollFd::new(&io::stdin(), PollFlags::IN)], limit.try_into().ok().as_ref())? {
        0 => Err(io::ErrorKind::TimedOut.into()),
        _ => Ok(rustix::io::read(io::stdin(), buffer)?),
    }
}

#[cfg(windows)]
fn stdin_reader() -> impl FnMut(&mut [u8], Duration) -> io::Result<usize> {
    let mut pump = Pump::start(|| Ok(io::stdin()));
    move |buffer, limit| pump.receive(buffer, Some(limit))
}

/// On a thread, since any look at the disk can hang. `None` once the time is up.
fn within<T: Send + 'static>(limit: Duration, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || _ = sender.send(work()));
    receiver.recv_timeout(limit).ok()
}

fn summary(input: &Value, no_daemon: bool) -> Result<Summary> {
    let text = |value: &'_ Value| value.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
    let dir = [&input["workspace"]["project_dir"], &input["workspace"]["current_dir"], &input["cwd"]]
        .into_iter()
        .find_map(text);
    let window = input["context_window"]["context_window_size"].as_u64().filter(|&size| size > 0);
    let session = Session {
        model: text(&input["model"]["id"]),
        window: window.map(|size| size as usize),
        version: text(&input["version"]),
    };
    let launch = launch::locate(dir.as_deref().map(Path::new)).or_else(|_| launch::locate(None))?.launch;
    let session = if session == Session::default() { None } else { Some(session) };
    Link::new(no_daemon)?.ask(&request::Glance { launch, session, session_id: text(&input["session_id"]) })
}

/// The longest form that fits.
fn fitted(summary: &Summary, room: usize, ascii: bool) -> String {
    let (totals, cost) = (&summary.totals, summary.cost);
    let tokens = marked(summary, compact(totals.always_tokens));
    let (share, window) = (percent(totals.always_tokens, summary.window), compact(summary.window));
    let score = if summary.configured { format!("{} {}", totals.score, totals.grade) } else { "-".to_owned() };
    let dot = if ascii { "|" } else { "·" };
    let forms = [
        format!("ctxc {score} {dot} {tokens} always on {dot} {share}% of {window} {dot} {cost}"),
        format!("{score} {dot} {tokens} {dot} {share}% {dot} {cost}"),
        format!("{score} {tokens} {share}%"),
        format!("{score} {tokens}"),
    ];
    let text = forms
        .into_iter()
        .find(|form| display_width(form) <= room)
        .unwrap_or_else(|| tokens.chars().take(room.max(1)).collect());
    let style = cost_tone(cost).style();
    if console::wants_color() { format!("{style}{text}{style:#}") } else { text }
}

/// The user's own status line, run as Claude Code would run it.
fn start_other(command: &str, input: Vec<u8>) -> io::Result<(Child, Pump)> {
    let spawn = |shell: &str, flags: &[&str]| {
        Command::new(shell).args(flags).arg(command).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()
    };
    let mut child = match spawn("sh", &["-c"]) {
        Err(_) if cfg!(windows) => spawn("powershell", &["-NoProfile", "-Command"])?,
        child => child?,
    };
    let (stdin, stdout) = (child.stdin.take(), child.stdout.take());
    let output = Pump::start(move || {
        // It may not care for its input.
        let _ = stdin.map(|mut stdin| stdin.write_all(&input));
        stdout.ok_or_else(|| io::ErrorKind::BrokenPipe.into())
    });
    Ok((child, output))
}

fn finish_other((mut child, mut output): (Child, Pump)) -> String {
    let deadline = Instant::now() + OTHER_COMMAND_DEADLINE;
    let (mut bytes, mut chunk) = (Vec::new(), [0; 8192]);
    while let Ok(length @ 1..) = output.receive(&mut chunk, Some(deadline.saturating_duration_since(Instant::now()))) {
        bytes.extend(&chunk[..length]);
        if bytes.len() > MAX_INPUT_BYTES {
            break;
        }
    }
    if Instant::now() >= deadline {
        let _ = child.kill();
    }
    String::from_utf8_lossy(&bytes).trim_end().to_owned()
}
