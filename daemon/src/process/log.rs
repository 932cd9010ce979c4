//! The log: one file of bounded size, and the one before it.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ctxc_common::pattern;

const MAX_BYTES: u64 = 512 << 10;

/// Opens the file for each line, since lines are rare and the file may have been deleted.
struct LogWriter {
    path: PathBuf,
    also_to_stderr: bool,
}

impl Write for LogWriter {
    /// A full disk or a closed pipe must not stop the daemon, so this never fails.
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.also_to_stderr {
            let _ = io::stderr().write_all(line);
        }
        if fs::metadata(&self.path).is_ok_and(|log| log.len() > MAX_BYTES) {
            let _ = fs::rename(&self.path, self.path.with_extension("log.1"));
        }
        if let Ok(mut file) = fs::File::options().create(true).append(true).open(&self.path) {
            let _ = file.write_all(line);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Release 0.1.7 logged the text of each notification after its title, and that can quote a password.
fn drop_notification_texts(path: &Path) {
    let Ok(bytes) = fs::read(path) else { return };
    let text = String::from_utf8_lossy(&bytes);
    if let Cow::Owned(kept) = pattern!(r#"(?m)^(\S+ +INFO .*?): ".*$"#).replace_all(&text, "$1") {
        let _ = fs::write(path, kept);
    }
}

/// Sends log lines and panics to the file from now on.
pub fn start(path: PathBuf, also_to_stderr: bool) {
    drop_notification_texts(&path);
    drop_notification_texts(&path.with_extension("log.1"));
    tracing_subscriber::fmt().with_target(false).with_writer(Mutex::new(LogWriter { path, also_to_stderr })).init();
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
}
