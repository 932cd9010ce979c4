//! The import is pointed at the one file that it can have meant.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use camino::Utf8Path;
use ctxc_project::documents::imports::Import;
use ctxc_project::load::instructions::ImportOutcome;
use ctxc_syntax::paths::normalized;
use ctxc_syntax::text::lines::Lines;
use rustc_hash::FxHashMap;

use crate::fix::FileText;
use crate::probes::misplaced_import::{Candidate, Candidates};
use crate::prose::intent::{self, Wording};
use crate::rules::prelude::*;

static IMPORT: FixKind = FixKind {
    name: "import",
    phase: Phase::Import,
    joined_title: Some(|count, file| format!("Repair {count} imports in {file}")),
};

/// Those of one file: one for each broken path, however often it stands there.
pub(super) struct Repairs<'a> {
    importer: Rc<Importer>,
    by_target: FxHashMap<&'a str, Vec<Import>>,
}

/// A file can have thousands of imports, so what its words say is worked out once.
struct Importer {
    file: Found,
    doubt: OnceCell<Option<String>>,
    doubt_by_line: RefCell<FxHashMap<usize, Option<String>>>,
}

impl<'a> Repairs<'a> {
    pub fn of(file: &'a Instruction) -> Self {
        let mut by_target = FxHashMap::<_, Vec<_>>::default();
        for (import, _) in file.imports().filter(|(_, outcome)| matches!(outcome, ImportOutcome::Missing)) {
            by_target.entry(&*import.target).or_default().push(import.clone());
        }
        let importer = Importer { file: file.file.clone(), doubt: OnceCell::new(), doubt_by_line: RefCell::default() };
        Self { importer: Rc::new(importer), by_target }
    }

    /// Only the first import of a path gets it.
    pub fn take(&mut self, import: &Import, candidates: &Candidates) -> Option<LazyFix> {
        let (imports, meant) = (self.by_target.remove(&*import.target)?, candidates.only()?.clone());
        let (importer, is_only_one) = (self.importer.clone(), candidates.is_complete);
        Some(LazyFix::new(&IMPORT, move |editor| repair(editor, &importer, &imports, &meant, is_only_one)))
    }
}

fn repair(
    editor: &Editor,
    importer: &Importer,
    imports: &[Import],
    meant: &Candidate,
    is_only_one: bool,
) -> Option<Fix> {
    let (file, target) = (&importer.file, &imports[0].target);
    let text = editor.text(&file.real)?;
    let splices: Vec<_> = imports.iter().map(|import| splice(import, &meant.link)).collect();
    let title = format!("Import @{} instead of @{target} in {}", meant.link, editor.show(&file.path));
    let fix = Fix::new(format!("{}:{target}", file.path), title, [editor.splice(file, splices)?])
        .doubts(of_guess(editor, file, &imports[0], meant, is_only_one))
        .doubts(editor.safety.of_loading(&meant.file, &file.real))
        .doubts(imports.iter().filter_map(|import| importer.of_line(&text, import.line)))
        .doubts(importer.doubt.get_or_init(|| Wording::of(text.body()).to_be_as_it_is()));
    Some(fix)
}

fn splice(import: &Import, meant: &str) -> Splice {
    let run_on = &import.target[import.meant_target().len()..];
    let gap = if run_on.is_empty() { "" } else { " " };
    // An import must start with an ASCII character.
    let dot = if meant.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '.') { "" } else { "./" };
    Splice { range: import.span.clone(), replacement: [dot, meant, gap, run_on].concat() }
}

impl Importer {
    /// The import's line and the two above it, less the paths, whose words say nothing.
    fn of_line(&self, text: &FileText, line: usize) -> Option<String> {
        let judge = || {
            let around = text.lines(Lines { first: line.saturating_sub(2).max(1), last: line });
            intent::to_be_absent(&pattern!(r"@[!-~]+").replace_all(around, "@…"))
        };
        self.doubt_by_line.borrow_mut().entry(line).or_insert_with(judge).clone()
    }
}

fn of_guess(
    editor: &Editor,
    file: &Found,
    import: &Import,
    meant: &Candidate,
    is_only_one: bool,
) -> Option<&'static str> {
    let site = &editor.loaded.site;
    let named = normalized(&file.real.with_file_name(&import.target));
    let is_document =
        meant.file.real.extension().is_some_and(|end| matches!(&*end.to_lowercase(), "md" | "txt" | "rst"));
    if !site.contains(&named) {
        Some("The import leaves the project, perhaps for a file that only this machine lacks.")
    } else if editor.safety.is_ignored(&named) {
        Some("git ignores the path that is imported, so it may be a file that only some machines have.")
    } else if !is_document {
        Some("Only the file's name matches, and it is code or data rather than a document.")
    } else if !meant.is_same_path && !is_plain_namesake(import.meant_target(), &site.show(&meant.file.path)) {
        Some("Only the file's name matches, so it may be a different one.")
    } else if !is_only_one {
        Some("The project is too large to search for other files of that name.")
    } else {
        None
    }
}

/// The written path is the end of the found one, has a name of its own, and was not put away.
fn is_plain_namesake(written: &str, found: &str) -> bool {
    let (written, found) = (written.to_lowercase(), found.to_lowercase());
    let is_common =
        pattern!(r"^(?:readme|index|claude|agents|skill|changelog|license|notes|todo)\.").is_match(&written);
    let is_put_away = pattern!(
        r"(?:^|/)(?:_[^/]*|archived?|old|legacy|deprecated|backups?|drafts?|examples?|samples?|templates?|fixtures|tests?|testdata|third.party|skills|agents|commands)/"
    );
    Utf8Path::new(&found).ends_with(written.trim_start_matches("./")) && !is_common && !is_put_away.is_match(&found)
}
