//! Two ways for a skill to give up its room in the listing.

use ctxc_project::window::listing::Cut;
use ctxc_syntax::frontmatter::edit::with_field;

use super::settings::{Change, Whose};
use crate::rules::prelude::*;

static MANUAL_ONLY: FixKind = FixKind { name: "manual-only", phase: Phase::ById, joined_title: None };
static NAME_ONLY: FixKind = FixKind { name: "name-only", phase: Phase::ById, joined_title: None };

pub(crate) fn manual_only(skill: &Skill) -> LazyFix {
    let (name, file, freed) = (skill.name.clone(), skill.file.clone(), freed(skill));
    LazyFix::new(&MANUAL_ONLY, move |editor| {
        let edit = editor.rewrite(&file, |text| with_field(text, "disable-model-invocation", "true"))?;
        let known_saving = Some(editor.counted.saved_by_cutting(&name, Cut::Line));
        let fix = Fix { known_saving, ..Fix::new(&name, title(&name, &MANUAL_ONLY, freed), [edit]) };
        Some(fix.doubt("The model can no longer call it; you still can."))
    })
}

pub(crate) fn name_only(skill: &Skill) -> LazyFix {
    let (name, freed) = (skill.name.clone(), freed(skill));
    LazyFix::new(&NAME_ONLY, move |editor| {
        let edit = Change::override_skill(&name, "name-only").in_settings(Whose::Team, editor)?;
        let known_saving = Some(editor.counted.saved_by_cutting(&name, Cut::Description));
        let fix = Fix { known_saving, ..Fix::new(&name, title(&name, &NAME_ONLY, freed), [edit]) };
        Some(fix.doubt("The model will see its name but not its description."))
    })
}

fn freed(skill: &Skill) -> usize {
    skill.full_line.characters - skill.name_line.characters
}

fn title(name: &str, kind: &FixKind, freed: usize) -> String {
    format!("Make {name} {}, freeing {freed} characters of the listing", kind.name)
}
