//! Claude Code's Bash sandbox, where the plugin's skills run ctxc.
//!
//! It allows no Unix socket, and no write outside the working folder or to Claude Code's own configuration.

use std::{env, io};

pub const REMEDY: &str = "To let ctxc out of Claude Code's sandbox, put `\"sandbox\": {\"excludedCommands\": [\"ctxc *\"]}` \
                          in your settings, and run it with no pipe or redirection. Or run it in a terminal of your own";

/// Claude Code sets the variable for each command that it confines.
pub fn is_active() -> bool {
    env::var_os("SANDBOX_RUNTIME").is_some_and(|value| value == "1")
}

/// Adds the remedy to the error of a failed write, if a sandbox may be the cause.
///
/// Where the variable isn't set, a read-only folder is the only sign of a sandbox.
pub fn with_remedy(error: anyhow::Error) -> anyhow::Error {
    let kind = error.chain().find_map(|cause| cause.downcast_ref::<io::Error>()).map(io::Error::kind);
    if is_active() || kind == Some(io::ErrorKind::ReadOnlyFilesystem) {
        return anyhow::anyhow!("{error:#}. {REMEDY}");
    }
    error
}
