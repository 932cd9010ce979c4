//! `ctxc statusline`. It always exits 0, because Claude Code blanks the line otherwise.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use ctxc_proto::request::{self, Session};
use ctxc_proto::summary::Summary;
use serde_json::Value;
use textwrap::core::display_width;

use super::claude_input::{self, text};
use crate::cli::StatuslineArgs;
use crate::link::pump::Pump;
use crate::link::{DaemonLink, spawn};
use crate::render::{broken_mark, compact, cost_tone, percent, with_estimate_mark};
use crate::{console, launch};

const PROBE_DEADLINE: Duration = Duration::from_millis(500);
const MAX_INPUT_BYTES: usize = 1 << 20;
const OTHER_COMMAND_DEADLINE: Duration = Duration::from_secs(10);

pub fn statusline(args: &StatuslineArgs) {
    let (bytes, input) = claude_input::read(MAX_INPUT_BYTES);
    let other = args.after.as_deref().and_then(|command| OtherStatusLine::start(command, bytes).ok());
    let no_daemon = args.no_daemon;
    let summary = within(Duration::from_millis(args.deadline.into()), move || summary(&input, no_daemon));
    let mut line = other.map(OtherStatusLine::finish).unwrap_or_default();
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
        within(PROBE_DEADLINE, repair_frozen_daemon);
    }
}

fn repair_frozen_daemon() {
    if DaemonLink::new(false).is_ok_and(|link| link.is_silent()) {
        let _ = spawn::repair();
    }
}

/// Runs the work on a thread, since any look at the disk can hang. Returns `None` once the time is up.
fn within<T: Send + 'static>(limit: Duration, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || _ = sender.send(work()));
    receiver.recv_timeout(limit).ok()
}

fn summary(input: &Value, no_daemon: bool) -> Result<Summary> {
    let dir = [&input["workspace"]["project_dir"], &input["workspace"]["current_dir"], &input["cwd"]]
        .into_iter()
        .find_map(text);
    let window = match input["context_window"]["context_window_size"].as_u64() {
        None | Some(0) => None,
        Some(size) => Some(size as usize),
    };
    let session = Session { model: text(&input["model"]["id"]), window, version: text(&input["version"]) };
    let launch = launch::locate(dir.as_deref().map(Path::new)).or_else(|_| launch::locate(None))?.launch;
    let session = if session == Session::default() { None } else { Some(session) };
    DaemonLink::new(no_daemon)?.ask(&request::Glance { launch, session, session_id: text(&input["session_id"]) })
}

/// Returns the longest form of the line that fits in `room` columns.
fn fitted(summary: &Summary, room: usize, ascii: bool) -> String {
    let totals = &summary.totals;
    let cost = summary.cost;
    let tokens = with_estimate_mark(summary, compact(totals.always_tokens));
    let share = percent(totals.always_tokens, summary.window);
    let window = compact(summary.window);
    let score = if summary.configured { format!("{} {}", totals.score, totals.grade) } else { "-".to_owned() };
    let dot = if ascii { "|" } else { "·" };
    let (broken, mark) = match summary.silent_failures {
        0 => Default::default(),
        count => (format!("{count} broken {dot} "), format!(" {}", broken_mark(count, ascii))),
    };
    let forms = [
        format!("ctxc {broken}{score} {dot} {tokens} always on {dot} {share}% of {window} {dot} {cost}"),
        format!("{broken}{score} {dot} {tokens} {dot} {share}% {dot} {cost}"),
        format!("{score}{mark} {tokens} {share}%"),
        format!("{score}{mark} {tokens}"),
    ];
    let text = forms
        .into_iter()
        .find(|form| display_width(form) <= room)
        .unwrap_or_else(|| tokens.chars().take(room.max(1)).collect());
    let style = cost_tone(cost).style();
    if console::wants_color() { format!("{style}{text}{style:#}") } else { text }
}

/// The user's own status line command, running as Claude Code would run it.
struct OtherStatusLine {
    child: Child,
    output: Pump,
}

impl OtherStatusLine {
    fn start(command: &str, input: Vec<u8>) -> io::Result<Self> {
        let mut child = match spawn_shell("sh", &["-c", command]) {
            Err(_) if cfg!(windows) => spawn_shell("powershell", &["-NoProfile", "-Command", command])?,
            child => child?,
        };
        let stdin = child.stdin.take();
        let stdout = child.stdout.take();
        let output = Pump::start(move || {
            if let Some(mut stdin) = stdin {
                // The command may not read its input.
                let _ = stdin.write_all(&input);
            }
            stdout.ok_or_else(|| io::ErrorKind::BrokenPipe.into())
        });
        Ok(Self { child, output })
    }

    /// Returns what the command printed. A command that is still running at the deadline is killed.
    fn finish(mut self) -> String {
        let deadline = Instant::now() + OTHER_COMMAND_DEADLINE;
        let mut bytes = Vec::new();
        let mut chunk = [0; 8192];
        while bytes.len() <= MAX_INPUT_BYTES {
            let time_left = deadline.saturating_duration_since(Instant::now());
            let Ok(length @ 1..) = self.output.receive(&mut chunk, Some(time_left)) else { break };
            bytes.extend(&chunk[..length]);
        }
        if Instant::now() >= deadline {
            let _ = self.child.kill();
        }
        String::from_utf8_lossy(&bytes).trim_end().to_owned()
    }
}

fn spawn_shell(shell: &str, arguments: &[&str]) -> io::Result<Child> {
    Command::new(shell).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()
}
