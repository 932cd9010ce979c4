//! Ending every import of one file.

use std::rc::Rc;

use camino::Utf8Path;
use ctxc_common::pattern;
use ctxc_common::text::Text;
use ctxc_project::documents::imports::Import;
use ctxc_project::error::Error;
use ctxc_project::load::instructions::Instruction;
use ctxc_project::load::instructions::graph::ImportGraph;
use ctxc_proto::context::Kind;
use ctxc_syntax::markdown::outline::Span;
use ctxc_syntax::text::lines::{Lines, has_lone_returns};
use ctxc_syntax::text::splice::Splice;

use super::places::{language_of, path_in};
use super::{Changes, Passage};
use crate::fix::safety::is_editable;
use crate::fix::{Editor, FileText};

pub(super) struct Imports<'a, 'e> {
    editor: &'a Editor<'e>,
    imported: &'a Utf8Path,
    all: Vec<Mention<'a>>,
}

struct Mention<'a> {
    importer: &'a Instruction,
    text: Rc<FileText>,
    import: &'a Import,
}

/// Whether each import of the file stands in Markdown that is the user's to edit.
pub(crate) fn can_be_ended(graph: &ImportGraph, file: usize) -> bool {
    graph
        .imports_of(file)
        .iter()
        .map(|(from, _)| &graph.files[*from])
        .all(|importer| importer.is_markdown() && !has_lone_returns(&importer.doc.text) && is_editable(importer.scope))
}

/// Whether the file is a `CLAUDE.md` by any name, or the only import of one that says nothing else.
pub(crate) fn is_main_file(graph: &ImportGraph, at: usize) -> bool {
    let name = graph.files[at].file.path.file_name().unwrap_or_default().to_lowercase();
    if pattern!(r"^(?:claude|agents?|gemini|(?:copilot-|ai-)?instructions)\b.*\.md$|^\.\w+rules$").is_match(&name) {
        return true;
    }
    let says_nothing_else = |importer: &Instruction| {
        let mut lines = importer.doc.text.lines();
        importer.doc.imports.len() == 1 && lines.all(|line| line.trim().is_empty() || line.starts_with(['#', '@']))
    };
    let mut importers = graph.imports_of(at).iter().map(|(from, _)| &graph.files[*from]);
    graph.files[at].is_markdown()
        && importers.any(|importer| importer.kind == Kind::ClaudeMd && says_nothing_else(importer))
}

impl<'a, 'e> Imports<'a, 'e> {
    pub fn of(editor: &'a Editor<'e>, passage: &'a Passage) -> Result<Self, Error> {
        let graph = editor.import_graph();
        let imported = &*passage.file.file.real;
        let cannot_edit = || Error(format!("a file that imports {} can't be edited", editor.show(imported)));
        let position =
            graph.position(imported).filter(|&position| can_be_ended(graph, position)).ok_or_else(cannot_edit)?;
        let mut all = Vec::new();
        for &(from, import) in graph.imports_of(position) {
            let importer = &graph.files[from];
            all.push(Mention { importer, text: editor.required_text(&importer.file.real)?, import });
        }
        Ok(Self { editor, imported, all })
    }

    pub fn first_importer(&self) -> Option<&'a Instruction> {
        Some(self.all.first()?.importer)
    }

    /// For a file that loads by itself from `place`. An import that has its line to itself goes with the line.
    pub fn remove(&self, place: &Utf8Path, changes: &mut Changes) {
        for mention in &self.all {
            let splice = if mention.stands_alone() && !mention.follows_heading() {
                Splice::new(mention.line(), "")
            } else {
                mention.as_path(&path_in(mention.importer, place, self.editor))
            };
            changes.splice(&mention.importer.file.real, splice);
        }
    }

    /// Each becomes the path of `place`, and the first a whole line if it stands alone. `line` gets that path, and
    /// whether all who have the importer have the file too.
    pub fn replace(&self, place: &Utf8Path, line: impl Fn(&str, bool) -> Text, changes: &mut Changes) {
        for (position, mention) in self.all.iter().enumerate() {
            let importer = &mention.importer.file.real;
            let path = path_in(mention.importer, place, self.editor);
            if position > 0 || !mention.stands_alone() {
                changes.splice(importer, mention.as_path(&path));
                continue;
            }
            let safety = self.editor.safety;
            let is_shared = safety.status(self.imported) >= safety.status(importer);
            let written = mention.import.span.start - 1..mention.import.span.end;
            let line = line(&path, is_shared).in_language(language_of(mention.importer));
            changes.leave_behind(importer, Splice::new(written, line));
        }
    }
}

impl Mention<'_> {
    fn line(&self) -> Span {
        self.text.index.bytes_of(Lines::one(self.import.line))
    }

    fn as_path(&self, path: &str) -> Splice {
        let (at_sign, end) = (self.import.span.start - 1, self.import.span.end);
        if self.import.accidental {
            // It stands in a code span already.
            return Splice::new(at_sign..end, path);
        }
        let fragment = pattern!(r"^#[\w-]+").find(&self.text.body()[end..]).map_or("", |fragment| fragment.as_str());
        Splice::new(at_sign..end + fragment.len(), format!("`{path}{fragment}`"))
    }

    fn stands_alone(&self) -> bool {
        let (text, line) = (self.text.body(), self.line());
        let (before, after) = (&text[line.start..self.import.span.start], &text[self.import.span.end..line.end]);
        let above = text[..line.start].lines().next_back().unwrap_or_default();
        let ends_sentence = before == "@" && pattern!(r"^[^#@].*[a-z,]$").is_match(above) && !above.contains('@');
        after.trim().is_empty() && pattern!(r"^\s*(?:[-*+] +)?@$").is_match(before) && !ends_sentence
    }

    /// Without the import, the heading might be left with nothing under it.
    fn follows_heading(&self) -> bool {
        let above = self.text.body()[..self.line().start].trim_end().lines().next_back();
        above.is_some_and(|line| line.starts_with('#') || line.ends_with([':', '：']))
    }
}
