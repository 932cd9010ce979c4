//! The folder in which Claude Code keeps what is the user's own.

use camino::Utf8PathBuf;
use ctxc_proto::request::Environment;

pub const CLAUDE_DIR: &str = ".claude";

/// Returns the user's own Claude Code folder.
pub fn user_dir(env: &Environment) -> Option<Utf8PathBuf> {
    match &env.config_dir {
        Some(chosen) => Some(chosen.clone()),
        None => Some(env.home.as_ref()?.join(CLAUDE_DIR)),
    }
}
