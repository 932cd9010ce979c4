//! Adding one file, and then all that it imports.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::context::Load;
use ctxc_proto::entry::{Kind, Scope};
use ctxc_syntax::paths::normalized;

use super::Pass;
use crate::claude::versions;
use crate::documents::imports::Import;
use crate::documents::instruction::InstructionFile;
use crate::fs::{Found, ReadFault};
use crate::model::instruction::{ImportOutcome, Instruction, Instructions, Skip};

/// What an import inherits from the file at the start of its chain.
#[derive(Clone, Copy)]
pub(super) struct ChainStart<'a> {
    pub kind: Kind,
    pub scope: Scope,
    pub anchor: &'a Utf8Path,
}

impl Pass<'_, '_> {
    pub(super) fn add(&mut self, file: Found, kind: Kind, start: ChainStart, imported_by: Vec<Utf8PathBuf>) {
        let role = (kind, start.scope);
        if self.has(&file) {
            return;
        }
        if let Some((why, setting)) = self.kept_out(&file, start.scope) {
            return self.skip(file, role, why, Some(setting));
        }
        let Some(doc) = self.reader.document::<InstructionFile>(&file, role) else {
            return;
        };
        let is_scoped = start.kind == Kind::RuleFile && doc.markdown.frontmatter.is_scoped();
        let chain = [&imported_by[..], std::slice::from_ref(&file.path)].concat();
        let base = file.real.parent().unwrap_or(&file.real).to_owned();
        let index = self.found.files.len();
        self.seen.insert(file.real.clone(), index);
        self.found.files.push(Instruction {
            file,
            kind,
            scope: start.scope,
            load: if is_scoped { Load::OnDemand } else { Load::Always },
            doc: doc.clone(),
            imported_by,
            origin: start.kind,
            anchor: start.anchor.to_owned(),
            outcomes: Vec::new(),
            link_outcomes: Vec::new(),
        });
        if start.scope == Scope::Project && self.found.files[index].is_markdown() {
            self.found.files[index].link_outcomes =
                doc.links.iter().map(|link| self.leads_somewhere(&link.target, &base, start.anchor)).collect();
        }
        let outcomes = doc.imports.iter().map(|import| self.follow(import, &base, start, &chain)).collect();
        self.found.files[index].outcomes = outcomes;
    }

    /// Returns `None` for a link that leaves the project.
    /// The model also finds a path that is written from the project's folder or the repository's.
    fn leads_somewhere(&mut self, target: &str, base: &Utf8Path, anchor: &Utf8Path) -> Option<bool> {
        let paths = [base, anchor, &self.site.root.real].map(|dir| normalized(&dir.join(target)));
        if !self.site.contains(&paths[0]) {
            return None;
        }
        let inside: Vec<_> = paths.iter().filter(|path| self.site.contains(path)).collect();
        let files = &mut self.reader.files;
        let exists = inside.iter().any(|path| files.find(path).err() != Some(ReadFault::Absent));
        Some(exists || inside.iter().any(|path| self.uncommitted.covers(files, path)))
    }

    /// An import that may not load is no loss if its file loads anyway, as a rule file above the launch does.
    pub(super) fn excuse_skipped_imports(&self, found: &mut Instructions, is_loaded: impl Fn(&Utf8Path) -> bool) {
        for file in &mut found.files {
            let base = file.file.real.parent().unwrap_or(&file.file.real);
            for (import, outcome) in file.doc.imports.iter().zip(&mut file.outcomes) {
                let is_held_back = matches!(outcome, ImportOutcome::Skipped(Skip::NotApproved | Skip::TooDeep { .. }));
                if is_held_back && self.site.import_path(&import.target, base).is_some_and(|path| is_loaded(&path)) {
                    *outcome = ImportOutcome::Loaded;
                }
            }
        }
    }

    fn has(&self, file: &Found) -> bool {
        self.seen.contains_key(&file.real) || self.in_window.contains(&*file.real)
    }

    fn follow(&mut self, import: &Import, base: &Utf8Path, start: ChainStart, chain: &[Utf8PathBuf]) -> ImportOutcome {
        let role = (Kind::Import, start.scope);
        let Some(path) = self.site.import_path(&import.target, base) else {
            return ImportOutcome::Ignored;
        };
        let found = self.reader.files.find(&path);
        if !found.as_ref().is_ok_and(|file| !file.is_dir)
            && let Some(meant) = self.meant_with_spaces(import, base)
        {
            self.skip(meant, role, Skip::Spaced, None);
            return ImportOutcome::Skipped(Skip::Spaced);
        }
        let file = match found {
            Ok(file) => file,
            Err(ReadFault::Absent | ReadFault::DeadLink)
                if import.looks_like_file && !self.is_personal(&path, chain) =>
            {
                return ImportOutcome::Missing;
            }
            Err(ReadFault::Absent | ReadFault::DeadLink) => return ImportOutcome::Ignored,
            Err(fault) => {
                self.reader.note(&path, role, fault);
                return ImportOutcome::Ignored;
            }
        };
        if self.has(&file) {
            ImportOutcome::Loaded
        } else if file.is_dir {
            // `@docs/` points a reader to a folder; only a file name promises an import.
            if import.looks_like_file { ImportOutcome::Skipped(Skip::Folder) } else { ImportOutcome::Ignored }
        } else if let Some(why) = self.obstacle(import, &file, start.scope, chain.len()) {
            self.skip(file, role, why, None);
            ImportOutcome::Skipped(why)
        } else {
            self.add(file, Kind::Import, start, chain.to_vec());
            ImportOutcome::Loaded
        }
    }

    /// Each person has their own of a file that git ignores, or none. That says nothing where the importer is ignored too.
    fn is_personal(&mut self, path: &Utf8Path, chain: &[Utf8PathBuf]) -> bool {
        let files = &mut self.reader.files;
        self.uncommitted.covers_or_leads_there(files, path)
            && chain.last().is_some_and(|importer| !self.uncommitted.covers(files, importer))
    }

    fn meant_with_spaces(&mut self, import: &Import, base: &Utf8Path) -> Option<Found> {
        let path = self.site.import_path(import.with_spaces.as_ref()?, base)?;
        let file = self.reader.files.find(&path).ok()?;
        if file.is_dir { None } else { Some(file) }
    }

    fn obstacle(&self, import: &Import, file: &Found, scope: Scope, hops: usize) -> Option<Skip> {
        let limits = &self.claude.imports;
        if import.is_punctuated && !limits.drop_punctuation {
            Some(Skip::Punctuated(versions::IMPORT_PUNCTUATION))
        } else if !limits.is_text_type(file.real.extension()) {
            Some(Skip::NotText)
        } else if hops > limits.max_hops {
            Some(Skip::TooDeep { max_hops: limits.max_hops })
        } else if !self.may_load(file, scope) {
            Some(Skip::NotApproved)
        } else {
            None
        }
    }
}
