//! Two ways for a skill to give up its room in the listing.

use ctxc_common::project::CLAUDE_DIR;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::CstRootNode;

use crate::edit::frontmatter::with_field;
use crate::rules::prelude::*;

static MANUAL_ONLY: FixKind = FixKind { name: "manual-only", phase: Phase::Listing, joined_title: None };
static NAME_ONLY: FixKind = FixKind { name: "name-only", phase: Phase::Listing, joined_title: None };

/// An agent can't preload a manual-only skill.
pub(super) fn offers(skill: &Skill, is_preloaded: bool) -> Vec<LazyFix> {
    if is_preloaded { vec![name_only(skill)] } else { vec![manual_only(skill), name_only(skill)] }
}

fn manual_only(skill: &Skill) -> LazyFix {
    let (name, file, freed) = (skill.name.clone(), skill.file.clone(), freed(skill));
    LazyFix::new(&MANUAL_ONLY, move |editor| {
        let edit = editor.rewrite(&file, |text| with_field(text, "disable-model-invocation", "true"))?;
        let fix = Fix::new(&name, title(&name, &MANUAL_ONLY, freed), [edit]);
        Some(fix.doubt("The model can no longer call it; you still can."))
    })
}

fn name_only(skill: &Skill) -> LazyFix {
    let (name, freed) = (skill.name.clone(), freed(skill));
    LazyFix::new(&NAME_ONLY, move |editor| {
        let path = editor.loaded.site.dir.real.join(CLAUDE_DIR).join("settings.json");
        let edit = if editor.is_free(&path) {
            Edit::Create { text: with_override("{}\n", &name)?, path, source: None }
        } else {
            editor.rewrite(&Found::real_file(&path), |text| with_override(text, &name))?
        };
        let fix = Fix::new(&name, title(&name, &NAME_ONLY, freed), [edit]);
        Some(fix.doubt("The model will see its name but not its description."))
    })
}

fn freed(skill: &Skill) -> usize {
    skill.full_line.characters - skill.name_line.characters
}

fn title(name: &str, kind: &FixKind, freed: usize) -> String {
    format!("Make {name} {}, freeing {freed} characters of the listing", kind.name)
}

/// `None` for settings that Claude Code ignores.
fn with_override(settings: &str, name: &str) -> Option<String> {
    serde_json::from_str::<serde_json::Value>(settings).ok()?;
    let root = CstRootNode::parse(settings, &ParseOptions::default()).ok()?;
    let overrides = root.object_value()?.object_value_or_set("skillOverrides");
    match overrides.get(name) {
        Some(entry) => entry.set_value("name-only".into()),
        None => _ = overrides.append(name, "name-only".into()),
    }
    Some(root.to_string())
}
