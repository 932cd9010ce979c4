//! Installed plugins that the settings switch on.

use std::sync::Arc;

use camino::Utf8Path;

use super::settings::Settings;
use super::site::Site;
use crate::fs::Found;
use crate::parse::Files;
use crate::parse::json::{Json, Node, Schema};

pub(crate) const MANIFEST: &str = ".claude-plugin/plugin.json";
const INSTALLED: &str = "plugins/installed_plugins.json";

struct ManifestSchema;

impl Schema for ManifestSchema {
    fn keeps(keys: &[&str]) -> bool {
        matches!(keys, ["name" | "skills" | "commands" | "agents" | "outputStyles"])
    }
}

struct InstalledSchema;

impl Schema for InstalledSchema {
    fn keeps(keys: &[&str]) -> bool {
        matches!(keys, ["plugins", _, "installPath" | "projectPath"])
    }
}

pub(crate) struct Plugin {
    pub name: String,
    root: Found,
    manifest: Option<Arc<Json<ManifestSchema>>>,
}

impl Plugin {
    /// The files and folders for one manifest key. Paths for skills add to the default folder;
    /// others replace it.
    pub fn places(&self, files: &mut Files, key: &str, default: &str) -> Vec<Found> {
        let named = self.manifest.as_ref().and_then(|manifest| manifest.get(&[key]));
        let named = named.into_iter().flat_map(Node::one_or_many).filter_map(Node::as_str);
        let mut paths: Vec<_> = named.map(|path| path.trim_start_matches("./")).collect();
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
    settings.enabled_plugins().into_iter().filter_map(|(id, _)| installed(files, site, id)).collect()
}

fn installed(files: &mut Files, site: &Site, id: &str) -> Option<Plugin> {
    let installed = files.document_in::<Json<InstalledSchema>>(site.config.as_ref()?, INSTALLED)?;
    let applies = |install: &&Node| {
        let project = install.get("projectPath").and_then(Node::as_str).map(Utf8Path::new);
        project.is_none_or(|project| [&*site.dir.real, &site.root.real, site.project_key()].contains(&project))
    };
    let install = installed.get(&["plugins", id])?.one_or_many().iter().find(applies)?;
    let path = Utf8Path::new(install.get("installPath")?.as_str()?);
    if !path.is_absolute() {
        return None;
    }
    let root = files.find(path).ok()?;
    let manifest = files.document_in::<Json<ManifestSchema>>(&root, MANIFEST);
    let own_name = manifest.as_ref().and_then(|manifest| manifest.get(&["name"])?.as_str());
    let name = own_name.or(id.split('@').next())?.to_owned();
    Some(Plugin { name, root, manifest })
}
