//! Ways to bring the skill listing under its budget.

use camino::Utf8Path;
use ctxc_proto::edit::Edit;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::CstRootNode;

use super::frontmatter::with_field;
use super::{Change, Idea, Workspace, keeping_bom};
use crate::load::skills::{Skill, Standing};
use crate::rules::lost_text::LISTING_OVER_BUDGET;

pub(super) fn ideas<'a>(files: &'a Workspace) -> Vec<Idea<'a>> {
    let assessment = files.assessment;
    if assessment.judgement.findings_of(&LISTING_OVER_BUDGET).is_empty() {
        return Vec::new();
    }
    let subject = assessment.subject(&LISTING_OVER_BUDGET);
    let mut listed: Vec<_> = subject.editable_skills().filter(|skill| skill.standing == Standing::Listed).collect();
    listed.sort_by_key(|skill| std::cmp::Reverse(skill.full_line.characters));
    let settings = assessment.counted.loaded.site.dir.real.join(".claude").join("settings.json");
    let both_ways = |skill: &'a Skill| {
        let (name, freed, settings) =
            (&skill.name, skill.full_line.characters - skill.name_line.characters, settings.clone());
        let manual = move || files.rewrite(&skill.file, |text| with_field(text, "disable-model-invocation", "true"));
        let title = |way| format!("Make {name} {way}, freeing {freed} characters of the listing");
        [
            Idea::new(&LISTING_OVER_BUDGET, "manual-only", name, title("manual-only"), manual)
                .doubt("The model can no longer call it; you still can."),
            Idea::new(&LISTING_OVER_BUDGET, "name-only", name, title("name-only"), move || {
                name_only(files, &settings, name)
            })
            .doubt("The model will see its name but not its description."),
        ]
    };
    listed.into_iter().flat_map(both_ways).collect()
}

fn name_only(files: &Workspace, settings: &Utf8Path, name: &str) -> Option<Change> {
    let before = if files.is_free(settings) { None } else { Some(files.text(settings)?.whole.clone()) };
    let after = keeping_bom(before.as_deref().unwrap_or("{}\n"), |text| {
        serde_json::from_str::<serde_json::Value>(text).ok()?;
        let root = CstRootNode::parse(text, &ParseOptions::default()).ok()?;
        let overrides = root.object_value()?.object_value_or_set("skillOverrides");
        match overrides.get(name) {
            Some(entry) => entry.set_value("name-only".into()),
            None => _ = overrides.append(name, "name-only".into()),
        }
        Some(root.to_string())
    })?;
    Some(Change::of(vec![Edit::write(settings, before, after)]))
}
