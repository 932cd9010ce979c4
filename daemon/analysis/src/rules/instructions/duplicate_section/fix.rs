//! Removing a copy that stands word for word in another file.
//!
//! Headings and lead-ins give a passage its meaning, and a passage gives meaning to what follows.
//! So a copy is safe to remove only if it is all of its section, and both stand under the same
//! headings with nothing that introduces them.

use std::rc::Rc;

use ctxc_common::project::AGENTS_MD;
use ctxc_proto::context::Kind;

use super::layout::{Layouts, Side, takes_sides};
use super::search::Duplicate;
use crate::rules::instructions::rule_scope_ignored;
use crate::rules::prelude::*;

static REMOVE_COPY: FixKind = FixKind {
    name: "remove-copy",
    phase: Phase::Remove,
    joined_title: Some(|count, file| format!("Remove {count} copies from {file}")),
};

pub(super) fn removals(duplicates: &[Duplicate], layouts: &Rc<Layouts>) -> LazyFix {
    let (duplicates, layouts) = (duplicates.to_vec(), layouts.clone());
    LazyFix::new(&REMOVE_COPY, move |editor| {
        let side = |at| Side::of(editor, &layouts, at);
        let removal = |duplicate: &Duplicate| removal(editor, &side(duplicate.copy)?, &side(duplicate.original)?);
        duplicates.iter().filter_map(removal).collect::<Vec<_>>()
    })
}

fn removal(editor: &Editor, copy: &Side, original: &Side) -> Option<Fix> {
    let (from, kept) = (&copy.file.file, &original.file.file);
    // A rule file that is about to be scoped can't be relied on to keep the only copy.
    let is_settled = |side: &Side| side.file.is_markdown() && rule_scope_ignored::ignored_key(side.file).is_none();
    let is_exact = copy.passage().lines().map(str::trim_end).eq(original.passage().lines().map(str::trim_end));
    // The same relative path means another file in another folder.
    let has_paths = copy.passage().contains("](") || pattern!(r"(?:^|\s)@").is_match(copy.passage());
    if !is_settled(copy)
        || !is_settled(original)
        || !is_exact
        || (has_paths && from.real.parent() != kept.real.parent())
    {
        return None;
    }
    let takes_heading =
        copy.fills_its_section() && !copy.has_subsections() && copy.section().title == original.section().title;
    let text = &copy.layout.text;
    let removed = text.index.bytes_of(if takes_heading { copy.section().lines } else { copy.at.lines });
    let blank_after = text.body()[removed.end..].split_inclusive('\n').take_while(|line| line.trim().is_empty());
    let edit = editor
        .splice(from, [Splice::new(removed.start..removed.end + blank_after.map(str::len).sum::<usize>(), "")])?;

    let original_place = format!("{}:{}", editor.show(&kept.path), original.at.lines.first);
    let title = format!("Remove the copy of {original_place} from {}", editor.show(&from.path));
    let fix = Fix::new(format!("{}:{:x}", from.path, copy.at.fingerprint), title, [edit]);
    Some(Fix { relies_on: vec![kept.real.clone()], ..fix }.doubts(doubts(editor, copy, original)))
}

fn doubts(editor: &Editor, copy: &Side, original: &Side) -> Vec<String> {
    let (from, kept) = (&copy.file.file.real, &original.file.file);
    let mut doubts =
        Vec::from_iter(of_meaning(copy, original).into_iter().chain(of_reach(original.file)).map(str::to_owned));
    doubts.extend(editor.safety.of_survivor(&kept.real, from));
    if original.lacks_staged(editor) {
        doubts.push("The copy that stays has not been added to git.".to_owned());
    }
    if let Some(other) = editor.naming(from).find(|other| other != from) {
        doubts.push(format!("{} names the file with the copy, and may mean what is in it.", editor.show(other)));
    }
    doubts.extend(editor.safety.of_way_to(kept));
    doubts.extend(copy.layout.is_meant.clone().or_else(|| original.layout.is_meant.clone()));
    if let Some(said) = &original.layout.is_generated {
        doubts.push(format!("The copy that stays may not last: {said}."));
    }
    doubts
}

fn of_meaning(copy: &Side, original: &Side) -> Option<&'static str> {
    let is_step =
        pattern!(r"(?i)^\W*(?:[0-9]|(?:first|then|next|finally)\b)|\b(?:step|phase|stage)\b|手順|ステップ|步骤|단계")
            .is_match(&copy.section().title);
    let has_sided_name = |side: &Side| takes_sides(&side.file.path().file_stem().unwrap_or_default().replace('_', " "));
    if is_step || !copy.at.is_whole_body || copy.has_subsections() || copy.layout.points_within {
        Some("The text around the copy may depend on it.")
    } else if !stands_alone(original) || original.is_introduced() || copy.has_introduction() {
        Some("The text around the two may give them different meanings.")
    } else if !have_same_headings(copy, original) || has_sided_name(copy) || has_sided_name(original) {
        Some("The two stand under headings or file names that may give them different meanings.")
    } else {
        None
    }
}

/// A list, a table or code is about whatever stands before it.
fn stands_alone(side: &Side) -> bool {
    let is_paragraph = side.passage().starts_with(char::is_alphabetic);
    side.at.is_whole_body || (is_paragraph && side.at.lines.last == side.section().lines.last)
}

/// The title of a `CLAUDE.md` is the project's name, and a copy's title can only narrow it. So
/// either may be left out.
fn have_same_headings(copy: &Side, original: &Side) -> bool {
    let readings = |side: &Side, title_is_optional: bool| [side.headings(true), side.headings(!title_is_optional)];
    let of_copy = readings(copy, copy.has_neutral_title());
    let of_original = readings(original, original.file.kind == Kind::ClaudeMd && original.has_neutral_title());
    of_original.iter().any(|headings| of_copy.contains(headings))
}

fn of_reach(kept: &Instruction) -> Option<&'static str> {
    if !kept.imported_by.is_empty() {
        Some("The copy that stays is imported, which needs approval when Claude Code starts in a subfolder.")
    } else if kept.file.path.ends_with(AGENTS_MD) {
        Some("The copy that stays is in AGENTS.md, which doesn't load for anyone with a CLAUDE.local.md.")
    } else {
        None
    }
}
