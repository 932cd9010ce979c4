//! Two ways for a skill to give up its room in the listing.

use ctxc_project::model::skill::Skill;
use ctxc_project::window::listing::ListingCut;
use ctxc_syntax::frontmatter::edit::with_field;

use super::settings::{SettingsChange, SettingsOwner};
use super::{Fix, FixKind, LazyFix, Phase};

static MANUAL_ONLY: FixKind = FixKind { name: "manual-only", phase: Phase::ById, joined_title: None };
static NAME_ONLY: FixKind = FixKind { name: "name-only", phase: Phase::ById, joined_title: None };

/// Offers to take the skill out of the listing, so that only the user can call it.
pub(crate) fn manual_only(skill: &Skill) -> LazyFix {
    let name = skill.name.clone();
    let file = skill.file.clone();
    let freed = description_characters(skill);
    LazyFix::new(&MANUAL_ONLY, move |editor| {
        let edit = editor.rewrite(&file, |text| with_field(text, "disable-model-invocation", "true"))?;
        let known_saving = Some(editor.counted.saved_by_cutting(&name, ListingCut::Line));
        let fix = Fix { known_saving, ..Fix::new(&name, title(&name, &MANUAL_ONLY, freed), [edit]) };
        Some(fix.doubt("The model can no longer call it; you still can."))
    })
}

/// Offers to list the skill without its description.
pub(crate) fn name_only(skill: &Skill) -> LazyFix {
    let name = skill.name.clone();
    let freed = description_characters(skill);
    LazyFix::new(&NAME_ONLY, move |editor| {
        let edit = SettingsChange::override_skill(&name, "name-only").in_settings(SettingsOwner::Team, editor)?;
        let known_saving = Some(editor.counted.saved_by_cutting(&name, ListingCut::Description));
        let fix = Fix { known_saving, ..Fix::new(&name, title(&name, &NAME_ONLY, freed), [edit]) };
        Some(fix.doubt("The model will see its name but not its description."))
    })
}

fn description_characters(skill: &Skill) -> usize {
    skill.full_line.characters - skill.name_line.characters
}

fn title(name: &str, kind: &FixKind, freed: usize) -> String {
    format!("Make {name} {}, freeing {freed} characters of the listing", kind.name)
}
