//! What makes a folder a project.
//!
//! The client has to choose a folder before it can ask about one. The loader takes its file names
//! from here, and a test there fails if it looks for anything in a folder that isn't named here.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::request::Environment;

use crate::{memory_dir, repository};

pub const CLAUDE_MD: &str = "CLAUDE.md";
pub const AGENTS_MD: &str = "AGENTS.md";
pub const CLAUDE_LOCAL_MD: &str = "CLAUDE.local.md";
pub const INSTRUCTION_FILES: [&str; 3] = [CLAUDE_MD, AGENTS_MD, CLAUDE_LOCAL_MD];
pub const CLAUDE_DIR: &str = ".claude";
pub const MCP_FILE: &str = ".mcp.json";
/// Where a plugin or a marketplace has its manifest.
pub const PLUGIN_DIR: &str = ".claude-plugin";

/// What `report --save` writes in `.claude/scratch/`.
pub const SAVED_REPORT: &str = "ctxcraft-report.md";
pub const SAVED_TOTALS: &str = "ctxcraft-before.json";

pub struct Nearest<'a> {
    pub dir: &'a Utf8Path,
    /// False when there is surely nothing, which spares a prompt its question.
    pub may_be_configured: bool,
}

/// The nearest folder upward that has configuration or is a repository's root, or else `here`.
pub fn nearest<'a>(here: &'a Utf8Path, env: &Environment) -> Nearest<'a> {
    let configured = here.ancestors().find(|dir| has_configuration(dir, env));
    let below_configured = here.ancestors().take_while(|dir| Some(*dir) != configured);
    let root = repository::find_root(below_configured, Utf8Path::exists);
    let dir = root.or(configured).unwrap_or(here);
    let has_memory = || memory_dir::of_transcripts(env, dir).is_some_and(|it| it.join(memory_dir::MEMORY).exists());
    // A worktree has its main checkout's skills and memory.
    let may_be_configured = configured.is_some() || root.is_some_and(repository::is_worktree) || has_memory();
    Nearest { dir, may_be_configured }
}

/// The user's own Claude Code folder.
pub fn user_dir(env: &Environment) -> Option<Utf8PathBuf> {
    match &env.config_dir {
        Some(chosen) => Some(chosen.clone()),
        None => Some(env.home.as_ref()?.join(CLAUDE_DIR)),
    }
}

fn has_configuration(dir: &Utf8Path, env: &Environment) -> bool {
    let has_instructions = || INSTRUCTION_FILES.iter().any(|name| dir.join(name).symlink_metadata().is_ok());
    let has_own_setup =
        || (dir.join(CLAUDE_DIR).is_dir() || dir.join(MCP_FILE).is_file()) && !is_same(dir, env.home.as_deref());
    let has_any = || has_instructions() || has_own_setup() || dir.join(PLUGIN_DIR).is_dir();
    !dir.ends_with(CLAUDE_DIR) && has_any() && !is_same(dir, env.config_dir.as_deref())
}

fn is_same(real: &Utf8Path, other: Option<&Utf8Path>) -> bool {
    other.is_some_and(|other| other == real || dunce::canonicalize(other).is_ok_and(|other| other == real))
}
