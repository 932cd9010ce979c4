//! What makes a folder a project.
//!
//! The client has to choose a folder before it can ask about one. The loader takes its file names
//! from here, and a test there fails if it looks for anything in a folder that isn't named here.

use camino::Utf8Path;
use ctxc_proto::request::Environment;

pub use crate::user_dir::{CLAUDE_DIR, user_dir};
use crate::{memory_dir, repository};

pub const CLAUDE_MD: &str = "CLAUDE.md";
pub const AGENTS_MD: &str = "AGENTS.md";
pub const CLAUDE_LOCAL_MD: &str = "CLAUDE.local.md";
pub const INSTRUCTION_FILES: [&str; 3] = [CLAUDE_MD, AGENTS_MD, CLAUDE_LOCAL_MD];
pub const MCP_FILE: &str = ".mcp.json";
/// The folder in which a plugin or a marketplace has its manifest.
pub const PLUGIN_DIR: &str = ".claude-plugin";

/// What `report --save` writes in `.claude/scratch/`.
pub const SAVED_REPORT: &str = "ctxcraft-report.md";
pub const SAVED_TOTALS: &str = "ctxcraft-before.json";

pub struct Nearest<'a> {
    pub dir: &'a Utf8Path,
    /// False when the folder surely has no configuration, so that a prompt need not ask the daemon.
    pub may_be_configured: bool,
}

/// Returns the nearest folder upward that has configuration or is a repository's root, or else `here`.
pub fn nearest<'a>(here: &'a Utf8Path, env: &Environment) -> Nearest<'a> {
    let configured = here.ancestors().find(|dir| has_configuration(dir, env));
    let below_configured = here.ancestors().take_while(|dir| Some(*dir) != configured);
    let root = repository::find_root(below_configured, Utf8Path::exists);
    let dir = root.or(configured).unwrap_or(here);
    // A worktree has its main checkout's skills and memory.
    let may_be_configured = configured.is_some() || root.is_some_and(repository::is_worktree) || has_memory(dir, env);
    Nearest { dir, may_be_configured }
}

fn has_memory(dir: &Utf8Path, env: &Environment) -> bool {
    memory_dir::transcripts_dir(env, dir).is_some_and(|transcripts| transcripts.join(memory_dir::MEMORY).exists())
}

fn has_configuration(dir: &Utf8Path, env: &Environment) -> bool {
    if dir.ends_with(CLAUDE_DIR) {
        return false;
    }
    let has_any = has_instructions(dir) || has_project_setup(dir, env) || dir.join(PLUGIN_DIR).is_dir();
    has_any && !is_same(dir, env.config_dir.as_deref())
}

fn has_instructions(dir: &Utf8Path) -> bool {
    INSTRUCTION_FILES.iter().any(|name| dir.join(name).symlink_metadata().is_ok())
}

/// In the home folder, `.claude` and `.mcp.json` are the user's and make no project.
fn has_project_setup(dir: &Utf8Path, env: &Environment) -> bool {
    (dir.join(CLAUDE_DIR).is_dir() || dir.join(MCP_FILE).is_file()) && !is_same(dir, env.home.as_deref())
}

fn is_same(real: &Utf8Path, other: Option<&Utf8Path>) -> bool {
    other.is_some_and(|other| other == real || dunce::canonicalize(other).is_ok_and(|other| other == real))
}
