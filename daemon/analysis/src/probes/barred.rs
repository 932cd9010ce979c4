//! The files that the settings keep from Claude, whether or not they exist yet.

use camino::Utf8Path;
use ctxc_project::documents::Files;
use ctxc_project::fs::Found;
use ctxc_project::load::Loaded;
use ctxc_project::load::denials::ReadDenials;
use ctxc_project::load::excludes::Excludes;

pub(crate) struct BarredFiles {
    excludes: Excludes,
    denials: ReadDenials,
}

impl BarredFiles {
    pub fn read(files: &mut Files, Loaded { site, settings, .. }: &Loaded) -> Self {
        Self { excludes: Excludes::read(files, settings), denials: ReadDenials::read(files, site, settings) }
    }

    /// Whether `claudeMdExcludes` or a `Read` rule keeps Claude from a file at the path.
    pub fn has(&self, path: &Utf8Path) -> bool {
        let file = Found::real_file(path);
        self.excludes.matching(&file).is_some() || self.denials.matching(&file).is_some()
    }
}
