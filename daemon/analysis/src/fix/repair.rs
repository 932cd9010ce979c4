//! Fixes of hooks, servers and settings, where one file can need thousands.
//!
//! What is loaded lacks most values, so a repair works from the file's own text. That is parsed once
//! for all of a rule's findings in it.

use std::collections::BTreeMap;
use std::rc::Rc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_project::claude::ClaudeCode;
use ctxc_project::claude::wiring::Wiring;
use ctxc_syntax::frontmatter::edit::parsed;
use ctxc_syntax::frontmatter::respell::{Scalar, is_as_readable};
use ctxc_syntax::json::edit::secrets::has_secret;
use ctxc_syntax::json::edit::strict::{Strict, strict};
use ctxc_syntax::json::edit::{Document, Part};

use super::{FileText, MAX_SEPARATE};
use crate::engine::finding::About;
use crate::rules::name_lists::quotable;
use crate::rules::prelude::*;

pub(crate) const STARTS_HOOK: &str = "A hook starts to run where it never has.";
pub(crate) const STARTS_SERVER: &str = "An MCP server that has never started will start.";

/// Where a finding points.
#[derive(Clone, Copy)]
pub(crate) struct Spot<'a> {
    pub claude: &'static ClaudeCode,
    /// Gives another file, as [`Editor::text`] does.
    pub read: &'a dyn Fn(&Utf8Path) -> Option<Rc<FileText>>,
    /// Of the whole file.
    pub text: &'a str,
    pub offset: usize,
    /// `None` in frontmatter, and in a file that isn't strict JSON.
    pub json: Option<Part<'a>>,
}

impl<'a> Spot<'a> {
    pub fn known(self) -> &'a Wiring {
        &self.claude.wiring
    }

    /// The one that stands here, in JSON or in frontmatter.
    pub fn string(self) -> Option<String> {
        match self.json {
            Some(part) => part.as_str().map(str::to_owned),
            None => Some(Scalar::of_key_at(self.text, self.offset)?.text),
        }
    }

    pub fn rewritten(self, string: &str) -> Option<Splice> {
        match self.json {
            Some(part) => Some(part.replaced_by(string)),
            None => Some(Scalar::of_key_at(self.text, self.offset)?.replaced_by(string)),
        }
    }
}

/// A fix within one file.
pub(crate) struct Repair {
    /// Without the file's name.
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

    /// For one that has worked out the file's whole text.
    pub fn to_text(title: impl Into<String>, spot: Spot, text: &str) -> Self {
        Self::new(title, [Splice::between(spot.text, text)])
    }

    /// For a file that has comments, or a comma too many or too few.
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

type Write = Box<dyn Fn(Spot) -> Option<Repair>>;

/// Gathers a rule's findings, and the repairs that they may have.
pub(crate) struct Repairs<'s> {
    subject: &'s Subject<'s>,
    kind: &'static FixKind,
    findings: Vec<Finding>,
    /// By file and by what they are about, each with its finding's offset.
    pending: BTreeMap<Utf8PathBuf, BTreeMap<String, Vec<(usize, Write)>>>,
}

impl<'s> Repairs<'s> {
    pub fn new(subject: &'s Subject, kind: &'static FixKind) -> Self {
        Self { subject, kind, findings: Vec::new(), pending: BTreeMap::new() }
    }

    /// `repair` gives none where it would be a guess.
    pub fn add(&mut self, finding: Finding, repair: impl Fn(Spot) -> Option<Repair> + 'static) {
        let Place { path, bytes, .. } = &finding.place;
        // Claude Code's own state is never edited.
        if self.subject.covers(path) && self.subject.loaded.site.state_file.as_ref() != Some(path) {
            let about = if let About::Part(part) = &finding.about { quotable(part) } else { String::new() };
            let same = self.pending.entry(path.clone()).or_default().entry(about).or_default();
            same.push((bytes.start, Box::new(repair)));
        }
        self.findings.push(finding);
    }

    /// One that has no repair, or carries its own.
    pub fn add_as_it_is(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    pub fn verdict(self) -> Verdict {
        let kind = self.kind;
        let of_file = |(path, pending): (Utf8PathBuf, _)| {
            LazyFix::new(kind, move |editor| fixes(editor, &path, &pending).unwrap_or_default())
        };
        Verdict::from_iter(self.findings).with_fixes(self.pending.into_iter().map(of_file))
    }
}

fn fixes(editor: &Editor, path: &Utf8Path, pending: &BTreeMap<String, Vec<(usize, Write)>>) -> Option<Vec<Fix>> {
    let (file, shown) = (editor.text(path)?, editor.show(path));
    let (text, is_markdown) = (file.body(), path.extension() == Some("md"));
    let document = Document::parse(text);
    let (claude, read) = (editor.loaded.claude, &|path: &Utf8Path| editor.text(path));
    let spot =
        |offset| Spot { claude, read, text, offset, json: document.as_ref().map(|document| document.at(offset)) };
    let repairs = pending.iter().filter_map(|(about, same)| {
        Some((&**about, joined(same.iter().filter_map(|(offset, repair)| repair(spot(*offset))))?))
    });
    // Those in doubt are never joined with the others.
    let (plain, doubted): (Vec<_>, Vec<_>) = repairs.partition(|(_, repair)| repair.doubts.is_empty());
    let mut kept = Vec::new();
    for (key, repairs) in [("all", plain), ("all-in-doubt", doubted)] {
        if repairs.len() > MAX_SEPARATE {
            let title = format!("Make {} repairs", repairs.len());
            kept.push((key, Repair { title, ..joined(repairs.into_iter().map(|(_, repair)| repair))? }));
        } else {
            kept.extend(repairs);
        }
    }
    let is_sound = |after: &str| {
        if is_markdown {
            is_as_readable(&parsed(text), &parsed(after))
        } else {
            Document::parse(ctxc_common::bom::strip(after)).is_some() && !has_secret(text) && !has_secret(after)
        }
    };
    let fix = |(about, Repair { title, splices, doubts }): (&str, Repair)| {
        let edit = editor.splice(&Found::real_file(path), splices)?;
        let key = if about.is_empty() { shown.clone() } else { format!("{shown}:{about}") };
        is_sound(&edit.after()?).then(|| Fix::new(key, format!("{title} in {shown}"), [edit]).doubts(doubts))
    };
    Some(kept.into_iter().filter_map(fix).collect())
}

/// Under the first one's title. One that touches an earlier one waits until that has been made.
fn joined(repairs: impl Iterator<Item = Repair>) -> Option<Repair> {
    let (mut all, mut ends) = (None::<Repair>, BTreeMap::new());
    for repair in repairs {
        let is_taken = |Splice { range, .. }: &Splice| {
            ends.range(..=range.end).next_back().is_some_and(|(_, end)| *end >= range.start)
        };
        if repair.splices.iter().any(is_taken) {
            continue;
        }
        ends.extend(repair.splices.iter().map(|splice| (splice.range.start, splice.range.end)));
        let all = all.get_or_insert_with(|| Repair::new(repair.title, []));
        all.splices.extend(repair.splices);
        all.doubts.extend(repair.doubts);
    }
    all
}
