//! What there is to pick from for `ctxc move`, and the names by which it is picked.

use std::cmp::Reverse;

use ctxc_project::claude::models::Preferences;
use ctxc_project::error::Error;
use ctxc_project::fs::git::Repository;
use ctxc_proto::context::Section;
use ctxc_proto::edit::{self, Destination, Suggestion};
use ctxc_proto::request::Launch;
use ctxc_proto::usage::Figures;
use ctxc_syntax::paths::normalized;

use super::chosen::{self, ensure_is_of_project};
use super::stage::{Source, Stage};
use crate::fix::Editor;
use crate::fix::chapters::{Chapter, slug};
use crate::fix::links::anchors;
use crate::fix::moves::imports::is_main_file;
use crate::fix::moves::offered::{WORTH_A_POINTER_TOKENS, evidence_for};
use crate::fix::moves::{self, Passage, ensure_stands_alone, free_document_path};
use crate::fix::safety::Safety;
use crate::project::Loader;

const SUGGESTIONS: usize = 5;
/// Each takes a trial, and a text that is refused mostly is so for a reason that holds for its whole file.
const MAX_TRIED: usize = 40;

impl Loader<'_> {
    /// Each always-on instruction file, followed by its sections.
    pub fn sections(
        self,
        launch: &Launch,
        repository: &Repository,
        preferences: &Preferences,
    ) -> Result<Vec<Section>, Error> {
        let usage = &Figures::default();
        let stage = Stage::first(Source { loader: self, launch, preferences, usage })?;
        let safety = Safety::new(self.fs, self.parser(), repository, &stage.project.loaded.site);
        Ok(stage.with_editor(&safety, |_, editor| {
            let mut all = Vec::new();
            for whole in sent_files(editor) {
                all.push(describe(editor, &whole));
                all.extend(sections_of(&whole).iter().map(|section| describe(editor, section)));
            }
            all
        }))
    }
}

fn sent_files<'a>(editor: &Editor<'a>) -> Vec<Passage<'a>> {
    let files = editor.loaded.instructions.always_on().filter(|file| !file.doc.text.is_empty());
    files.filter_map(|file| Passage::whole(editor, file).ok()).collect()
}

/// The file's title is none.
fn sections_of<'a>(whole: &Passage<'a>) -> Vec<Passage<'a>> {
    if !whole.file.is_markdown() {
        return Vec::new();
    }
    whole
        .text
        .structure()
        .chapters
        .iter()
        .filter(|chapter| !chapter.is_title)
        .map(|chapter| whole.section(chapter))
        .collect()
}

fn describe(editor: &Editor, passage: &Passage) -> Section {
    let path = &passage.file.file.path;
    let lines = passage.text.index.lines_of(&passage.span);
    let anchor = anchor_of(passage);
    let mut section = Section {
        source: anchor.as_ref().map_or_else(|| path.to_string(), |anchor| format!("{path}#{anchor}")),
        path: path.clone(),
        title: passage.title().map(str::to_owned),
        anchor,
        depth: 0,
        line: lines.first,
        end_line: lines.last,
        tokens: passage.own_tokens(editor),
        orders: passage.orders(),
        paths: moves::named_paths(passage.own_text(), editor.safety.layout()).into_iter().collect(),
        stays_because: ensure_is_of_project(editor, passage.file).err().map(|error| error.0),
    };
    if let Some(chapter) = &passage.chapter {
        section.depth = 1 + passage.text.structure().around(chapter).filter(|outer| !outer.is_title).count();
        let tie = ensure_stands_alone(&passage.text, &passage.span).err();
        section.stays_because = section.stays_because.or(tie.map(|error| error.0));
    }
    section
}

/// It names this section alone, and needs no quotes in a shell.
fn anchor_of(passage: &Passage) -> Option<String> {
    let chapter = passage.chapter.as_ref()?;
    let stem = anchors::stem(&chapter.title);
    let namesakes = passage.text.structure().anchors.count(&stem, 0..usize::MAX);
    if namesakes == 1 && stem.contains(char::is_alphanumeric) {
        return Some(stem);
    }
    Some(format!("L{}", passage.text.index.line_at(chapter.heading)))
}

/// By its title, its anchor, the words that its title starts with, or `L` and the line of its heading.
pub(super) fn find_chapter(editor: &Editor, whole: &Passage, written: &str) -> Result<Chapter, Error> {
    let file = editor.show(&whole.file.file.path);
    let chapters = if whole.file.is_markdown() { &whole.text.structure().chapters[..] } else { &[] };
    let line = |chapter: &Chapter| format!("L{}", whole.text.index.line_at(chapter.heading));
    let written = written.trim_start_matches('#').trim();
    let words = slug(written).map(|words| words + "-");
    let words_of = |chapter: &Chapter| slug(&chapter.title).map(|own| own + "-");
    let tests: [&dyn Fn(&Chapter) -> bool; 4] = [
        &|chapter| chapter.title == written || line(chapter) == written,
        &|chapter| anchors::stem(&chapter.title) == written,
        &|chapter| words.is_some() && words_of(chapter) == words,
        &|chapter| words_of(chapter).zip(words.as_ref()).is_some_and(|(own, words)| own.starts_with(words)),
    ];
    for test in tests {
        match chapters.iter().filter(|chapter| test(chapter)).collect::<Vec<_>>()[..] {
            [] => {}
            [only] => return Ok(only.clone()),
            ref several => {
                let lines: Vec<_> = several.iter().take(SUGGESTIONS).map(|it| format!("{file}#{}", line(it))).collect();
                let count = several.len();
                return Err(Error(format!(
                    "{count} headings fit \"{written}\"; name one by its line: {}",
                    lines.join(", ")
                )));
            }
        }
    }
    let nearest = chapters.iter().min_by_key(|chapter| strsim::levenshtein(&chapter.title, written));
    let hint = nearest.map(|nearest| format!("; the nearest is \"{}\"", nearest.title)).unwrap_or_default();
    Err(Error(format!("{file} has no heading \"{written}\"{hint}")))
}

/// The largest texts that can move, none of them inside another: rule files, imports, and the sections of other files.
pub(super) fn largest(editor: &Editor) -> Vec<Suggestion> {
    let mut candidates = Vec::new();
    for whole in sent_files(editor) {
        if ensure_is_of_project(editor, whole.file).is_err() || whole.file.anchor != editor.loaded.site.dir.path {
            continue;
        }
        let graph = editor.import_graph();
        if graph.position(&whole.file.file.real).is_some_and(|position| is_main_file(graph, position)) {
            let is_outermost = |chapter: &Chapter| whole.text.structure().is_outermost(chapter);
            let sections = sections_of(&whole).into_iter();
            candidates.extend(sections.filter(|section| section.chapter.as_ref().is_some_and(is_outermost)));
        } else {
            candidates.push(whole);
        }
    }
    let mut sized: Vec<_> = candidates.into_iter().map(|passage| (passage.own_tokens(editor), passage)).collect();
    sized.retain(|(tokens, _)| *tokens >= WORTH_A_POINTER_TOKENS);
    sized.sort_by_key(|(tokens, _)| Reverse(*tokens));
    let suggestions = sized.iter().take(MAX_TRIED).filter_map(|(tokens, passage)| suggest(editor, passage, *tokens));
    suggestions.take(SUGGESTIONS).collect()
}

/// To the files that it names if it names some, and else to a document. Each way is tried as `ctxc move` would take it.
fn suggest(editor: &Editor, passage: &Passage, tokens: usize) -> Option<Suggestion> {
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
    ways.into_iter().find_map(|destination| {
        let to = chosen::destination(editor, &destination).ok()?;
        let orders = moves::write(editor, passage, &to).ok()?.orders.len();
        let request = edit::Move { file: passage.file.file.path.clone(), heading: anchor_of(passage), destination };
        Some(Suggestion { name: passage.name(editor), tokens, orders, request })
    })
}
