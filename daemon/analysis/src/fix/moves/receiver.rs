//! Adding text to a file that exists.

use std::rc::Rc;

use camino::Utf8Path;
use ctxc_common::pattern;
use ctxc_project::error::Error;
use ctxc_syntax::text::lines::{has_lone_returns, line_end};
use ctxc_syntax::text::splice::Splice;

use crate::fix::{Editor, FileText};

/// A file, and the place in it for more text.
pub(super) struct Receiver {
    pub text: Rc<FileText>,
    pub offset: usize,
}

impl Receiver {
    /// Picks the end of the file. Returns `None` if there is no such file yet.
    pub fn at_end(editor: &Editor, path: &Utf8Path) -> Result<Option<Self>, Error> {
        if editor.is_free(path) {
            return Ok(None);
        }
        let text = editable_text(editor, path)?;
        let offset = text.body().trim_end().len();
        let ends_in_comment = text.body().rfind("<!--") > text.body().rfind("-->");
        if ends_in_comment || text.structure().wrappers.overlaps_broken_fence(&(offset.saturating_sub(1)..offset)) {
            return Err(Error(format!("{} ends inside a code fence or a comment", editor.show(path))));
        }
        Ok(Some(Self { text, offset }))
    }

    /// Picks the end of the file, unless the text would become a part of the last section there. Then it picks the place
    /// above the sections.
    pub fn for_text(editor: &Editor, path: &Utf8Path, moved: &str) -> Result<Option<Self>, Error> {
        let Some(mut receiver) = Self::at_end(editor, path)? else { return Ok(None) };
        let marks = pattern!(r"\A\s*(?:<a .*\s+)?(#+) ").captures(moved).map(|heading| heading[1].len());
        let level = marks.unwrap_or(usize::MAX);
        let structure = receiver.text.structure();
        let mut chapters = structure.chapters.iter().filter(|chapter| !(chapter.is_title && chapter.level == 1));
        if let Some(above) = chapters.find(|chapter| usize::from(chapter.level) < level)
            && structure.wrappers.tag_around(above.span.start).is_none()
        {
            receiver.offset = above.span.start;
        }
        Ok(Some(receiver))
    }

    /// Returns the splice that adds the text as a block of its own, with the file's line ends.
    pub fn inserting(&self, added: &str) -> Splice {
        let body = self.text.body();
        let newline = line_end(body);
        let added = added.replace("\r\n", "\n").replace('\n', newline);
        let is_at_end = self.offset == body.trim_end().len();
        let parts = if is_at_end { [newline, newline, &added] } else { [&added, newline, newline] };
        Splice::new(self.offset..self.offset, parts.concat())
    }
}

/// Returns the text of a file on either side of a move, or the reason why it can't be edited.
pub(super) fn editable_text(editor: &Editor, path: &Utf8Path) -> Result<Rc<FileText>, Error> {
    let text = editor.required_text(path)?;
    if has_lone_returns(text.body()) {
        return Err(Error(format!("the lines of {} end in a lone CR", editor.show(path))));
    }
    Ok(text)
}
