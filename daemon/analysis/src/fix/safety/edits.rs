//! The doubts that follow from a fix's edits alone, whichever rule made them.

use camino::Utf8Path;
use ctxc_project::fs::git::GitStatus;

use super::Safety;
use super::privacy::is_private;
use crate::fix::{FileEdit, FileText, Fix};

impl Safety<'_> {
    /// Adds the doubts about the files that the fix edits. Grave ones come first, and leave the fix to be made by hand.
    pub fn with_doubts(&self, mut fix: Fix) -> Fix {
        let doubts: Vec<_> = fix.edits.iter().flat_map(|edit| self.doubts_about_edit(edit)).collect();
        if !doubts.is_empty() && fix.edits.iter().any(|edit| self.is_grave(edit)) {
            fix.is_by_hand_only = true;
            fix.doubts.splice(0..0, doubts);
        } else {
            fix.doubts.extend(doubts);
        }
        fix
    }

    fn doubts_about_edit(&self, edit: &FileEdit) -> Vec<String> {
        let mut doubts = Vec::new();
        match edit {
            FileEdit::Change { file, text, .. } => {
                doubts.extend(self.doubt_about_owner(&file.real, text).or_else(|| self.doubt_about_block(edit)));
                doubts.extend(self.doubt_about_link(file));
            }
            FileEdit::Delete { path, text } => doubts.extend(self.doubt_about_owner(path, text)),
            FileEdit::Create { path, source: Some(source), .. } => {
                doubts.extend(self.doubt_about_new_file(path, source))
            }
            FileEdit::Create { source: None, .. } => {}
        }
        doubts
    }

    /// Whether the edit may be undone by a tool, or take text from the team or show it private text.
    fn is_grave(&self, edit: &FileEdit) -> bool {
        if self.repository.nested_repository(edit.path()).is_some() {
            return true;
        }
        match edit {
            FileEdit::Change { text, .. } => {
                let notice = text.tool_marks().notice_outside_block.as_deref();
                self.doubt_about_block(edit).is_some()
                    || self.owners.doubt_about_generator(edit.path(), notice).is_some()
            }
            FileEdit::Delete { path, text } => {
                self.owners.doubt_about_generator(path, text.tool_marks().notice.as_deref()).is_some()
            }
            FileEdit::Create { path, source: Some(source), .. } => !self.are_shared_alike(path, source),
            FileEdit::Create { source: None, .. } => false,
        }
    }

    /// A doubt about changing a file that isn't Claude Code's alone.
    fn doubt_about_owner(&self, path: &Utf8Path, text: &FileText) -> Option<String> {
        if let Some(doubt) = self.owners.doubt_about_readers(path) {
            return Some(doubt);
        }
        self.owners.doubt_about_generator(path, text.tool_marks().notice.as_deref())
    }

    /// A doubt about a change between the marks of a generated block.
    fn doubt_about_block(&self, edit: &FileEdit) -> Option<String> {
        let FileEdit::Change { text, splices, .. } = edit else { return None };
        let block = &text.tool_marks().block;
        let is_inside = splices.iter().any(|splice| splice.range.start < block.end && block.start < splice.range.end);
        if !is_inside {
            return None;
        }
        Some(format!("That part of {} lies between marks, so a tool may write it anew.", self.show(edit.path())))
    }

    /// A doubt about a new file that takes its text from `source`.
    fn doubt_about_new_file(&self, path: &Utf8Path, source: &Utf8Path) -> Option<String> {
        let new = self.show(path);
        let old = self.show(source);
        match (self.status(source), self.status(path)) {
            (GitStatus::Ignored, _) => Some(format!("{old} is kept out of git, so it may be private.")),
            (_, GitStatus::Ignored) => Some(format!("git ignores {new}, so teammates would not get it.")),
            (GitStatus::Tracked, GitStatus::Untracked) => {
                Some("Teammates lose this text unless you `git add` each new file.".to_owned())
            }
            _ if is_private(self.inside(source)) => Some(format!("{old} may be private.")),
            _ => self.doubt_about_unread_index(),
        }
    }
}
