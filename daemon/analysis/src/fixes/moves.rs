//! Moving whole files, with their links and those that lead to them.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::edit::Edit;
use rustc_hash::FxHashMap;

use super::excerpt::{relinked, repointed};
use super::intent::Wording;
use super::patches::MAX_SEPARATE;
use super::{Change, Idea, Workspace, keeping_bom};
use crate::load::skills::{Misplacement, SKILL_FILE, Skill, Standing};
use crate::pattern::pattern;
use crate::rules::lost_files::SKILL_NOT_LOADED;

pub(super) struct Move<'a> {
    pub from: &'a Utf8Path,
    pub to: Utf8PathBuf,
}

/// `change` gets and gives each moved text without its byte order mark.
pub(super) fn carry_out(files: &Workspace, moves: &[Move], change: impl Fn(&str) -> Option<String>) -> Option<Change> {
    let new_places: FxHashMap<_, _> = moves.iter().map(|Move { from, to }| (*from, &**to)).collect();
    let mended = |path: &Utf8Path, text: &str| {
        let bases = [path.parent()?, files.assessment.counted.loaded.root()];
        Some(bases.iter().fold(text.to_owned(), |text, base| repointed(&text, base, &new_places)))
    };
    // New files first, so that the text is never in no file.
    let (mut edits, mut removals) = (Vec::new(), Vec::new());
    for &Move { from, ref to } in moves {
        let before = &files.text(from).filter(|_| files.is_free(to))?.whole;
        let after =
            keeping_bom(before, |text| Some(relinked(&mended(from, &change(text)?)?, from.parent()?, to.parent()?)))?;
        edits.push(Edit { source: Some(from.to_owned()), ..Edit::write(to, None, after) });
        removals.push(Edit { path: from.to_owned(), before: Some(before.clone()), after: None, source: None });
    }
    edits.append(&mut removals);
    let others: BTreeSet<_> = moves.iter().flat_map(|one| files.naming(one.from)).collect();
    for other in others.into_iter().filter(|other| !new_places.contains_key(other)) {
        let before = &files.text(other)?.whole;
        edits.push(Edit::write(other, Some(before.clone()), mended(other, before)?));
    }
    Some(Change::of(edits))
}

pub(super) fn misplaced_skills<'a>(files: &'a Workspace) -> Vec<Idea<'a>> {
    let subject = files.assessment.subject(&SKILL_NOT_LOADED);
    let idea = |key: &str, title, moves: Vec<Move<'a>>| {
        let write_out = move || {
            let doubts = moves.iter().filter_map(|one| of_skill(&files.show(one.from), files.text(one.from)?.body()));
            Some(carry_out(files, &moves, |text| Some(text.to_owned()))?.doubts(doubts))
        };
        Idea::new(&SKILL_NOT_LOADED, "move-skill", key, title, write_out)
    };
    let moves = subject.editable_skills().filter_map(to_its_place).filter(|one| files.is_free(&one.to));
    let (mut named, mut separate): (Vec<_>, Vec<_>) = moves.partition(|one| files.naming(one.from).next().is_some());
    // Each would otherwise hold its own two copies of the file that names them all.
    if named.len() <= MAX_SEPARATE {
        separate.append(&mut named);
    }
    let mut ideas = Vec::new();
    for one in separate {
        let title = format!("Move {} to {}", files.show(one.from), files.show(&one.to));
        ideas.push(idea(one.from.as_str(), title, vec![one]));
    }
    if !named.is_empty() {
        ideas.push(idea("all", format!("Move {} skills to where they load", named.len()), named));
    }
    ideas
}

fn of_skill(path: &str, text: &str) -> Option<String> {
    if text.contains("!`") {
        Some(format!("{path} runs a command when it is called."))
    } else if pattern!(r"(?:^|[\s`])(?:\.\.?/|@\.)").is_match(text) {
        Some(format!("{path} has paths that may depend on where it is."))
    } else {
        Wording::of(text).to_be_off(path)
    }
}

fn to_its_place(skill: &Skill) -> Option<Move<'_>> {
    let from = &skill.file.real;
    let to = match skill.standing {
        // A link would lead elsewhere from its new place.
        _ if *from != skill.file.path => return None,
        Standing::Misplaced(Misplacement::Flat) if skill.name != "SKILL" => from.with_extension("").join(SKILL_FILE),
        Standing::Misplaced(Misplacement::WrongCase) => from.with_file_name(SKILL_FILE),
        _ => return None,
    };
    Some(Move { from, to })
}
