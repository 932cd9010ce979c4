//! A flat or lower-case file moves to where it loads.

use ctxc_project::model::skill::{Misplacement, SKILL_FILE, SkillStatus};

use crate::fix::MAX_SEPARATE;
use crate::fix::moves::files::{self, FileMove};
use crate::prose::intent::AuthorIntent;
use crate::rules::prelude::*;

static MOVE: FixKind = FixKind { name: "move-skill", phase: Phase::Move, joined_title: None };

pub(super) fn move_all(subject: &Subject) -> Option<LazyFix> {
    let moves: Vec<_> = subject.editable_skills().filter_map(move_into_place).collect();
    if moves.is_empty() {
        return None;
    }
    Some(LazyFix::new(&MOVE, move |editor| fixes(editor, &moves)))
}

fn move_into_place(skill: &Skill) -> Option<FileMove> {
    let SkillStatus::Misplaced(how) = skill.status else { return None };
    let from = skill.file.real.clone();
    // A link would lead elsewhere from its new place.
    if from != skill.file.path {
        return None;
    }
    let to = match how {
        Misplacement::Flat if skill.own_name() != "SKILL" => from.with_extension("").join(SKILL_FILE),
        Misplacement::WrongCase => from.with_file_name(SKILL_FILE),
        Misplacement::Flat | Misplacement::TooDeep | Misplacement::Reserved => return None,
    };
    Some(FileMove { from, to })
}

fn fixes(editor: &Editor, moves: &[FileMove]) -> Vec<Fix> {
    let possible = moves.iter().filter(|moved| editor.is_free(&moved.to));
    let (mut named, mut separate): (Vec<_>, Vec<_>) =
        possible.partition(|moved| editor.files_naming(&moved.from).next().is_some());
    // The move of a skill that another file names also edits that file, so many such moves are joined.
    if named.len() <= MAX_SEPARATE {
        separate.append(&mut named);
    }
    let mut fixes = Vec::new();
    for moved in separate {
        let title = format!("Move {} to {}", editor.show(&moved.from), editor.show(&moved.to));
        fixes.extend(write(editor, moved.from.as_str(), title, &[moved]));
    }
    if !named.is_empty() {
        fixes.extend(write(editor, "all", format!("Move {} skills to where they load", named.len()), &named));
    }
    fixes
}

fn write(editor: &Editor, key: &str, title: String, moves: &[&FileMove]) -> Option<Fix> {
    let doubts = moves.iter().filter_map(|moved| doubt(&editor.show(&moved.from), editor.text(&moved.from)?.body()));
    Some(Fix::new(key, title, files::edits(editor, moves, |text| Some(text.to_owned()))?).doubts(doubts))
}

fn doubt(path: &str, text: &str) -> Option<String> {
    if text.contains("!`") {
        Some(format!("{path} runs a command when it is called."))
    } else if pattern!(r"(?:^|[\s`])(?:\.\.?/|@\.)").is_match(text) {
        Some(format!("{path} has paths that may depend on where it is."))
    } else {
        AuthorIntent::read(text).doubt_about_switching_on(path)
    }
}
