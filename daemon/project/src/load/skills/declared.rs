//! What joins the listing with no Markdown file: workflows, and commands that stand in a manifest.

use std::sync::Arc;

use ctxc_proto::context::{Kind, Scope};
use ctxc_proto::variables::DISABLE_WORKFLOWS;
use ctxc_syntax::frontmatter::Frontmatter;
use ctxc_syntax::text::source::Source;
use rustc_hash::FxHashSet;

use super::Standing;
use crate::documents::skill::escaped;
use crate::documents::workflow::WorkflowFile;
use crate::fs::Found;
use crate::load::place::Place;
use crate::load::plugins::{Plugin, PluginName};
use crate::load::settings::Settings;
use crate::load::site::Site;
use crate::load::walk::{LeftOut, Reader, listing_order};
use crate::window::listing::Line;
use crate::window::reason;

pub struct Declared {
    pub name: String,
    pub kind: Kind,
    pub scope: Scope,
    pub plugin: Option<Arc<PluginName>>,
    /// The script or the manifest.
    pub file: Found,
    pub standing: Standing,
    pub overridden_at: Option<Place>,
    pub name_line: Line,
    pub full_line: Line,
}

pub(super) fn read<'p>(
    reader: &mut Reader,
    site: &Site,
    settings: &Settings,
    plugins: impl Iterator<Item = &'p Plugin>,
) -> Vec<Declared> {
    let mut all = Vec::new();
    for (dir, scope) in site.component_dirs(reader, "workflows", Kind::Workflow) {
        all.extend(workflows_at(reader, settings, &dir, scope, None));
    }
    let mut names = FxHashSet::default();
    all.retain(|workflow| names.insert(workflow.name.clone()));
    all.sort_by(|a, b| listing_order(&a.name, &b.name));
    all.extend(plugins.flat_map(|plugin| of_plugin(reader, settings, plugin, Scope::Plugin)));
    all
}

pub(super) fn of_plugin(reader: &mut Reader, settings: &Settings, plugin: &Plugin, scope: Scope) -> Vec<Declared> {
    let mut all = Vec::new();
    for place in &plugin.parts.workflows {
        all.extend(workflows_at(reader, settings, place, scope, Some(&plugin.name)));
    }
    for command in &plugin.parts.named_commands {
        let Some(content) = &command.content else { continue };
        let frontmatter = Frontmatter::parse(&Source::decode(content.as_bytes()));
        let description = command.description.as_deref().or(frontmatter.scalar("description"));
        let name = format!("{}:{}", plugin.name.prefix, command.name);
        let (name_line, full_line) =
            Line::pair(&mut reader.files, name.clone(), description.unwrap_or_default(), settings);
        all.push(Declared {
            name,
            kind: Kind::Command,
            scope,
            plugin: Some(plugin.name.clone()),
            file: command.file.clone(),
            standing: if description.is_some() { Standing::Listed } else { Standing::Manual },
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
) -> Vec<Declared> {
    let role = (Kind::Workflow, scope);
    let entries = reader.list(place, role);
    let names = entries.iter().map(|entry| &entry.name).filter(|name| name.ends_with(".js"));
    let mut scripts: Vec<_> = names.filter_map(|name| reader.find_in(place, name, role)).collect();
    scripts.extend((!place.is_dir).then(|| place.clone()));

    let workflow = |file: Found| {
        let doc = reader.document::<WorkflowFile>(&file, role)?;
        let plugin = plugin.cloned();
        let Some(meta) = &doc.0 else {
            let name = file.path.file_stem().unwrap_or_default().to_owned();
            reader.left_out.push(LeftOut { file, role, name, plugin, reason: reason::no_meta(), setting: None });
            return None;
        };
        let name =
            plugin.as_ref().map_or_else(|| meta.name.clone(), |plugin| format!("{}:{}", plugin.prefix, meta.name));
        let overridden = settings.skill_override(&name).filter(|_| plugin.is_none());
        let (standing, overridden_at) = match workflows_are_off(settings) {
            true => (Standing::Off, workflow_switch(settings)),
            false => (Standing::overridden(overridden.map(|set| set.value)), overridden.map(|set| set.place())),
        };
        let summary = if plugin.is_some() { escaped(meta.summary.replace('\n', " ")) } else { meta.summary.clone() };
        let (name_line, full_line) = Line::pair(&mut reader.files, name.clone(), &summary, settings);
        Some(Declared {
            name,
            kind: Kind::Workflow,
            scope,
            plugin,
            file,
            standing,
            overridden_at,
            name_line,
            full_line,
        })
    };
    scripts.into_iter().filter_map(workflow).collect()
}
