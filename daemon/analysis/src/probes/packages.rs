//! The packages of a project, together with what was looked up for each.

use ctxc_project::documents::Files;
use ctxc_project::load::Loaded;
use ctxc_project::load::packages::{LoadedPackage, LoadedPackages};
use rustc_hash::FxHashMap;

use super::misplaced_import::ImportFinder;
use super::texts::TextProbes;

#[derive(Default)]
pub struct Packages {
    pub(crate) loaded: LoadedPackages,
    /// What was looked up for each package, by its folder.
    probes: FxHashMap<String, TextProbes>,
    /// The hash of each file that was read, by its real path.
    pub(crate) hashes: FxHashMap<String, u64>,
}

impl Packages {
    pub(crate) fn probe(files: &mut Files, launch: &Loaded, loaded: LoadedPackages) -> Self {
        let mut finder = ImportFinder::new(&launch.site);
        let mut probes = FxHashMap::default();
        for package in &loaded.all {
            let found = TextProbes::in_package(files, &mut finder, launch, &loaded, package);
            probes.insert(package.dir.path.to_string(), found);
        }
        Self { loaded, probes, hashes: FxHashMap::default() }
    }

    pub(crate) fn probes(&self, package: &LoadedPackage) -> &TextProbes {
        &self.probes[package.dir.path.as_str()]
    }
}
