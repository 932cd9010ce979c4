//! The moves that are left to the user when a plan falls short of its target.

use std::cmp::Reverse;

use ctxc_proto::edit::{self, Destination, Suggestion};
use ctxc_syntax::paths::normalized;

use super::sections::{sections_in, sent_files};
use super::{destination, ensure_belongs_to_project, headings};
use crate::fix::Editor;
use crate::fix::moves::imports::is_main_file;
use crate::fix::moves::offered::{WORTH_A_POINTER_TOKENS, evidence_for};
use crate::fix::moves::{self, Passage, free_document_path};

const MAX_SUGGESTIONS: usize = 5;
/// The most texts that are tried. A text that is refused mostly is so for a reason that holds for its whole file.
const MAX_TRIED: usize = 40;

/// Suggests moves for the largest texts that can move, none of them inside another.
pub fn largest(editor: &Editor) -> Vec<Suggestion> {
    let mut sized: Vec<_> =
        own_texts(editor).into_iter().map(|passage| (passage.own_tokens(editor), passage)).collect();
    sized.retain(|(tokens, _)| *tokens >= WORTH_A_POINTER_TOKENS);
    sized.sort_by_key(|(tokens, _)| Reverse(*tokens));
    let suggestions = sized.iter().take(MAX_TRIED).filter_map(|(tokens, passage)| suggest(editor, passage, *tokens));
    suggestions.take(MAX_SUGGESTIONS).collect()
}

/// Returns the project's rule files and imports, and the outermost sections of its main files.
fn own_texts<'a>(editor: &Editor<'a>) -> Vec<Passage<'a>> {
    let mut texts = Vec::new();
    for whole in sent_files(editor) {
        if ensure_belongs_to_project(editor, whole.file).is_err() || whole.file.anchor != editor.loaded.site.dir.path {
            continue;
        }
        let graph = editor.import_graph();
        if graph.position(&whole.file.file.real).is_some_and(|position| is_main_file(graph, position)) {
            let structure = whole.text.structure();
            let mut sections = sections_in(&whole);
            sections.retain(|section| section.chapter.as_ref().is_some_and(|chapter| structure.is_outermost(chapter)));
            texts.extend(sections);
        } else {
            texts.push(whole);
        }
    }
    texts
}

/// Suggests the first destination that `ctxc move` would take.
fn suggest(editor: &Editor, passage: &Passage, tokens: usize) -> Option<Suggestion> {
    for wanted in destinations(editor, passage) {
        let Ok(to) = destination::resolve(editor, &wanted) else { continue };
        let Ok(fix) = moves::write(editor, passage, &to) else { continue };
        let file = passage.file.file.path.clone();
        let request = edit::Move { file, heading: headings::unique_name(passage), destination: wanted };
        return Some(Suggestion { name: passage.name(editor), tokens, orders: fix.orders.len(), request });
    }
    None
}

/// Returns the files that the text names, if it names some, and then a document.
fn destinations(editor: &Editor, passage: &Passage) -> Vec<Destination> {
    let launch = &editor.loaded.site.dir.real;
    let mut ways = Vec::new();
    if let Some(evidence) = evidence_for(editor, passage) {
        let patterns = evidence.patterns;
        if patterns.are_folders() && !passage.is_rule_file() && (patterns.len() == 1 || passage.is_import()) {
            let folders = patterns.iter().map(|folder| normalized(&launch.join(folder))).collect();
            ways.push(Destination::Folders(folders));
        } else if !passage.is_import() {
            ways.push(Destination::Paths { base: launch.clone(), patterns: patterns.globs() });
        }
    }
    let document =
        if passage.is_import() { Some(passage.file.file.real.clone()) } else { free_document_path(editor, passage) };
    ways.extend(document.map(Destination::Document));
    ways
}
