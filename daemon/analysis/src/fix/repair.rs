//! Fixes of hooks, servers and settings, of which one file can need thousands.
//!
//! What is loaded lacks most values, so a repair works from the file's own text. That is parsed once
//! for all of a rule's findings in it.

use std::collections::BTreeMap;
use std::rc::Rc;

use camino::Utf8Path;
use ctxc_project::claude::ClaudeCode;
use ctxc_project::claude::wiring::KnownNames;
use ctxc_project::fs::Found;
use ctxc_syntax::frontmatter::Frontmatter;
use ctxc_syntax::frontmatter::edit::parsed;
use ctxc_syntax::frontmatter::respell::{Scalar, is_as_readable};
use ctxc_syntax::json::edit::secrets::has_secret;
use ctxc_syntax::json::edit::strict::{Strict, strict};
use ctxc_syntax::json::edit::{JsonCursor, JsonDocument};
use ctxc_syntax::text::splice::Splice;

use super::joining::{join, join_if_many};
use super::{Editor, FileText, Fix, Spacing};
use crate::prose::excerpts::quotable;

pub(crate) const STARTS_HOOK: &str = "A hook starts to run where it never has.";
pub(crate) const STARTS_SERVER: &str = "An MCP server that has never started will start.";

/// The place in a file that a finding points to.
#[derive(Clone, Copy)]
pub(crate) struct Spot<'a> {
    pub claude: &'static ClaudeCode,
    /// Reads another file, as [`Editor::text`] does.
    pub read: &'a dyn Fn(&Utf8Path) -> Option<Rc<FileText>>,
    /// The text of the whole file.
    pub text: &'a str,
    pub offset: usize,
    /// The JSON at the offset. It is `None` in frontmatter, and in a file that isn't strict JSON.
    pub json: Option<JsonCursor<'a>>,
    /// The file's frontmatter, which is absent in JSON.
    pub frontmatter: &'a Frontmatter,
}

impl<'a> Spot<'a> {
    pub fn wiring(self) -> &'a KnownNames {
        &self.claude.names
    }

    /// Returns the string that stands here, in JSON or in frontmatter.
    pub fn string(self) -> Option<String> {
        match self.json {
            Some(part) => part.as_str().map(str::to_owned),
            None => Some(Scalar::for_key_at(self.frontmatter, self.offset)?.text),
        }
    }

    /// Returns the splice that replaces the value here with a string.
    pub fn rewritten(self, string: &str) -> Option<Splice> {
        match self.json {
            Some(part) => Some(part.replaced_by(string)),
            None => Some(Scalar::for_key_at(self.frontmatter, self.offset)?.replaced_by(string)),
        }
    }
}

/// What a rule wants changed at one [`Spot`]. [`FileRepairs`] makes a [`Fix`] of it.
pub(crate) struct Repair {
    /// The title of the fix, without the file's name.
    title: String,
    splices: Vec<Splice>,
    doubts: Vec<String>,
}

impl Repair {
    pub fn new(title: impl Into<String>, splices: impl Into<Vec<Splice>>) -> Self {
        Self { title: title.into(), splices: splices.into(), doubts: Vec::new() }
    }

    pub fn respelling(old: &str, new: &str, splices: impl Into<Vec<Splice>>) -> Self {
        Self::new(format!("Write `{}` for `{}`", quotable(new), quotable(old)), splices)
    }

    /// Makes a repair that replaces the file's whole text.
    pub fn to_text(title: impl Into<String>, spot: Spot, text: &str) -> Self {
        Self::new(title, [Splice::between(spot.text, text)])
    }

    /// Makes strict JSON of a file that has comments, or a comma too many or too few.
    pub fn to_strict(spot: Spot) -> Option<Self> {
        let Strict { text, doubt } = strict(spot.text)?;
        Some(Self::to_text("Write strict JSON", spot, &text).doubts(doubt))
    }

    pub fn doubt(self, doubt: &str) -> Self {
        self.doubts([doubt])
    }

    pub fn doubts(mut self, doubts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.doubts.extend(doubts.into_iter().map(Into::into));
        self
    }
}

type WriteRepair = Box<dyn Fn(Spot) -> Option<Repair>>;

struct PendingRepair {
    offset: usize,
    write: WriteRepair,
}

/// The repairs that one rule may have for one file, by the name of the part that they are about.
#[derive(Default)]
pub(crate) struct FileRepairs(BTreeMap<String, Vec<PendingRepair>>);

impl FileRepairs {
    /// `part` is empty for a repair that is about the file as a whole.
    pub fn add(&mut self, part: String, offset: usize, write: impl Fn(Spot) -> Option<Repair> + 'static) {
        self.0.entry(part).or_default().push(PendingRepair { offset, write: Box::new(write) });
    }

    /// Returns one fix for each part, or joined fixes if there are many.
    pub fn write(&self, editor: &Editor, path: &Utf8Path) -> Vec<Fix> {
        let Some(file) = editor.text(path) else { return Vec::new() };
        let text = file.body();
        let shown = editor.show(path);
        let found = Found::real_file(path);
        let document = JsonDocument::parse(text);
        let frontmatter = parsed(text);
        let mut fixes = Vec::new();
        for (part, pending) in &self.0 {
            let key = if part.is_empty() { shown.clone() } else { format!("{shown}:{part}") };
            let mut part_fixes = Vec::new();
            for PendingRepair { offset, write } in pending {
                let spot = Spot {
                    claude: editor.loaded.claude,
                    read: &|other| editor.text(other),
                    text,
                    offset: *offset,
                    json: document.as_ref().map(|document| document.at(*offset)),
                    frontmatter: &frontmatter,
                };
                let Some(Repair { title, splices, doubts }) = write(spot) else { continue };
                let Some(edit) = editor.splice(&found, splices) else { continue };
                part_fixes.push(Fix::new(&key, format!("{title} in {shown}"), [edit]).doubts(doubts));
            }
            fixes.extend(join(part_fixes, Spacing::Apart));
        }
        let mut fixes = join_if_many(fixes, &shown, Spacing::Apart, |count| format!("Make {count} repairs in {shown}"));
        // `is_sound` parses the whole file, so it waits until joining has left only a few fixes.
        fixes.retain(|fix| fix.edits[0].after().is_some_and(|after| is_sound(path, text, &after)));
        fixes
    }
}

/// Whether the file is still readable after a repair. JSON with a secret is never edited, since the reply would hold it.
fn is_sound(path: &Utf8Path, before: &str, after: &str) -> bool {
    if path.extension() == Some("md") {
        return is_as_readable(&parsed(before), &parsed(after));
    }
    JsonDocument::parse(ctxc_common::bom::strip(after)).is_some() && !has_secret(before) && !has_secret(after)
}
