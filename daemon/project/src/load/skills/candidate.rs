//! A file that may be a skill or a command, and what reading it makes of it.

use std::sync::Arc;

use ctxc_proto::entry::{Kind, Scope};
use ctxc_syntax::text::source::characters;
use rustc_hash::FxHashMap;

use super::Nesting;
use super::lines::SkillLines;
use crate::claude::ClaudeCode;
use crate::documents::skill::SkillFile;
use crate::fs::{Found, ReadFault};
use crate::load::reader::Reader;
use crate::load::settings::Settings;
use crate::load::site::Site;
use crate::model::owner::PluginName;
use crate::model::skill::{Misplacement, Skill, SkillStatus};

pub(super) struct SkillCandidate {
    /// The name without its plugin's prefix.
    pub name: String,
    pub kind: Kind,
    pub scope: Scope,
    pub plugin: Option<Arc<PluginName>>,
    pub file: Found,
    pub misplaced: Option<Misplacement>,
    /// Whether the `name` field counts for more than the folder's name, as when a plugin names the folder itself.
    pub names_itself: bool,
    /// The description in the plugin's manifest.
    pub description: Option<String>,
    /// What the listing adds to the description of a package's skill.
    pub package_note: Option<String>,
}

impl SkillCandidate {
    pub fn full_name(&self) -> String {
        self.prefixed(&self.name)
    }

    fn prefixed(&self, name: &str) -> String {
        let Some(plugin) = &self.plugin else { return name.to_owned() };
        let prefix = format!("{}:", plugin.prefix);
        format!("{prefix}{}", name.strip_prefix(&prefix).unwrap_or(name))
    }

    /// Makes this a package's skill. The notes are in Claude Code's own words, since they are counted.
    pub fn nest(&mut self, Nesting { package, is_taken }: &Nesting) {
        let name = &self.name;
        if is_taken(name) {
            self.package_note = Some(format!(
                " (scoped to {package}/ — use this instead of the unscoped \"{name}\" skill when the files being changed are under {package}/)"
            ));
            self.name = format!("{package}:{name}");
        } else {
            self.package_note =
                Some(format!(" (from {package}/.claude/skills — applies when working on files under {package}/)"));
        }
    }

    pub fn read(mut self, reader: &mut Reader, site: &Site, settings: &Settings) -> Option<Skill> {
        let doc = reader.document::<SkillFile>(&self.file, (self.kind, self.scope))?;
        if self.misplaced == Some(Misplacement::Flat) && !doc.has_skill_frontmatter() {
            return None;
        }
        if self.names_itself
            && let Some(name) = doc.markdown.frontmatter.scalar("name")
        {
            self.name = typeable(name);
        }
        let name = self.full_name();
        let overridden = if self.plugin.is_some() { None } else { settings.skill_override(&name) };
        let status = self.status(&doc, overridden.map(|setting| setting.value));
        let mut missing_links = Vec::new();
        if self.scope == Scope::Project && self.kind == Kind::Skill && self.misplaced.is_none() {
            for (index, link) in doc.links.iter().enumerate() {
                if !link_exists(reader, site, &self.file, &link.target) {
                    missing_links.push(index);
                }
            }
        }
        let summary = self.summary(&doc, reader.claude());
        let SkillLines { name_line, full_line } =
            SkillLines::new(&mut reader.files, &self.label(&doc), &summary, settings);
        let Self { kind, scope, plugin, file, .. } = self;
        Some(Skill {
            name,
            kind,
            scope,
            plugin,
            file,
            doc,
            status,
            overridden_at: overridden.map(|setting| setting.place()),
            summary_length: characters(&summary),
            full_line,
            name_line,
            missing_links,
        })
    }

    fn status(&self, doc: &SkillFile, overridden: Option<&str>) -> SkillStatus {
        if let Some(how) = self.misplaced {
            return SkillStatus::Misplaced(how);
        }
        let frontmatter = &doc.markdown.frontmatter;
        let is_described = self.description.is_some() || doc.is_described();
        let heeds_paths = self.kind == Kind::Skill && self.plugin.is_none() && self.package_note.is_none();
        match SkillStatus::overridden(overridden) {
            SkillStatus::Off => SkillStatus::Off,
            _ if frontmatter.is_true("disable-model-invocation") => SkillStatus::Manual,
            _ if self.plugin.is_some() && !is_described => SkillStatus::Manual,
            status if status.is_listed() && heeds_paths && frontmatter.is_scoped() => SkillStatus::Scoped,
            status => status,
        }
    }

    /// Returns the name in the listing, with the `name` field in parentheses if that differs.
    fn label(&self, doc: &SkillFile) -> String {
        let name = self.full_name();
        let Some(alias) = doc.markdown.frontmatter.scalar("name") else { return name };
        let takes_alias = (self.kind == Kind::Skill || self.plugin.is_some()) && !self.names_itself;
        // A package's skill may have the package before its name.
        let repeats_name = self.package_note.is_some() && name.rsplit(':').next() == Some(alias);
        if !takes_alias || !is_alias(alias) || repeats_name {
            return name;
        }
        let alias = self.prefixed(alias);
        if alias == name { name } else { format!("{name} ({alias})") }
    }

    fn summary(&self, doc: &SkillFile, claude: &ClaudeCode) -> String {
        let fallback = if self.kind == Kind::Skill { "Skill" } else { "Custom command" };
        let summary = match &doc.first_line {
            Some(line) if claude.misreads(&doc.markdown.frontmatter) => line.clone(),
            _ => doc.summary(self.description.as_deref(), fallback),
        };
        summary + self.package_note.as_deref().unwrap_or_default()
    }
}

/// Returns false for a `name` that is a title, which is left out of the line.
fn is_alias(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | ':'))
}

/// Returns the name that a plugin's skill goes by. Claude Code replaces each UTF-16 unit that can't be typed.
pub(super) fn typeable(name: &str) -> String {
    let characters = name.encode_utf16().map(|unit| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii_alphanumeric() || byte == b'_' => char::from(byte),
        _ => '-',
    });
    characters.collect()
}

/// Keeps each file under the first name that leads to it. A file of the project stays the project's, so that a
/// user's own link to it doesn't move the score.
pub(super) fn each_file_once(candidates: Vec<SkillCandidate>) -> Vec<SkillCandidate> {
    let mut kept = Vec::<SkillCandidate>::new();
    let mut positions = FxHashMap::default();
    for candidate in candidates {
        let position = *positions.entry(candidate.file.real.as_str().to_owned()).or_insert(kept.len());
        let Some(first) = kept.get_mut(position) else {
            kept.push(candidate);
            continue;
        };
        let is_as_well_placed = candidate.misplaced.is_none() || first.misplaced.is_some();
        if first.scope != Scope::Project && candidate.scope == Scope::Project && is_as_well_placed {
            first.scope = Scope::Project;
            first.file = candidate.file;
        }
    }
    kept
}

/// The model also finds a path that is written from the project's root.
fn link_exists(reader: &mut Reader, site: &Site, skill: &Found, target: &str) -> bool {
    let bases = [skill.real.parent(), skill.path.parent(), Some(&site.root.real)];
    bases
        .into_iter()
        .flatten()
        .any(|base| !matches!(reader.files.find(&base.join(target)), Err(ReadFault::Absent | ReadFault::DeadLink)))
}
