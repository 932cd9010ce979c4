//! Finds the selected output style.

use std::sync::Arc;

use ctxc_proto::entry::{Kind, Scope};

use super::reader::Reader;
use super::settings::Settings;
use super::site::Site;
use crate::claude::ClaudeCode;
use crate::fs::Found;
use crate::model::left_out::{LeftOut, Omission};
use crate::model::owner::PluginName;
use crate::model::plugin::{Plugin, Plugins};
use crate::model::style::{Style, StyleFile};

/// A plugin that forces its style wins over the settings.
pub(super) fn read(reader: &mut Reader, site: &Site, settings: &Settings, plugins: &Plugins) -> Option<Style> {
    let mut plugin_styles: Vec<_> = plugins.loaded().flat_map(|plugin| read_plugin(reader, plugin)).collect();
    if let Some(forced) = plugin_styles.iter().position(|style| style.doc.is_forced) {
        return Some(plugin_styles.swap_remove(forced));
    }
    let chosen = settings.output_style()?;
    let mut styles = Vec::new();
    for (dir, scope) in site.component_dirs(reader, "output-styles", Kind::OutputStyle) {
        styles.extend(read_dir(reader, &dir, scope, None));
    }
    styles.append(&mut plugin_styles);
    if let Some(position) = find_position(&styles, chosen.value, reader.claude()) {
        return Some(Style { chosen_at: Some(chosen.place()), ..styles.swap_remove(position) });
    }
    let Style { name, scope, plugin, file, .. } = styles.into_iter().find(|style| may_be_meant(style, chosen.value))?;
    let omission = Omission::StyleMisnamed { chosen: chosen.value.to_owned(), place: chosen.place() };
    reader.left_out.push(LeftOut { file, kind: Kind::OutputStyle, scope, name, plugin, omission });
    None
}

pub(super) fn read_plugin(reader: &mut Reader, plugin: &Plugin) -> Vec<Style> {
    plugin.parts.styles.iter().flat_map(|place| read_dir(reader, place, Scope::Plugin, Some(&plugin.name))).collect()
}

fn read_dir(reader: &mut Reader, dir: &Found, scope: Scope, plugin: Option<&Arc<PluginName>>) -> Vec<Style> {
    let role = (Kind::OutputStyle, scope);
    let mut styles = Vec::new();
    for file in reader.markdown_below(dir, role) {
        let Some(doc) = reader.document::<StyleFile>(&file, role) else { continue };
        let Some(name) = doc.name.as_deref().or(file.path.file_stem()) else { continue };
        let name = match plugin {
            Some(plugin) => format!("{}:{name}", plugin.prefix),
            None => name.to_owned(),
        };
        styles.push(Style { name, chosen_at: None, scope, plugin: plugin.cloned(), file, doc });
    }
    styles
}

fn find_position(styles: &[Style], name: &str, claude: &ClaudeCode) -> Option<usize> {
    let exact = styles.iter().position(|style| style.name == name);
    if exact.is_some() || !claude.own_styles_ignore_case {
        return exact;
    }
    styles.iter().position(|style| style.scope == Scope::User && style.name.eq_ignore_ascii_case(name))
}

fn may_be_meant(style: &Style, chosen: &str) -> bool {
    let chosen = chosen.rsplit(':').next().unwrap_or(chosen);
    let mut names = style.doc.name.as_deref().into_iter().chain(style.file.path.file_stem());
    names.any(|name| name.eq_ignore_ascii_case(chosen))
}
