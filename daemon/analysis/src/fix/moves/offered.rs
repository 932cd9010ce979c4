//! The moves that ctxc offers by itself: those for which the author has said which files the text is about.

use std::cmp::Reverse;

use camino::Utf8Path;
use ctxc_common::project::{AGENTS_MD, CLAUDE_DIR};
use ctxc_project::model::instruction::Instruction;
use ctxc_project::model::markdown_file::MarkdownFile;
use ctxc_project::model::rule_scope::{is_meant_to_be_always_on, scope_key};
use ctxc_proto::entry::Kind;
use ctxc_syntax::paths::relative_link;
use rustc_hash::FxHashSet;

use super::evidence::{self, Evidence};
use super::places::folder_instructions;
use super::{MoveDestination, Passage, Patterns, is_prose};
use crate::fix::markdown::titles::slug;
use crate::fix::{Editor, Fix, FixKind, LazyFix, Phase, moves};

/// The fewest tokens that are worth a question, for a file that stays where it is.
const WORTH_SCOPING_TOKENS: usize = 150;
/// The fewest tokens that are worth a question, for a section or for a file that Claude must decide to read.
pub(crate) const WORTH_A_POINTER_TOKENS: usize = 250;

static SECTION_TO_RULE: FixKind = FixKind { name: "section-to-rule", phase: Phase::Narrow, joined_title: None };
static IMPORT_TO_FOLDER: FixKind = FixKind { name: "import-to-folder", phase: Phase::Narrow, joined_title: None };
static SOURCE_TO_PATH: FixKind = FixKind { name: "import-to-path", phase: Phase::SourceToPath, joined_title: None };
static PROSE_TO_PATH: FixKind = FixKind { phase: Phase::ById, ..SOURCE_TO_PATH };

/// Returns the patterns that a rule file gives under a key such as `globs`, and else what the text names.
pub(crate) fn evidence_for(editor: &Editor, passage: &Passage) -> Option<Evidence> {
    if passage.is_rule_file()
        && !is_meant_to_be_always_on(passage.file)
        && let Some(key) = scope_key(passage.file)
    {
        return Some(Evidence { patterns: Patterns::written_in(passage.file, &key.name), weakness: None });
    }
    evidence::in_text(passage.own_text(), editor.safety.indexes.layout())
}

/// Writes the move, with any weakness of the evidence as a grave doubt.
pub(crate) fn on_evidence(
    editor: &Editor,
    passage: &Passage,
    to: &MoveDestination,
    evidence: &Evidence,
) -> Option<Fix> {
    Some(moves::write(editor, passage, to).ok()?.grave_doubt(evidence.weakness.map(str::to_owned)))
}

/// Offers to scope each section of the file that says which files it is about.
pub(crate) fn section_offers(file: &Instruction) -> Option<LazyFix> {
    if !is_for_agents(file) || file.doc.tokens.current < WORTH_A_POINTER_TOKENS && file.doc.imports.is_empty() {
        return None;
    }
    Some(LazyFix::for_file(&SECTION_TO_RULE, &file.file, |editor, real| {
        move_sections(editor, real).unwrap_or_default()
    }))
}

/// A document that is only imported is also for people, and keeps its sections.
fn is_for_agents(file: &Instruction) -> bool {
    let is_among_its_files = file.path().strip_prefix(&file.anchor).is_ok_and(|path| path.starts_with(CLAUDE_DIR));
    file.is_markdown() && (file.kind != Kind::Import || is_among_its_files || file.path().ends_with(AGENTS_MD))
}

/// Returns the moves with the largest first. A section that no plan can take may have subsections that one can.
fn move_sections(editor: &Editor, real: &Utf8Path) -> Option<Vec<Fix>> {
    let whole = Passage::whole(editor, editor.instruction(real)?).ok()?;
    let mut fixes = Vec::new();
    let mut slugs = FxHashSet::default();
    let mut planned_until = 0;
    for chapter in whole.text.structure().chapters.iter().filter(|chapter| !chapter.is_title) {
        let Some(slug) = slug(&chapter.title) else { continue };
        if chapter.span.start < planned_until || slugs.contains(&slug) {
            continue;
        }
        let Some(fix) = move_section(editor, &whole.section(chapter)) else { continue };
        if !fix.is_by_hand_only {
            planned_until = chapter.span.end;
        }
        fixes.push(Fix { key: format!("{}#{slug}", editor.show(whole.file.path())), ..fix });
        slugs.insert(slug);
    }
    fixes.sort_by_key(|fix| Reverse(fix.estimated_saving));
    Some(fixes)
}

/// Moves a section to a rule file, unless its one folder has a `CLAUDE.md` already, or only such a file can do the job.
fn move_section(editor: &Editor, section: &Passage) -> Option<Fix> {
    let evidence = evidence::in_text(section.own_text(), editor.safety.indexes.layout())?;
    let patterns = &evidence.patterns;
    let has_imports = !section.dependents(editor).is_empty();
    if section.own_tokens(editor) < WORTH_A_POINTER_TOKENS && !has_imports {
        return None;
    }
    let folders = MoveDestination::Folders(patterns.clone());
    if patterns.has_folder_that_is_no_pattern() {
        return if patterns.are_folders() { on_evidence(editor, section, &folders, &evidence) } else { None };
    }
    let is_one_folder = patterns.len() == 1 && patterns.are_folders();
    if is_one_folder
        && (has_imports || patterns.iter().all(|folder| fits_existing_file(editor, section, folder)))
        && let Some(fix) = on_evidence(editor, section, &folders, &evidence)
        && !fix.is_by_hand_only
    {
        return Some(fix);
    }
    on_evidence(editor, section, &MoveDestination::Paths(patterns.clone()), &evidence)
}

/// Whether the folder has instructions of its own to add the section to. The section of a rule file never goes there,
/// because it has that file's topic, which the name of a new rule file can keep.
fn fits_existing_file(editor: &Editor, section: &Passage, folder: &str) -> bool {
    section.file.kind != Kind::RuleFile && !editor.is_free(&folder_instructions(editor, folder, section.file))
}

/// Offers to have an imported document about some folders imported by their own `CLAUDE.md` files instead.
pub(crate) fn folder_offer(file: &Instruction) -> Option<LazyFix> {
    let is_large = file.doc.tokens.current >= WORTH_SCOPING_TOKENS || !file.doc.imports.is_empty();
    if file.kind != Kind::Import || !file.is_markdown() || !is_large {
        return None;
    }
    Some(LazyFix::for_file(&IMPORT_TO_FOLDER, &file.file, import_in_folders))
}

fn import_in_folders(editor: &Editor, real: &Utf8Path) -> Option<Fix> {
    let document = Passage::whole(editor, editor.instruction(real)?).ok()?;
    let layout = editor.safety.indexes.layout();
    let place = relative_link("".into(), real.strip_prefix(&editor.loaded.site.dir.real).ok()?);
    let text = document.own_text();
    let evidence = evidence::in_place(&place, text, layout).or_else(|| evidence::in_text(text, layout))?;
    if !evidence.patterns.are_folders() {
        return None;
    }
    let fix = on_evidence(editor, &document, &MoveDestination::Folders(evidence.patterns.clone()), &evidence)?;
    Some(Fix { key: editor.show(document.file.path()), ..fix })
}

/// Offers to make the import of a file a plain path. `leaving` starts with that file, and has all that would go with it.
pub(crate) fn path_offer(leaving: &[&Instruction]) -> LazyFix {
    let kind = if leaving.iter().any(|file| is_prose(&file.file.real)) { &PROSE_TO_PATH } else { &SOURCE_TO_PATH };
    LazyFix::for_file(kind, &leaving[0].file, |editor, real| {
        let imported = Passage::whole(editor, editor.instruction(real)?).ok()?;
        let fix = moves::write(editor, &imported, &MoveDestination::Document(real.to_owned())).ok()?;
        Some(Fix { key: editor.show(imported.file.path()), ..fix })
    })
}
