//! The fix that points a broken import at the one file that it can have meant.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use camino::Utf8Path;
use ctxc_project::documents::imports::Import;
use ctxc_project::model::instruction::ImportOutcome;
use ctxc_syntax::paths::normalized;
use ctxc_syntax::text::lines::Lines;
use rustc_hash::FxHashMap;

use crate::fix::FileText;
use crate::probes::misplaced_import::{ImportCandidate, ImportCandidates};
use crate::prose::file_names::{is_common_file_name, is_in_side_folder};
use crate::prose::intent::{self, AuthorIntent};
use crate::rules::prelude::*;

static IMPORT: FixKind = FixKind {
    name: "import",
    phase: Phase::Import,
    joined_title: Some(|count, file| format!("Repair {count} imports in {file}")),
};

/// The repairs of one file: one for each broken path, however often it stands there.
pub(super) struct ImportRepairs<'a> {
    importer: Rc<Importer>,
    by_target: FxHashMap<&'a str, Vec<Import>>,
}

impl<'a> ImportRepairs<'a> {
    pub fn new(file: &'a Instruction) -> Self {
        let mut by_target = FxHashMap::<_, Vec<_>>::default();
        for (import, outcome) in file.imports() {
            if matches!(outcome, ImportOutcome::Missing) {
                by_target.entry(&*import.target).or_default().push(import.clone());
            }
        }
        let importer = Importer { file: file.file.clone(), doubt: OnceCell::new(), doubt_by_line: RefCell::default() };
        Self { importer: Rc::new(importer), by_target }
    }

    /// Returns the repair of the import's path, but only for the first import of that path.
    pub fn take(&mut self, import: &Import, candidates: &ImportCandidates) -> Option<LazyFix> {
        let repair = ImportRepair {
            imports: self.by_target.remove(&*import.target)?,
            meant: candidates.only()?.clone(),
            importer: self.importer.clone(),
            is_search_complete: candidates.is_complete,
        };
        Some(LazyFix::new(&IMPORT, move |editor| repair.write(editor)))
    }
}

struct ImportRepair {
    importer: Rc<Importer>,
    /// Every import of the broken path. There is at least one.
    imports: Vec<Import>,
    meant: ImportCandidate,
    /// Whether the whole project was searched, so that no other file can have been meant.
    is_search_complete: bool,
}

impl ImportRepair {
    fn write(&self, editor: &Editor) -> Option<Fix> {
        let file = &self.importer.file;
        let target = &self.imports[0].target;
        let text = editor.text(&file.real)?;
        let splices: Vec<_> = self.imports.iter().map(|import| splice(import, &self.meant.link)).collect();
        let title = format!("Import @{} instead of @{target} in {}", self.meant.link, editor.show(&file.path));
        let fix = Fix::new(format!("{}:{target}", file.path), title, [editor.splice(file, splices)?])
            .doubts(self.doubt_about_guess(editor))
            .doubts(editor.safety.doubt_about_loading(&self.meant.file, &file.real))
            .doubts(self.imports.iter().filter_map(|import| self.importer.doubt_about_line(&text, import.line)))
            .doubts(self.importer.doubt_about_file(&text));
        Some(fix)
    }

    fn doubt_about_guess(&self, editor: &Editor) -> Option<&'static str> {
        let site = &editor.loaded.site;
        let import = &self.imports[0];
        let meant = &self.meant;
        let written_path = normalized(&self.importer.file.real.with_file_name(&import.target));
        if !site.contains(&written_path) {
            Some("The import leaves the project, perhaps for a file that only this machine lacks.")
        } else if editor.safety.is_ignored(&written_path) {
            Some("git ignores the path that is imported, so it may be a file that only some machines have.")
        } else if !is_document(&meant.file.real) {
            Some("Only the file's name matches, and it is code or data rather than a document.")
        } else if !meant.is_same_path && !is_likely_same_file(import.meant_target(), &site.show(&meant.file.path)) {
            Some("Only the file's name matches, so it may be a different one.")
        } else if !self.is_search_complete {
            Some("The project is too large to search for other files of that name.")
        } else {
            None
        }
    }
}

/// Replaces the import's path with `meant`, and sets apart any text that ran into the path.
fn splice(import: &Import, meant: &str) -> Splice {
    let run_on = &import.target[import.meant_target().len()..];
    let gap = if run_on.is_empty() { "" } else { " " };
    // An import must start with an ASCII character.
    let dot = if meant.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '.') { "" } else { "./" };
    Splice { range: import.span.clone(), replacement: [dot, meant, gap, run_on].concat() }
}

fn is_document(path: &Utf8Path) -> bool {
    path.extension().is_some_and(|extension| matches!(&*extension.to_lowercase(), "md" | "txt" | "rst"))
}

/// Whether the found path ends with the written one, which is distinctive, and lies among the live documents.
fn is_likely_same_file(written: &str, found: &str) -> bool {
    let written = written.to_lowercase();
    let found = found.to_lowercase();
    Utf8Path::new(&found).ends_with(written.trim_start_matches("./"))
        && !is_common_file_name(&written)
        && !is_in_side_folder(&found)
}

/// The file with the broken imports. It can have thousands, so the doubts that its words raise are worked out once.
struct Importer {
    file: Found,
    doubt: OnceCell<Option<String>>,
    doubt_by_line: RefCell<FxHashMap<usize, Option<String>>>,
}

impl Importer {
    fn doubt_about_file(&self, text: &FileText) -> Option<String> {
        self.doubt.get_or_init(|| AuthorIntent::read(text.body()).doubt_about_any_change()).clone()
    }

    /// Returns a doubt if the import's line, or one of the two above it, says that the file may be absent.
    fn doubt_about_line(&self, text: &FileText, line: usize) -> Option<String> {
        let mut doubts = self.doubt_by_line.borrow_mut();
        let doubt = doubts.entry(line).or_insert_with(|| {
            let lines = text.lines(Lines { first: line.saturating_sub(2).max(1), last: line });
            // The words inside a path say nothing about the author's intent.
            intent::doubt_about_import(&pattern!(r"@[!-~]+").replace_all(lines, "@…"))
        });
        doubt.clone()
    }
}
