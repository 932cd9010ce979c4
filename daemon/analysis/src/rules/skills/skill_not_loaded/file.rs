//! A flat or lower-case file moves to where it loads.

use ctxc_project::load::skills::{Misplacement, SKILL_FILE, Standing};

use crate::fix::MAX_SEPARATE;
use crate::fix::moves::files::{self, Move};
use crate::prose::intent::Wording;
use crate::rules::prelude::*;

static MOVE: FixKind = FixKind { name: "move-skill", phase: Phase::Move, joined_title: None };

pub(super) fn moving_all(subject: &Subject) -> Option<LazyFix> {
    let moves: Vec<_> = subject.editable_skills().filter_map(to_its_place).collect();
    (!moves.is_empty()).then(|| LazyFix::new(&MOVE, move |editor| fixes(editor, &moves)))
}

fn to_its_place(skill: &Skill) -> Option<Move> {
    let Standing::Misplaced(how) = skill.standing else { return None };
    let from = skill.file.real.clone();
    let to = match how {
        // A link would lead elsewhere from its new place.
        _ if from != skill.file.path => return None,
        Misplacement::Flat if skill.own_name() != "SKILL" => from.with_extension("").join(SKILL_FILE),
        Misplacement::WrongCase => from.with_file_name(SKILL_FILE),
        Misplacement::Flat | Misplacement::TooDeep | Misplacement::Reserved => return None,
    };
    Some(Move { from, to })
}

fn fixes(editor: &Editor, moves: &[Move]) -> Vec<Fix> {
    let possible = moves.iter().filter(|one| editor.is_free(&one.to));
    let (mut named, mut separate): (Vec<_>, Vec<_>) =
        possible.partition(|one| editor.naming(&one.from).next().is_some());
    // Each of these also edits the file that names them all.
    if named.len() <= MAX_SEPARATE {
        separate.append(&mut named);
    }
    let mut fixes = Vec::new();
    for one in separate {
        let title = format!("Move {} to {}", editor.show(&one.from), editor.show(&one.to));
        fixes.extend(moving(editor, one.from.as_str(), title, &[one]));
    }
    if !named.is_empty() {
        fixes.extend(moving(editor, "all", format!("Move {} skills to where they load", named.len()), &named));
    }
    fixes
}

fn moving(editor: &Editor, key: &str, title: String, moves: &[&Move]) -> Option<Fix> {
    let doubts = moves.iter().filter_map(|one| doubt(&editor.show(&one.from), editor.text(&one.from)?.body()));
    Some(Fix::new(key, title, files::edits(editor, moves, |text| Some(text.to_owned()))?).doubts(doubts))
}

fn doubt(path: &str, text: &str) -> Option<String> {
    if text.contains("!`") {
        Some(format!("{path} runs a command when it is called."))
    } else if pattern!(r"(?:^|[\s`])(?:\.\.?/|@\.)").is_match(text) {
        Some(format!("{path} has paths that may depend on where it is."))
    } else {
        Wording::of(text).to_be_off(path)
    }
}
