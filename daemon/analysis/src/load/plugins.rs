//! Installed plugins that the settings switch on.

use std::sync::Arc;

use camino::Utf8Path;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::settings::Settings;
use super::site::Site;
use crate::fs::Found;
use crate::parse::Files;
use crate::parse::source::Source;
use crate::parse::{Document, Parser};

pub(crate) const MANIFEST: &str = ".claude-plugin/plugin.json";

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Json(pub Value);

impl Document for Json {
    fn parse(bytes: &[u8], _: &Parser) -> Self {
        Self(serde_json::from_str(&Source::decode(bytes).text).unwrap_or_default())
    }
}

pub(crate) struct Plugin {
    pub name: String,
    root: Found,
    manifest: Arc<Json>,
}

impl Plugin {
    /// The files and folders for one manifest key. Paths for skills add to the default folder;
    /// others replace it.
    pub fn places(&self, files: &mut Files, key: &str, default: &str) -> Vec<Found> {
        let value = &self.manifest.0[key];
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let mut paths: Vec<_> =
            items.iter().filter_map(Value::as_str).map(|path| path.trim_start_matches("./")).collect();
        if paths.is_empty() || key == "skills" {
            paths.insert(0, default);
        }
        paths.into_iter().filter_map(|path| files.find_in(&self.root, path).ok()).collect()
    }

    pub fn prefix(&self) -> String {
        format!("{}:", self.name)
    }
}

pub(super) fn enabled(files: &mut Files, site: &Site, settings: &Settings) -> Vec<Plugin> {
    let wanted = settings.values.enabled_plugins.iter().filter(|(_, on)| **on);
    wanted.filter_map(|(id, _)| installed(files, site, id)).collect()
}

fn installed(files: &mut Files, site: &Site, id: &str) -> Option<Plugin> {
    let registry = files.document_in::<Json>(site.config.as_ref()?, "plugins/installed_plugins.json")?;
    let entry = &registry.0["plugins"][id];
    let applies = |install: &&Value| {
        let project = install["projectPath"].as_str().map(Utf8Path::new);
        project.is_none_or(|project| [&*site.dir.real, &site.root.real, site.project_key()].contains(&project))
    };
    let install = entry.as_array().map_or(std::slice::from_ref(entry), Vec::as_slice).iter().find(applies)?;
    let root =
        files.find(Some(Utf8Path::new(install["installPath"].as_str()?)).filter(|path| path.is_absolute())?).ok()?;
    let manifest = files.document_in::<Json>(&root, MANIFEST).unwrap_or_default();
    let name = manifest.0["name"].as_str().or(id.split('@').next())?.to_owned();
    Some(Plugin { name, root, manifest })
}
