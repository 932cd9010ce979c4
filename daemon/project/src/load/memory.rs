//! Auto memory and agents' own: the start of a `MEMORY.md`.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::memory_dir;
use ctxc_proto::context::{Kind, Scope};
use ctxc_proto::variables::DISABLE_AUTO_MEMORY;
use ctxc_syntax::text::source::{characters, first_characters};
use ctxc_syntax::tokens::Tokens;

use super::Viewpoint;
use super::agents::Agent;
use super::settings::Settings;
use super::site::Site;
use super::walk::Reader;
use crate::claude as claude_code;
use crate::documents::PlainText;
use crate::documents::instruction::InstructionFile;
use crate::fs::Found;
use crate::window::listing::Line;

pub struct Memory {
    pub file: Found,
    pub doc: Arc<InstructionFile>,
    pub text: String,
    pub tokens: Tokens,
    /// Of the whole file's text.
    pub characters: usize,
    /// In the file.
    pub first_lost_line: Option<usize>,
}

impl Memory {
    pub fn read(reader: &mut Reader, path: &Utf8Path) -> Option<Self> {
        let role = (Kind::Memory, Scope::User);
        let file = reader.files.find(path).map_err(|fault| reader.note(path, role, fault)).ok()?;
        let doc = reader.document::<InstructionFile>(&file, role)?;
        let kept = within_limits(&doc.text, &reader.claude().memory);
        let text = kept.lines().map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n");
        let whole_lines =
            kept.lines().count() - usize::from(!kept.is_empty() && !doc.text[kept.len()..].starts_with('\n'));
        Some(Self {
            tokens: reader.files.remembered(&text, Tokens::count),
            characters: characters(&doc.text),
            first_lost_line: (kept.len() < doc.text.len()).then(|| doc.file_line(whole_lines + 1)),
            file,
            text,
            doc,
        })
    }
}

/// Unlike auto memory, it is sent as it stands.
pub struct AgentMemory {
    pub file: Found,
    pub scope: Scope,
    pub text: Line,
}

impl AgentMemory {
    pub fn read(reader: &mut Reader, site: &Site, settings: &Settings, agent: &Agent) -> Option<Self> {
        let (dir, folder, scope) =
            match agent.doc.markdown.frontmatter.scalar("memory").filter(|_| !is_off(settings))? {
                "user" => (site.config.as_ref()?, "agent-memory", Scope::User),
                "project" => (&site.dir, ".claude/agent-memory", Scope::Project),
                "local" if site.viewpoint == Viewpoint::Personal => {
                    (&site.dir, ".claude/agent-memory-local", Scope::Local)
                }
                _ => return None,
            };
        let role = (Kind::Memory, scope);
        let name = agent.name.replace([':', '/', '\\'], "-");
        let file = reader.find_in(dir, &format!("{folder}/{name}/MEMORY.md"), role)?;
        let whole = reader.document::<PlainText>(&file, role)?;
        let kept = within_limits(whole.0.trim(), &reader.claude().memory);
        Some(Self { file, scope, text: Line::new(&mut reader.files, kept.to_owned()) })
    }
}

fn within_limits<'t>(text: &'t str, limits: &claude_code::Memory) -> &'t str {
    let lines = text.match_indices('\n').nth(limits.max_lines - 1).map_or(text, |(end, _)| &text[..end]);
    if characters(lines) <= limits.max_characters {
        return lines;
    }
    let last_line_end = first_characters(lines, limits.max_characters + 1).rfind('\n');
    last_line_end.map_or(first_characters(lines, limits.max_characters), |end| &lines[..end])
}

/// The variable wins over the setting, both ways.
fn is_off(settings: &Settings) -> bool {
    let is_forced_on = |value: &str| ["0", "false", "no", "off"].iter().any(|word| value.eq_ignore_ascii_case(word));
    settings.is_on(DISABLE_AUTO_MEMORY)
        || (settings.flag("autoMemoryEnabled", false).is_some()
            && !settings.variable(DISABLE_AUTO_MEMORY).is_some_and(is_forced_on))
}

/// `None` when auto memory is off.
pub(super) fn path(site: &Site, settings: &Settings) -> Option<Utf8PathBuf> {
    let records = site.records_dir.as_ref()?;
    if is_off(settings) {
        return None;
    }
    let chosen = settings.memory_dir().and_then(|dir| site.expand(dir.value)).filter(|dir| dir.is_absolute());
    let dir = chosen.unwrap_or_else(|| records.join(memory_dir::MEMORY));
    Some(dir.join("MEMORY.md"))
}
