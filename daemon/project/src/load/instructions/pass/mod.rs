//! Which files Claude Code looks for in each folder.

mod following;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::project::{AGENTS_MD, CLAUDE_LOCAL_MD, CLAUDE_MD};
use ctxc_proto::entry::{Kind, Scope};
use rustc_hash::{FxHashMap, FxHashSet};

use self::following::ChainStart;
use crate::claude::{ClaudeCode, LATEST, versions};
use crate::documents::instruction::InstructionFile;
use crate::fs::Found;
use crate::load::Viewpoint;
use crate::load::denials::ReadDenials;
use crate::load::excludes::Excludes;
use crate::load::reader::{Reader, Role};
use crate::load::settings::Settings;
use crate::load::site::Site;
use crate::load::uncommitted::Uncommitted;
use crate::model::instruction::{Instructions, Skip, SkippedInstruction};
use crate::model::place::Place;

const CLAUDE_FILES: [&str; 2] = [CLAUDE_MD, ".claude/CLAUDE.md"];
const AGENTS_FILES: [&str; 2] = [AGENTS_MD, ".claude/AGENTS.md"];
const RULES_DIR: &str = ".claude/rules";

/// One pass over the folders of a launch, which gathers their instruction files.
pub struct Pass<'p, 'r> {
    pub reader: &'p mut Reader<'r>,
    site: &'p Site,
    settings: &'p Settings,
    claude: &'static ClaudeCode,
    excludes: Excludes,
    denials: ReadDenials,
    uncommitted: Uncommitted<'p>,
    found: Instructions,
    /// The index in `found.files` for each real path.
    seen: FxHashMap<Utf8PathBuf, usize>,
    /// The real paths of `found.skipped`.
    skipped: FxHashSet<Utf8PathBuf>,
    /// Files that are skipped, but lost only if no file with the same text loads.
    replaceable: Vec<SkippedInstruction>,
    /// The real paths of what was sent before this pass.
    in_window: FxHashSet<&'p Utf8Path>,
}

impl<'p, 'r> Pass<'p, 'r> {
    pub fn new(reader: &'p mut Reader<'r>, site: &'p Site, settings: &'p Settings) -> Self {
        Self {
            // Teammates get the same score, whichever version each of them runs.
            claude: if site.viewpoint == Viewpoint::Team { &LATEST } else { reader.claude() },
            excludes: Excludes::read(&mut reader.files, settings),
            denials: ReadDenials::read(&mut reader.files, site, settings),
            uncommitted: Uncommitted::new(site),
            found: Instructions::default(),
            seen: FxHashMap::default(),
            skipped: FxHashSet::default(),
            replaceable: Vec::new(),
            in_window: FxHashSet::default(),
            reader,
            site,
            settings,
        }
    }

    pub fn at_launch(mut self) -> Instructions {
        let site = self.site;
        let own_dirs = [(&site.managed, RULES_DIR, Scope::Managed), (&site.config, "rules", Scope::User)];
        for (dir, rules, scope) in own_dirs {
            let Some(dir) = dir else { continue };
            self.add_named(dir, CLAUDE_MD, scope);
            self.add_rule_files(dir, rules, scope, &site.dir.real);
        }
        let has_claude_md = site.upward.iter().any(|dir| self.has_claude_md(dir));
        for dir in site.upward.iter().rev() {
            self.add_folder(dir, has_claude_md);
        }
        Instructions { has_claude_md, ..self.take() }
    }

    /// Makes this a pass for the folders below the launch directory.
    pub fn after(mut self, launch: &'p Instructions) -> Self {
        self.in_window = launch.always_on().map(|file| &*file.file.real).collect();
        self
    }

    /// Returns what the first read of a file in this folder adds.
    pub fn below(&mut self, dir: &Found, launch: &Instructions) -> Instructions {
        let has_claude_md = launch.has_claude_md || self.has_claude_md(dir);
        self.add_folder(dir, has_claude_md);
        self.take()
    }

    /// Returns what was found, and leaves the pass ready for another folder.
    fn take(&mut self) -> Instructions {
        let mut found = std::mem::take(&mut self.found);
        let seen = std::mem::take(&mut self.seen);
        for mut skipped in std::mem::take(&mut self.replaceable) {
            let Ok(doc) = self.reader.files.document::<InstructionFile>(&skipped.file) else { continue };
            let is_lost = !doc.text.is_empty() && found.files.iter().all(|loaded| loaded.doc.text != doc.text);
            if is_lost && self.skipped.insert(skipped.file.real.clone()) {
                skipped.doc = Some(doc);
                found.skipped.push(skipped);
            }
        }
        self.skipped.clear();
        self.excuse_skipped_imports(&mut found, |path| seen.contains_key(path));
        found.skipped.retain(|SkippedInstruction { file, .. }| {
            !seen.contains_key(&file.real) && !self.in_window.contains(&*file.real)
        });
        found
    }

    fn add_folder(&mut self, dir: &Found, has_claude_md: bool) {
        let scope = self.site.folder_scope(dir);
        if self.site.is_beside_worktree(dir) {
            self.note_beside_worktree(dir, scope);
        } else {
            for name in self.names_in(dir, &CLAUDE_FILES) {
                self.add_named(dir, name, scope);
            }
            for name in self.names_in(dir, &AGENTS_FILES) {
                self.add_agents_md(dir, name, scope, has_claude_md);
            }
            if self.reads_claude_dir(dir) {
                self.add_rule_files(dir, RULES_DIR, scope, &dir.path);
            }
        }
        if self.site.viewpoint == Viewpoint::Personal {
            self.add_named(dir, CLAUDE_LOCAL_MD, Scope::Local);
        }
    }

    fn reads_claude_dir(&self, dir: &Found) -> bool {
        !self.site.is_home(dir) || self.claude.home_claude_dir_is_an_ancestor
    }

    fn names_in(&self, dir: &Found, names: &'static [&'static str; 2]) -> &'static [&'static str] {
        if self.reads_claude_dir(dir) { names } else { &names[..1] }
    }

    /// A `CLAUDE.md` that is empty or kept out doesn't count, nor does the user's own.
    fn has_claude_md(&mut self, dir: &Found) -> bool {
        let shared = if self.site.is_beside_worktree(dir) {
            &[]
        } else if self.site.is_home(dir) {
            &[CLAUDE_MD][..]
        } else {
            &CLAUDE_FILES
        };
        shared.iter().any(|name| self.has_text(dir, name))
            || self.site.viewpoint == Viewpoint::Personal && self.has_text(dir, CLAUDE_LOCAL_MD)
    }

    fn has_text(&mut self, dir: &Found, name: &str) -> bool {
        let Ok(file) = self.reader.files.find_in(dir, name) else { return false };
        self.kept_out(&file, Scope::Project).is_none()
            && self.reader.files.document::<InstructionFile>(&file).is_ok_and(|doc| !doc.text.is_empty())
    }

    fn add_named(&mut self, dir: &Found, name: &str, scope: Scope) {
        let role = (Kind::ClaudeMd, scope);
        if let Some(file) = self.reader.find_in(dir, name, role) {
            self.add(file, Kind::ClaudeMd, ChainStart { kind: Kind::ClaudeMd, scope, anchor: &dir.path }, Vec::new());
        }
    }

    fn add_agents_md(&mut self, dir: &Found, name: &str, scope: Scope, has_claude_md: bool) {
        let choice = self.settings.instruction_files();
        let why = match choice.map(|choice| choice.value) {
            Some("claude-md") => Skip::SwitchedOff,
            mode if has_claude_md && mode != Some("claude-md-and-agents-md") => Skip::Superseded,
            _ if !self.claude.reads_agents_md => Skip::AgentsMdUnknown(versions::AGENTS_MD),
            _ => return self.add_named(dir, name, scope),
        };
        if let Ok(file) = self.reader.files.find_in(dir, name) {
            let setting = if why == Skip::SwitchedOff { choice.map(|choice| choice.place()) } else { None };
            self.replaceable.push(SkippedInstruction { file, kind: Kind::ClaudeMd, scope, why, setting, doc: None });
        }
    }

    fn note_beside_worktree(&mut self, dir: &Found, scope: Scope) {
        for name in CLAUDE_FILES {
            if let Ok(file) = self.reader.files.find_in(dir, name) {
                self.replaceable.push(beside_worktree(file, Kind::ClaudeMd, scope));
            }
        }
        let Some(top) = self.reader.files.dir_in(dir, RULES_DIR) else { return };
        for file in self.reader.markdown_below(&top, (Kind::RuleFile, scope)) {
            self.replaceable.push(beside_worktree(file, Kind::RuleFile, scope));
        }
    }

    fn add_rule_files(&mut self, dir: &Found, name: &str, scope: Scope, anchor: &Utf8Path) {
        let role = (Kind::RuleFile, scope);
        let Some(top) = self.reader.find_in(dir, name, role) else {
            return;
        };
        let rule_files = self.reader.markdown_below(&top, role);
        self.reader.files.preload::<InstructionFile>(&rule_files);
        for file in rule_files {
            if let Some(&index) = self.seen.get(&file.real) {
                let imported = &mut self.found.files[index];
                if imported.kind == Kind::Import {
                    imported.kind = Kind::RuleFile;
                }
            } else if file.real != file.path && !self.may_load(&file, scope) {
                self.skip(file, role, Skip::NotApproved, None);
            } else if !self.claude.imports.is_text_type(file.real.extension()) {
                self.skip(file, role, Skip::NotText, None);
            } else {
                self.add(file, Kind::RuleFile, ChainStart { kind: Kind::RuleFile, scope, anchor }, Vec::new());
            }
        }
    }

    /// Returns the setting that keeps a file out, if one does.
    fn kept_out(&self, file: &Found, scope: Scope) -> Option<(Skip, Place)> {
        if scope == Scope::Managed {
            return None;
        }
        if let Some(place) = self.excludes.matching(file) {
            return Some((Skip::Excluded, place.clone()));
        }
        if scope == Scope::User || !self.claude.read_denials_drop_instructions {
            return None;
        }
        Some((Skip::Denied, self.denials.matching(file)?.clone()))
    }

    fn skip(&mut self, file: Found, (kind, scope): Role, why: Skip, setting: Option<Place>) {
        if self.skipped.insert(file.real.clone()) {
            self.found.skipped.push(SkippedInstruction { file, kind, scope, why, setting, doc: None });
        }
    }

    /// A file outside the launch directory needs the user's approval.
    fn may_load(&self, file: &Found, scope: Scope) -> bool {
        scope == Scope::User
            || file.real.starts_with(&self.site.dir.real)
            || self.settings.user_state.approves_outside_imports(self.site.project_key())
    }
}

fn beside_worktree(file: Found, kind: Kind, scope: Scope) -> SkippedInstruction {
    SkippedInstruction { file, kind, scope, why: Skip::BesideWorktree, setting: None, doc: None }
}
