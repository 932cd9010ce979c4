//! Ending every import of one file.

use std::rc::Rc;

use camino::Utf8Path;
use ctxc_common::pattern;
use ctxc_common::text::Text;
use ctxc_project::documents::imports::Import;
use ctxc_project::error::Error;
use ctxc_project::load::instructions::graph::ImportGraph;
use ctxc_project::model::instruction::Instruction;
use ctxc_proto::entry::Kind;
use ctxc_syntax::markdown::outline::Span;
use ctxc_syntax::text::lines::{Lines, has_lone_returns};
use ctxc_syntax::text::splice::Splice;

use super::places::{path_in, pointer_language};
use super::{Changes, Passage};
use crate::fix::safety::is_editable;
use crate::fix::{Editor, FileText};

/// All the imports that lead to one file.
pub(super) struct IncomingImports<'a, 'e> {
    editor: &'a Editor<'e>,
    imported: &'a Utf8Path,
    all: Vec<ImportSite<'a>>,
}

/// One import, with the file that it stands in.
struct ImportSite<'a> {
    importer: &'a Instruction,
    text: Rc<FileText>,
    import: &'a Import,
}

/// Whether each import of the file stands in Markdown that is the user's to edit.
pub(crate) fn can_be_ended(graph: &ImportGraph, file: usize) -> bool {
    graph.incoming_imports(file).iter().all(|(from, _)| {
        let importer = &graph.files[*from];
        importer.is_markdown() && !has_lone_returns(&importer.doc.text) && is_editable(importer.scope)
    })
}

/// Whether the file is a `CLAUDE.md` by any name, or the only import of one that says nothing else.
pub(crate) fn is_main_file(graph: &ImportGraph, file: usize) -> bool {
    let name = graph.files[file].file.path.file_name().unwrap_or_default().to_lowercase();
    if pattern!(r"^(?:claude|agents?|gemini|(?:copilot-|ai-)?instructions)\b.*\.md$|^\.\w+rules$").is_match(&name) {
        return true;
    }
    let mut importers = graph.incoming_imports(file).iter().map(|(from, _)| &graph.files[*from]);
    graph.files[file].is_markdown()
        && importers.any(|importer| importer.kind == Kind::ClaudeMd && only_imports_one_file(importer))
}

fn only_imports_one_file(importer: &Instruction) -> bool {
    let mut lines = importer.doc.text.lines();
    importer.doc.imports.len() == 1 && lines.all(|line| line.trim().is_empty() || line.starts_with(['#', '@']))
}

impl<'a, 'e> IncomingImports<'a, 'e> {
    pub fn find(editor: &'a Editor<'e>, passage: &'a Passage) -> Result<Self, Error> {
        let graph = editor.import_graph();
        let imported = &*passage.file.file.real;
        let position = match graph.position(imported) {
            Some(position) if can_be_ended(graph, position) => position,
            _ => return Err(Error(format!("a file that imports {} can't be edited", editor.show(imported)))),
        };
        let mut all = Vec::new();
        for &(from, import) in graph.incoming_imports(position) {
            let importer = &graph.files[from];
            all.push(ImportSite { importer, text: editor.required_text(&importer.file.real)?, import });
        }
        Ok(Self { editor, imported, all })
    }

    pub fn first_importer(&self) -> Option<&'a Instruction> {
        Some(self.all.first()?.importer)
    }

    /// Ends the imports of a file that will load by itself from `place`. An import that has its line to itself goes with
    /// the line, and any other becomes a plain path.
    pub fn remove(&self, place: &Utf8Path, changes: &mut Changes) {
        for site in &self.all {
            let splice = if site.stands_alone() && !site.follows_heading() {
                Splice::new(site.line(), "")
            } else {
                site.as_path(&path_in(site.importer, place, self.editor))
            };
            changes.splice(&site.importer.file.real, splice);
        }
    }

    /// Makes each import the plain path of `place`, and the first a whole line if it stands alone. `line` is given that
    /// path, and whether all who have the importer have the imported file too.
    pub fn replace(&self, place: &Utf8Path, line: impl Fn(&str, bool) -> Text, changes: &mut Changes) {
        for (position, site) in self.all.iter().enumerate() {
            let importer = &site.importer.file.real;
            let path = path_in(site.importer, place, self.editor);
            if position > 0 || !site.stands_alone() {
                changes.splice(importer, site.as_path(&path));
                continue;
            }
            let safety = self.editor.safety;
            let is_shared = safety.status(self.imported) >= safety.status(importer);
            let written = site.import.span.start - 1..site.import.span.end;
            let line = line(&path, is_shared).in_language(pointer_language(site.importer));
            changes.leave_behind(importer, Splice::new(written, line));
        }
    }
}

impl ImportSite<'_> {
    fn line(&self) -> Span {
        self.text.index.bytes_of(Lines::one(self.import.line))
    }

    fn as_path(&self, path: &str) -> Splice {
        let at_sign = self.import.span.start - 1;
        let end = self.import.span.end;
        if self.import.accidental {
            // The import already stands in a code span.
            return Splice::new(at_sign..end, path);
        }
        let fragment = pattern!(r"^#[\w-]+").find(&self.text.body()[end..]).map_or("", |fragment| fragment.as_str());
        Splice::new(at_sign..end + fragment.len(), format!("`{path}{fragment}`"))
    }

    /// Whether the import has its line or list item to itself, and ends no sentence of the line above.
    fn stands_alone(&self) -> bool {
        let text = self.text.body();
        let line = self.line();
        let before = &text[line.start..self.import.span.start];
        let after = &text[self.import.span.end..line.end];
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
