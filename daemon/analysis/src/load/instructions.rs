//! `CLAUDE.md` files, rule files, and all that they import.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::project::{AGENTS_MD, CLAUDE_LOCAL_MD, CLAUDE_MD};
use ctxc_proto::context::{Kind, Load, Scope};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Viewpoint;
use super::approvals::Approvals;
use super::excludes::Excludes;
use super::misplaced_import::{Candidates, Finder};
use super::place::Place;
use super::settings::Settings;
use super::site::Site;
use super::walk::{Reader, Role};
use crate::fs::{Fault, Found};
use crate::parse::imports::Import;
use crate::parse::instruction::InstructionFile;
use crate::paths::normalized;

const CLAUDE_FILES: [&str; 2] = [CLAUDE_MD, ".claude/CLAUDE.md"];
const AGENTS_FILES: [&str; 2] = [AGENTS_MD, ".claude/AGENTS.md"];

pub(crate) struct Instruction {
    pub file: Found,
    pub kind: Kind,
    pub scope: Scope,
    pub load: Load,
    pub doc: Arc<InstructionFile>,
    /// Outermost first.
    pub imported_by: Vec<Utf8PathBuf>,
    /// The kind of the file at the start of the import chain.
    pub origin: Kind,
    /// What came of each of `doc.imports`.
    outcomes: Vec<ImportOutcome>,
}

impl Instruction {
    pub fn is_always_on(&self) -> bool {
        self.load == Load::Always
    }

    /// As opposed to imported code or data, where `@word` and `/word` mean other things.
    pub fn is_markdown(&self) -> bool {
        self.kind != Kind::Import
            || self.file.real.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
    }

    pub fn imports(&self) -> impl Iterator<Item = (&Import, &ImportOutcome)> {
        self.doc.imports.iter().zip(&self.outcomes)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum ImportOutcome {
    Loaded,
    /// With the files that may have been meant.
    Missing(Candidates),
    Skipped(Skip),
    /// Not a file name, or not for this viewpoint to judge.
    Ignored,
}

/// Why a file that exists doesn't load.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Skip {
    TooDeep {
        max_hops: usize,
    },
    NotApproved,
    NotText,
    Folder,
    Excluded,
    /// An `AGENTS.md` beside a `CLAUDE.md`.
    Superseded,
}

pub(crate) struct Skipped {
    pub file: Found,
    pub kind: Kind,
    pub scope: Scope,
    pub why: Skip,
    /// The pattern in `claudeMdExcludes`.
    pub excluded_at: Option<Place>,
    /// Only a superseded file is read.
    pub doc: Option<Arc<InstructionFile>>,
}

#[derive(Default)]
pub(crate) struct Instructions {
    /// In the order that they are sent.
    pub files: Vec<Instruction>,
    pub skipped: Vec<Skipped>,
}

impl Instructions {
    pub fn read(reader: &mut Reader, site: &Site, settings: &Settings) -> Self {
        let mut pass = Pass {
            reader,
            site,
            excludes: Excludes::of(settings),
            seen: FxHashMap::default(),
            skipped: FxHashSet::default(),
            finder: Finder::new(site),
            found: Self::default(),
        };
        if let Some(managed) = &site.managed {
            pass.add_named(managed, CLAUDE_MD, Scope::Managed);
            pass.add_rule_files(managed, ".claude/rules", Scope::Managed);
        }
        if let Some(config) = &site.config {
            pass.add_named(config, CLAUDE_MD, Scope::User);
            pass.add_rule_files(config, "rules", Scope::User);
        }
        pass.add_ancestry();
        let Pass { mut found, seen, .. } = pass;
        found.skipped.retain(|skipped| !seen.contains_key(&skipped.file.real));
        found
    }

    pub fn always_on(&self) -> impl Iterator<Item = &Instruction> {
        self.files.iter().filter(|file| file.is_always_on())
    }

    pub fn rule_files(&self) -> impl Iterator<Item = &Instruction> {
        self.files.iter().filter(|file| file.kind == Kind::RuleFile)
    }
}

struct Pass<'p, 'r> {
    reader: &'p mut Reader<'r>,
    site: &'p Site,
    excludes: Excludes,
    /// Real path to index in `found.files`.
    seen: FxHashMap<Utf8PathBuf, usize>,
    /// The real paths of `found.skipped`.
    skipped: FxHashSet<Utf8PathBuf>,
    finder: Finder<'p>,
    found: Instructions,
}

impl Pass<'_, '_> {
    fn add_ancestry(&mut self) {
        let site = self.site;
        let is_personal = site.viewpoint == Viewpoint::Personal;
        // A worktree inside its main checkout must not get the checkout's shared files as well.
        let is_shared = |dir: &Found| {
            site.contains(&dir.real) || site.main_checkout.as_ref().is_none_or(|main| !dir.real.starts_with(&main.real))
        };
        let shared_names = |dir: &Found, names: &'static [&'static str; 2]| match (is_shared(dir), site.is_home(dir)) {
            (false, _) => &names[..0],
            (true, true) => &names[..1],
            (true, false) => &names[..],
        };
        let has_claude_md = site.upward.iter().any(|dir| {
            let names = shared_names(dir, &CLAUDE_FILES).iter().chain(is_personal.then_some(&CLAUDE_LOCAL_MD));
            names
                .filter_map(|name| self.reader.files.document_in::<InstructionFile>(dir, name))
                .any(|file| !file.text.is_empty())
        });
        let mut superseded = Vec::new();
        for dir in site.upward.iter().rev() {
            let scope = site.scope_of(dir);
            for name in shared_names(dir, &CLAUDE_FILES) {
                self.add_named(dir, name, scope);
            }
            for name in shared_names(dir, &AGENTS_FILES) {
                if has_claude_md || !self.reader.claude().reads_agents_md {
                    superseded.extend(self.reader.files.find_in(dir, name).ok().map(|file| (file, scope)));
                } else {
                    self.add_named(dir, name, scope);
                }
            }
            if is_shared(dir) && !site.is_home(dir) {
                self.add_rule_files(dir, ".claude/rules", scope);
            }
            if is_personal {
                self.add_named(dir, CLAUDE_LOCAL_MD, Scope::Local);
            }
        }
        for (file, scope) in superseded {
            let Ok(doc) = self.reader.files.document::<InstructionFile>(&file) else { continue };
            // Nothing is lost when the file is empty, or a copy of one that loads.
            let is_lost = !doc.text.is_empty() && self.found.files.iter().all(|loaded| loaded.doc.text != doc.text);
            if is_lost && self.skipped.insert(file.real.clone()) {
                let (kind, why) = (Kind::ClaudeMd, Skip::Superseded);
                self.found.skipped.push(Skipped { file, kind, scope, why, excluded_at: None, doc: Some(doc) });
            }
        }
    }

    fn add_named(&mut self, dir: &Found, name: &str, scope: Scope) {
        let role = (Kind::ClaudeMd, scope);
        if let Some(file) = self.reader.find_in(dir, name, role) {
            self.add(file, role, Kind::ClaudeMd, Vec::new());
        }
    }

    fn add_rule_files(&mut self, dir: &Found, name: &str, scope: Scope) {
        let role = (Kind::RuleFile, scope);
        let Some(top) = self.reader.find_in(dir, name, role) else {
            return;
        };
        let rule_files = self.reader.markdown_below(&top, role);
        self.reader.files.preload::<InstructionFile>(&rule_files);
        for file in rule_files {
            if let Some(&index) = self.seen.get(&file.real) {
                let imported = &mut self.found.files[index];
                imported.kind = if imported.kind == Kind::Import { Kind::RuleFile } else { imported.kind };
            } else if file.real != file.path && !self.may_load(&file, scope) {
                self.skip(file, role, Skip::NotApproved);
            } else if !self.reader.claude().imports.is_text_type(file.real.extension()) {
                self.skip(file, role, Skip::NotText);
            } else {
                self.add(file, role, Kind::RuleFile, Vec::new());
            }
        }
    }

    fn skip(&mut self, file: Found, (kind, scope): Role, why: Skip) -> ImportOutcome {
        if self.skipped.insert(file.real.clone()) {
            let excluded_at = self.excludes.matching(&file).cloned();
            self.found.skipped.push(Skipped { file, kind, scope, why, excluded_at, doc: None });
        }
        ImportOutcome::Skipped(why)
    }

    fn add(&mut self, file: Found, role: Role, origin: Kind, imported_by: Vec<Utf8PathBuf>) {
        let (kind, scope) = role;
        if self.seen.contains_key(&file.real) {
            return;
        }
        if scope != Scope::Managed && self.excludes.matching(&file).is_some() {
            self.skip(file, role, Skip::Excluded);
            return;
        }
        let Some(doc) = self.reader.document::<InstructionFile>(&file, role) else {
            return;
        };
        let is_scoped = origin == Kind::RuleFile && !doc.markdown.frontmatter.narrow_patterns("paths").is_empty();
        let load = if is_scoped { Load::OnDemand } else { Load::Always };
        let chain = [&imported_by[..], std::slice::from_ref(&file.path)].concat();
        let base = file.real.parent().unwrap_or(&file.real).to_owned();
        let index = self.found.files.len();
        self.seen.insert(file.real.clone(), index);
        self.found.files.push(Instruction {
            file,
            kind,
            scope,
            load,
            doc: doc.clone(),
            imported_by,
            origin,
            outcomes: Vec::new(),
        });
        let outcomes = doc.imports.iter().map(|import| self.follow(import, &base, scope, origin, &chain)).collect();
        self.found.files[index].outcomes = outcomes;
    }

    fn follow(
        &mut self,
        import: &Import,
        base: &Utf8Path,
        scope: Scope,
        origin: Kind,
        chain: &[Utf8PathBuf],
    ) -> ImportOutcome {
        let (role, max_hops) = ((Kind::Import, scope), self.reader.claude().imports.max_hops);
        let Some(path) = self.site.expand(&import.target).map(|target| normalized(&base.join(target))) else {
            return ImportOutcome::Ignored;
        };
        if self.site.viewpoint == Viewpoint::Team && !self.site.contains(&path) {
            return ImportOutcome::Ignored;
        }
        let file = match self.reader.files.find(&path) {
            Ok(file) => file,
            Err(Fault::Absent | Fault::DeadLink) if import.looks_like_file => {
                return ImportOutcome::Missing(self.finder.candidates(&mut self.reader.files, base, import));
            }
            Err(Fault::Absent | Fault::DeadLink) => return ImportOutcome::Ignored,
            Err(fault) => {
                self.reader.note(&path, role, fault);
                return ImportOutcome::Ignored;
            }
        };
        if self.seen.contains_key(&file.real) {
            ImportOutcome::Loaded
        } else if file.is_dir {
            // `@docs/` points a reader to a folder; only a file name promises an import.
            if import.looks_like_file { ImportOutcome::Skipped(Skip::Folder) } else { ImportOutcome::Ignored }
        } else if !self.reader.claude().imports.is_text_type(file.real.extension()) {
            self.skip(file, role, Skip::NotText)
        } else if chain.len() > max_hops {
            self.skip(file, role, Skip::TooDeep { max_hops })
        } else if !self.may_load(&file, scope) {
            self.skip(file, role, Skip::NotApproved)
        } else {
            self.add(file, role, origin, chain.to_vec());
            ImportOutcome::Loaded
        }
    }

    /// A file outside the launch directory needs the user's approval.
    fn may_load(&mut self, file: &Found, scope: Scope) -> bool {
        let files = &mut self.reader.files;
        let mut approvals = || {
            let state_file = files.find(self.site.state_file.as_ref()?).ok()?;
            files.document::<Approvals>(&state_file).ok()
        };
        let is_this_project = |dir: &Utf8PathBuf| *dir == self.site.dir.real || dir == self.site.project_key();
        scope == Scope::User
            || file.real.starts_with(&self.site.dir.real)
            || approvals().is_some_and(|approved| approved.0.iter().any(is_this_project))
    }
}
