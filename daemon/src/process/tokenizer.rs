//! Counts tokens in a child process, so that a daemon at rest can give up the tokenizer's table.
//!
//! The library keeps that table in a static, which only the end of a process frees. The child is this same program. It
//! reads a length and a text, answers with a count, and ends when its input does.

use std::cell::Cell;
use std::io::{self, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use ctxc_analysis::count_in_this_process;
use parking_lot::Mutex;

/// The argument that starts this program as the child.
pub const ARGUMENT: &str = "count";

static FOR_LOADS: Mutex<Option<TokenizerProcess>> = Mutex::new(None);
/// A child inherits the priority of the thread that starts it, and no load should wait behind a transcript.
static FOR_BACKGROUND: Mutex<Option<TokenizerProcess>> = Mutex::new(None);

thread_local! {
    static IS_BACKGROUND: Cell<bool> = const { Cell::new(false) };
}

/// From now on, all counting happens in children, which start when they are needed.
pub fn count_in_children() {
    ctxc_analysis::count_with(count);
}

/// Gives this thread's counts to the child for work that can wait.
pub fn mark_thread_as_background() {
    IS_BACKGROUND.set(true);
}

/// Ends the children that aren't counting. The next count starts one again.
pub fn release() {
    for slot in [&FOR_LOADS, &FOR_BACKGROUND] {
        if let Some(mut child) = slot.try_lock() {
            *child = None;
        }
    }
}

/// What the child does.
pub fn answer_counts() -> io::Result<()> {
    let mut input = BufReader::with_capacity(64 << 10, io::stdin());
    let mut output = io::stdout().lock();
    loop {
        let length = match read_number(&mut input) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(()),
            length => length?,
        };
        let mut text = String::new();
        input.by_ref().take(length).read_to_string(&mut text)?;
        output.write_all(&(count_in_this_process(&text) as u64).to_le_bytes())?;
        output.flush()?;
    }
}

/// A count must be right even where no child can run, so this process then counts itself.
fn count(text: &str) -> usize {
    let mut slot = if IS_BACKGROUND.get() { FOR_BACKGROUND.lock() } else { FOR_LOADS.lock() };
    // A child that was killed is replaced once.
    for _ in 0..2 {
        let Some(mut child) = slot.take().or_else(|| TokenizerProcess::start().ok()) else { break };
        if let Ok(tokens) = child.count(text) {
            *slot = Some(child);
            return tokens;
        }
    }
    drop(slot);
    count_in_this_process(text)
}

struct TokenizerProcess(Child);

impl TokenizerProcess {
    fn start() -> io::Result<Self> {
        let mut command = Command::new(own_program()?);
        command.arg(ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::arg0(&mut command, "ctxcd");
        Ok(Self(command.spawn()?))
    }

    fn count(&mut self, text: &str) -> io::Result<usize> {
        let (Some(input), Some(output)) = (&mut self.0.stdin, &mut self.0.stdout) else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        // One write wakes the child once.
        input.write_all(&[&(text.len() as u64).to_le_bytes(), text.as_bytes()].concat())?;
        Ok(read_number(output)? as usize)
    }
}

impl Drop for TokenizerProcess {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// On Linux this is the running build even after an upgrade has replaced its file.
fn own_program() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

fn read_number(from: &mut impl Read) -> io::Result<u64> {
    let mut bytes = [0; 8];
    from.read_exact(&mut bytes)?;
    Ok(u64::from_le_bytes(bytes))
}
