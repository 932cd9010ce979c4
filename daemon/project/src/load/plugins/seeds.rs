//! The folders of `CLAUDE_CODE_PLUGIN_SEED_DIR`, from which Claude Code loads plugins that it has not copied.

use camino::Utf8Path;
use ctxc_proto::variables::PLUGIN_SEED_DIRS;

use crate::documents::Files;
use crate::fs::Found;
use crate::load::settings::Settings;

/// Each folder is laid out as `~/.claude/plugins` is. The first that has a plugin wins.
pub(super) struct Seeds(pub Vec<Found>);

impl Seeds {
    pub fn read(files: &mut Files, settings: &Settings) -> Self {
        let dirs = std::env::split_paths(settings.variable(PLUGIN_SEED_DIRS).unwrap_or_default());
        let dirs = dirs.filter(|dir| dir.is_absolute());
        Self(dirs.filter_map(|dir| files.find(Utf8Path::from_path(&dir)?).ok()).collect())
    }

    pub fn marketplace(&self, files: &mut Files, name: &str) -> Option<Found> {
        self.0.iter().find_map(|seed| files.dir_in(seed, &format!("marketplaces/{name}")))
    }

    /// Returns the copy of this version in any seed, or else a seed's only version.
    pub fn plugin(&self, files: &mut Files, marketplace: &str, name: &str, version: Option<&str>) -> Option<Found> {
        let caches = self.0.iter().filter_map(|seed| files.dir_in(seed, &format!("cache/{marketplace}/{name}")));
        let caches: Vec<_> = caches.collect();
        if let Some(exact) = caches.iter().find_map(|cache| files.dir_in(cache, version?)) {
            return Some(exact);
        }
        caches.iter().find_map(|cache| match &*files.list(cache).ok()? {
            [only] => files.dir_in(cache, &only.name),
            _ => None,
        })
    }
}
