//! Removing a copy that stands word for word in another file.
//!
//! Headings and lead-ins give a passage its meaning, and a passage gives meaning to what follows.
//! So a copy is safe to remove only if it is all of its section, and both stand under the same
//! headings with nothing that introduces them.

use std::ops::Range;
use std::rc::Rc;

use ctxc_common::project::AGENTS_MD;
use ctxc_proto::entry::Kind;

use super::layout::{FileLayouts, PassageInFile};
use super::search::Duplicate;
use crate::prose::headings::{is_step_in_sequence, qualifies_its_text};
use crate::rules::instructions::rule_scope_ignored;
use crate::rules::prelude::*;

static REMOVE_COPY: FixKind = FixKind {
    name: "remove-copy",
    phase: Phase::Remove,
    joined_title: Some(|count, file| format!("Remove {count} copies from {file}")),
};

pub(super) fn removals(duplicates: &[Duplicate], layouts: &Rc<FileLayouts>) -> LazyFix {
    let duplicates = duplicates.to_vec();
    let layouts = layouts.clone();
    LazyFix::new(&REMOVE_COPY, move |editor| {
        duplicates.iter().filter_map(|duplicate| removal(editor, &layouts, duplicate)).collect::<Vec<_>>()
    })
}

fn removal(editor: &Editor, layouts: &FileLayouts, duplicate: &Duplicate) -> Option<Fix> {
    let copy = layouts.locate(editor, duplicate.copy)?;
    let original = layouts.locate(editor, duplicate.original)?;
    if !is_settled(copy.file) || !is_settled(original.file) || !is_exact_copy(&copy, &original) {
        return None;
    }
    let edited_file = &copy.file.file;
    let kept_file = &original.file.file;
    let edit = editor.splice(edited_file, [Splice::new(bytes_to_remove(&copy, &original), "")])?;
    let original_place = format!("{}:{}", editor.show(&kept_file.path), original.at.lines.first);
    let title = format!("Remove the copy of {original_place} from {}", editor.show(&edited_file.path));
    let fix = Fix::new(format!("{}:{:x}", edited_file.path, copy.at.fingerprint), title, [edit]);
    Some(Fix { relies_on: vec![kept_file.real.clone()], ..fix }.doubts(doubts(editor, &copy, &original)))
}

/// Whether the file is Markdown that will stay always on. A rule file whose scope is ignored is about to be scoped.
fn is_settled(file: &Instruction) -> bool {
    file.is_markdown() && rule_scope_ignored::ignored_key(file).is_none()
}

fn is_exact_copy(copy: &PassageInFile, original: &PassageInFile) -> bool {
    if !copy.text().lines().map(str::trim_end).eq(original.text().lines().map(str::trim_end)) {
        return false;
    }
    // The same relative path means another file in another folder.
    let has_paths = copy.text().contains("](") || pattern!(r"(?:^|\s)@").is_match(copy.text());
    !has_paths || copy.file.file.real.parent() == original.file.file.real.parent()
}

/// Returns the copy with the blank lines after it, and with its heading if that is a copy too and heads nothing else.
fn bytes_to_remove(copy: &PassageInFile, original: &PassageInFile) -> Range<usize> {
    let takes_heading =
        copy.fills_its_section() && !copy.has_subsections() && copy.section().title == original.section().title;
    let lines = if takes_heading { copy.section().lines } else { copy.at.lines };
    let text = &copy.layout.text;
    let bytes = text.index.bytes_of(lines);
    let blank_lines = text.body()[bytes.end..].split_inclusive('\n').take_while(|line| line.trim().is_empty());
    bytes.start..bytes.end + blank_lines.map(str::len).sum::<usize>()
}

fn doubts(editor: &Editor, copy: &PassageInFile, original: &PassageInFile) -> Vec<String> {
    let edited_path = &copy.file.file.real;
    let kept_file = &original.file.file;
    let mut doubts = Vec::new();
    doubts.extend(doubt_about_meaning(copy, original).map(str::to_owned));
    doubts.extend(doubt_about_loading(original.file).map(str::to_owned));
    doubts.extend(editor.safety.doubt_about_kept_copy(&kept_file.real, edited_path));
    if original.is_unstaged(editor) {
        doubts.push("The copy that stays has not been added to git.".to_owned());
    }
    if let Some(other) = editor.files_naming(edited_path).find(|other| other != edited_path) {
        doubts.push(format!("{} names the file with the copy, and may mean what is in it.", editor.show(other)));
    }
    doubts.extend(editor.safety.doubt_about_link(kept_file));
    doubts.extend(copy.layout.repeats_on_purpose.clone().or_else(|| original.layout.repeats_on_purpose.clone()));
    if let Some(sign) = &original.layout.sign_of_generation {
        doubts.push(format!("The copy that stays may not last: {sign}."));
    }
    doubts
}

fn doubt_about_meaning(copy: &PassageInFile, original: &PassageInFile) -> Option<&'static str> {
    let is_step = is_step_in_sequence(&copy.section().title);
    if is_step || !copy.at.is_whole_body || copy.has_subsections() || copy.layout.points_within {
        Some("The text around the copy may depend on it.")
    } else if !stands_alone(original) || original.follows_lead_in() || copy.has_text_in_outer_sections() {
        Some("The text around the two may give them different meanings.")
    } else if !have_same_headings(copy, original)
        || has_qualifying_name(copy.file)
        || has_qualifying_name(original.file)
    {
        Some("The two stand under headings or file names that may give them different meanings.")
    } else {
        None
    }
}

/// Whether the passage is all of its section, or the closing paragraph. A list, a table or code is about whatever
/// stands before it.
fn stands_alone(passage: &PassageInFile) -> bool {
    let is_paragraph = passage.text().starts_with(char::is_alphabetic);
    passage.at.is_whole_body || (is_paragraph && passage.at.lines.last == passage.section().lines.last)
}

/// Whether the file's name qualifies its text, as `never_do.md` does.
fn has_qualifying_name(file: &Instruction) -> bool {
    qualifies_its_text(&file.path().file_stem().unwrap_or_default().replace('_', " "))
}

/// The title of a `CLAUDE.md` is the project's name, and the title of the copy's file can only narrow the copy. So
/// either title may be left out of the comparison, if it is neutral.
fn have_same_headings(copy: &PassageInFile, original: &PassageInFile) -> bool {
    let mut copy_readings = vec![copy.headings()];
    if copy.has_neutral_title() {
        copy_readings.push(copy.headings_below_title());
    }
    if copy_readings.contains(&original.headings()) {
        return true;
    }
    original.file.kind == Kind::ClaudeMd
        && original.has_neutral_title()
        && copy_readings.contains(&original.headings_below_title())
}

fn doubt_about_loading(kept: &Instruction) -> Option<&'static str> {
    if !kept.imported_by.is_empty() {
        Some("The copy that stays is imported, which needs approval when Claude Code starts in a subfolder.")
    } else if kept.file.path.ends_with(AGENTS_MD) {
        Some("The copy that stays is in AGENTS.md, which doesn't load for anyone with a CLAUDE.local.md.")
    } else {
        None
    }
}
