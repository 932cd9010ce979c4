//! A file that may be a skill or a command, and what reading it makes of it.

use std::sync::Arc;

use ctxc_proto::context::{Kind, Scope};
use ctxc_syntax::text::source::characters;
use rustc_hash::FxHashMap;

use super::{Misplacement, Nesting, Skill, Standing};
use crate::claude::ClaudeCode;
use crate::documents::skill::SkillFile;
use crate::fs::{Fault, Found};
use crate::load::plugins::PluginName;
use crate::load::settings::Settings;
use crate::load::site::Site;
use crate::load::walk::Reader;
use crate::window::listing::Line;

pub(super) struct Candidate {
    /// Without its plugin's.
    pub name: String,
    pub kind: Kind,
    pub scope: Scope,
    pub plugin: Option<Arc<PluginName>>,
    pub file: Found,
    pub misplaced: Option<Misplacement>,
    /// A plugin names its folder itself, so its `name` field counts for more than the folder's name.
    pub names_itself: bool,
    /// From its plugin's manifest.
    pub description: Option<String>,
    /// What the listing adds to the description of a package's skill.
    pub package_note: Option<String>,
}

impl Candidate {
    pub fn full_name(&self) -> String {
        self.prefixed(&self.name)
    }

    fn prefixed(&self, name: &str) -> String {
        let Some(plugin) = &self.plugin else { return name.to_owned() };
        let prefix = format!("{}:", plugin.prefix);
        format!("{prefix}{}", name.strip_prefix(&prefix).unwrap_or(name))
    }

    /// The notes are Claude Code's own wording, since they are counted.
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
        if let Some(name) = doc.markdown.frontmatter.scalar("name").filter(|_| self.names_itself) {
            self.name = typeable(name);
        }
        let name = self.full_name();
        let overridden = if self.plugin.is_some() { None } else { settings.skill_override(&name) };
        let standing = self.standing(&doc, overridden.map(|setting| setting.value));
        let mut missing_links = Vec::new();
        if self.scope == Scope::Project && self.kind == Kind::Skill && self.misplaced.is_none() {
            let is_missing = |&at: &usize| !link_exists(reader, site, &self.file, &doc.links[at].target);
            missing_links.extend((0..doc.links.len()).filter(is_missing));
        }
        let summary = self.summary(&doc, reader.claude());
        let (name_line, full_line) = Line::pair(&mut reader.files, self.label(&doc), &summary, settings);
        let Self { kind, scope, plugin, file, .. } = self;
        Some(Skill {
            name,
            kind,
            scope,
            plugin,
            file,
            doc,
            standing,
            overridden_at: overridden.map(|setting| setting.place()),
            summary_length: characters(&summary),
            full_line,
            name_line,
            missing_links,
        })
    }

    fn standing(&self, doc: &SkillFile, overridden: Option<&str>) -> Standing {
        if let Some(how) = self.misplaced {
            return Standing::Misplaced(how);
        }
        let frontmatter = &doc.markdown.frontmatter;
        let is_described = self.description.is_some() || doc.is_described();
        let heeds_paths = self.kind == Kind::Skill && self.plugin.is_none() && self.package_note.is_none();
        match Standing::overridden(overridden) {
            Standing::Off => Standing::Off,
            _ if frontmatter.is_true("disable-model-invocation") => Standing::Manual,
            _ if self.plugin.is_some() && !is_described => Standing::Manual,
            standing if standing.is_listed() && heeds_paths && frontmatter.is_scoped() => Standing::Scoped,
            standing => standing,
        }
    }

    fn label(&self, doc: &SkillFile) -> String {
        let name = self.full_name();
        let takes_alias = (self.kind == Kind::Skill || self.plugin.is_some()) && !self.names_itself;
        let alias = doc.markdown.frontmatter.scalar("name").filter(|alias| takes_alias && is_alias(alias));
        // A package's skill may have the package before its name.
        let alias = alias.filter(|alias| self.package_note.is_none() || name.rsplit(':').next() != Some(alias));
        match alias.map(|alias| self.prefixed(alias)) {
            Some(alias) if alias != name => format!("{name} ({alias})"),
            _ => name,
        }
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

/// Any other `name` is a title, and is left out of the line.
fn is_alias(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | ':'))
}

/// The name that a plugin's skill goes by.
pub(super) fn typeable(name: &str) -> String {
    let plain = |unit| u8::try_from(unit).ok().filter(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    name.encode_utf16().map(|unit| plain(unit).map_or('-', char::from)).collect()
}

/// Under the first name that leads to it. A file of the project stays the project's, so that a
/// user's own link to it doesn't move the score.
pub(super) fn each_file_once(candidates: Vec<Candidate>) -> Vec<Candidate> {
    let (mut kept, mut positions) = (Vec::<Candidate>::new(), FxHashMap::default());
    for candidate in candidates {
        let position = *positions.entry(candidate.file.real.as_str().to_owned()).or_insert(kept.len());
        match kept.get_mut(position) {
            None => kept.push(candidate),
            Some(first)
                if first.scope != Scope::Project
                    && candidate.scope == Scope::Project
                    && (candidate.misplaced.is_none() || first.misplaced.is_some()) =>
            {
                (first.scope, first.file) = (Scope::Project, candidate.file);
            }
            Some(_) => {}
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
        .any(|base| !matches!(reader.files.find(&base.join(target)), Err(Fault::Absent | Fault::DeadLink)))
}
