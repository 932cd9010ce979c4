//! Carrying lines from one file to another.

mod mending;

use camino::Utf8Path;
use ctxc_common::pattern;
use ctxc_project::error::Error;
use ctxc_project::fs::Found;
use ctxc_syntax::frontmatter;
use ctxc_syntax::frontmatter::edit::with_field;
use ctxc_syntax::markdown::outline::Span;
use ctxc_syntax::text::lines::line_end;
use ctxc_syntax::text::splice::Splice;
use rustc_hash::FxHashMap;

use self::mending::LinkMender;
use super::Changes;
use super::receiver::{Receiver, editable_text};
use crate::fix::links::mentions::repointings;
use crate::fix::{Editor, FileText};

pub(crate) struct Relocation<'a> {
    pub from: Found,
    pub span: Span,
    /// The new file. If it exists, the text is added to it.
    pub to: &'a Utf8Path,
    /// The line that takes the text's place. Without one, the old file is deleted.
    pub line: Option<String>,
    /// The value of `paths` in the new file's frontmatter.
    pub paths: Option<String>,
}

impl Relocation<'_> {
    pub fn add_to(&self, changes: &mut Changes, editor: &Editor) -> Result<(), Error> {
        let from = &self.from.real;
        let name = editor.show(from);
        let text = editable_text(editor, from)?;
        let body = text.body();
        if self.span.len() < body.trim_end().len() {
            ensure_stands_alone(&text, &self.span)?;
        }
        let receiver = Receiver::for_text(editor, self.to, &body[self.span.clone()])?;
        let mender =
            LinkMender { relocation: self, editor, body, structure: text.structure(), receiver: receiver.as_ref() };
        let moved = mender.moved_text();
        mender.mend_links_that_stay(changes)?;

        match (&receiver, &self.paths) {
            (Some(_), _) if frontmatter::body_start(&moved) > 0 => {
                return Err(Error(format!("the frontmatter of {name} can't be added to another file; use --paths")));
            }
            (Some(receiver), _) => changes.receive(self.to, receiver.inserting(&moved), from),
            (None, None) => changes.create(self.to, moved + line_end(body), from),
            (None, Some(paths)) => {
                let scoped = with_field(&(moved + line_end(body)), "paths", paths)
                    .ok_or_else(|| Error(format!("the frontmatter of {name} is not readable")))?;
                changes.create(self.to, scoped, from);
            }
        }
        match &self.line {
            Some(line) => changes.leave_behind(from, as_paragraph(body, &self.span, line)),
            None => {
                changes.delete(from);
                self.mend_mentions(changes, editor);
            }
        }
        Ok(())
    }

    /// Repoints each mention of the deleted file, also where its path is no link.
    fn mend_mentions(&self, changes: &mut Changes, editor: &Editor) {
        let new_places = FxHashMap::from_iter([(&*self.from.real, self.to)]);
        for file in editor.files_naming(&self.from.real).filter(|file| *file != self.from.real) {
            let Some(text) = editor.text(file) else { continue };
            for splice in repointings(text.body(), file, editor.loaded.root(), &new_places) {
                changes.splice(file, splice);
            }
        }
    }
}

/// Returns an error if these lines can't be taken out of their text without breaking it, or them.
pub(crate) fn ensure_stands_alone(file: &FileText, span: &Span) -> Result<(), Error> {
    let text = file.body();
    let wrappers = &file.structure().wrappers;
    let at_start = wrappers.tag_around(span.start);
    let at_end = wrappers.tag_around(span.end);
    if at_start != at_end
        && let Some(tag) = [at_start, at_end].into_iter().flatten().max_by_key(|tag| tag.start)
    {
        return Err(Error(format!("it would part `{}` from its closing tag", &text[tag.clone()])));
    }
    if wrappers.overlaps_broken_fence(span) {
        return Err(Error("a code fence in it is never closed, or holds another of the same length".to_owned()));
    }
    for note in pattern!(r"\[\^[\w-]+\]").find_iter(&text[span.clone()]).map(|note| note.as_str()) {
        let is_outside_too = text[..span.start].contains(note) || text[span.end..].contains(note);
        if is_outside_too && text.contains(&format!("\n{note}:")) {
            return Err(Error(format!("it shares the footnote `{note}` with the rest of its file")));
        }
    }
    Ok(())
}

/// Replaces the span with the line, and sees to a blank line on either side, so that it joins neither neighbour.
fn as_paragraph(text: &str, span: &Span, line: &str) -> Splice {
    let is_first = span.start <= frontmatter::body_start(text);
    let touches_above = !is_first && text[..span.start].lines().next_back().is_some_and(has_text);
    let touches_below = text[span.end..].lines().nth(1).is_some_and(has_text);
    let gap_above = if touches_above { line_end(text) } else { "" };
    let gap_below = if touches_below { line_end(text) } else { "" };
    Splice::new(span.clone(), [gap_above, line, gap_below].concat())
}

fn has_text(line: &str) -> bool {
    !line.trim().is_empty()
}
