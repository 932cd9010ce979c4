//! Finds what joins the listing with no Markdown file: workflows, and commands that stand in a manifest.

use std::sync::Arc;

use ctxc_proto::entry::{Kind, Scope};
use ctxc_proto::variables::DISABLE_WORKFLOWS;
use ctxc_syntax::frontmatter::Frontmatter;
use ctxc_syntax::text::source::SourceText;
use rustc_hash::FxHashSet;

use super::lines::SkillLines;
use crate::documents::skill::escaped;
use crate::documents::workflow::WorkflowFile;
use crate::fs::Found;
use crate::load::reader::{Reader, listing_order};
use crate::load::settings::Settings;
use crate::load::site::Site;
use crate::model::left_out::{LeftOut, Omission};
use crate::model::owner::PluginName;
use crate::model::place::Place;
use crate::model::plugin::Plugin;
use crate::model::skill::{DeclaredSkill, SkillStatus};

pub(super) fn read<'p>(
    reader: &mut Reader,
    site: &Site,
    settings: &Settings,
    plugins: impl Iterator<Item = &'p Plugin>,
) -> Vec<DeclaredSkill> {
    let mut all = Vec::new();
    for (dir, scope) in site.component_dirs(reader, "workflows", Kind::Workflow) {
        all.extend(workflows_at(reader, settings, &dir, scope, None));
    }
    let mut names = FxHashSet::default();
    all.retain(|workflow| names.insert(workflow.name.clone()));
    all.sort_by(|a, b| listing_order(&a.name, &b.name));
    all.extend(plugins.flat_map(|plugin| read_plugin(reader, settings, plugin, Scope::Plugin)));
    all
}

pub(super) fn read_plugin(
    reader: &mut Reader,
    settings: &Settings,
    plugin: &Plugin,
    scope: Scope,
) -> Vec<DeclaredSkill> {
    let mut all = Vec::new();
    for place in &plugin.parts.workflows {
        all.extend(workflows_at(reader, settings, place, scope, Some(&plugin.name)));
    }
    for command in &plugin.parts.named_commands {
        let Some(content) = &command.content else { continue };
        let frontmatter = Frontmatter::parse(&SourceText::decode(content.as_bytes()));
        let description = command.description.as_deref().or(frontmatter.scalar("description"));
        let name = format!("{}:{}", plugin.name.prefix, command.name);
        let SkillLines { name_line, full_line } =
            SkillLines::new(&mut reader.files, &name, description.unwrap_or_default(), settings);
        all.push(DeclaredSkill {
            name,
            kind: Kind::Command,
            scope,
            plugin: Some(plugin.name.clone()),
            file: command.file.clone(),
            status: if description.is_some() { SkillStatus::Listed } else { SkillStatus::Manual },
            overridden_at: None,
            name_line,
            full_line,
        });
    }
    all
}

pub fn workflows_are_off(settings: &Settings) -> bool {
    settings.is_on(DISABLE_WORKFLOWS) || workflow_switch(settings).is_some()
}

fn workflow_switch(settings: &Settings) -> Option<Place> {
    Some(settings.flag("disableWorkflows", true).or(settings.flag("enableWorkflows", false))?.place())
}

/// `place` is a script, or a folder of them.
fn workflows_at(
    reader: &mut Reader,
    settings: &Settings,
    place: &Found,
    scope: Scope,
    plugin: Option<&Arc<PluginName>>,
) -> Vec<DeclaredSkill> {
    let role = (Kind::Workflow, scope);
    let entries = reader.list(place, role);
    let names = entries.iter().map(|entry| &entry.name).filter(|name| name.ends_with(".js"));
    let mut scripts: Vec<_> = names.filter_map(|name| reader.find_in(place, name, role)).collect();
    if !place.is_dir {
        scripts.push(place.clone());
    }
    scripts.into_iter().filter_map(|file| read_workflow(reader, settings, file, scope, plugin.cloned())).collect()
}

fn read_workflow(
    reader: &mut Reader,
    settings: &Settings,
    file: Found,
    scope: Scope,
    plugin: Option<Arc<PluginName>>,
) -> Option<DeclaredSkill> {
    let kind = Kind::Workflow;
    let doc = reader.document::<WorkflowFile>(&file, (kind, scope))?;
    let Some(meta) = &doc.0 else {
        let name = file.path.file_stem().unwrap_or_default().to_owned();
        reader.left_out.push(LeftOut { file, kind, scope, name, plugin, omission: Omission::NoMeta });
        return None;
    };
    let (name, summary) = match &plugin {
        Some(plugin) => (format!("{}:{}", plugin.prefix, meta.name), escaped(meta.summary.replace('\n', " "))),
        None => (meta.name.clone(), meta.summary.clone()),
    };
    let (status, overridden_at) = match settings.skill_override(&name) {
        _ if workflows_are_off(settings) => (SkillStatus::Off, workflow_switch(settings)),
        Some(setting) if plugin.is_none() => (SkillStatus::overridden(Some(setting.value)), Some(setting.place())),
        _ => (SkillStatus::Listed, None),
    };
    let SkillLines { name_line, full_line } = SkillLines::new(&mut reader.files, &name, &summary, settings);
    Some(DeclaredSkill { name, kind, scope, plugin, file, status, overridden_at, name_line, full_line })
}
