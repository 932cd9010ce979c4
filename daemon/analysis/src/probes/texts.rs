//! What was looked up for the broken references in some instruction files.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_project::documents::Files;
use ctxc_project::documents::imports::Import;
use ctxc_project::load::Loaded;
use ctxc_project::load::packages::{LoadedPackage, LoadedPackages};
use ctxc_project::model::instruction::{ImportOutcome, Instruction};
use rustc_hash::FxHashMap;

use super::foreign_names::{self, ForeignNames};
use super::misplaced_import::{ImportCandidates, ImportFinder};

pub(crate) struct TextProbes {
    pub foreign_names: ForeignNames,
    /// For each folder with an importer, the files that each missing target may have meant.
    meant_imports: FxHashMap<Utf8PathBuf, FxHashMap<String, ImportCandidates>>,
}

impl TextProbes {
    pub fn at_launch(files: &mut Files, loaded: &Loaded) -> Self {
        let site = &loaded.site;
        let foreign_names = foreign_names::find(files, site, &site.dir, &loaded.shared, &loaded.agents, |name| {
            is_known_at_launch(loaded, name) || loaded.published.plugins.iter().any(|own| own.skills.is_named(name))
        });
        let importers = loaded.instructions.files.iter().chain(&loaded.shared.files);
        Self::new(foreign_names, files, &mut ImportFinder::new(site), importers)
    }

    pub fn in_package(
        files: &mut Files,
        finder: &mut ImportFinder,
        loaded: &Loaded,
        packages: &LoadedPackages,
        package: &LoadedPackage,
    ) -> Self {
        let foreign_names =
            foreign_names::find(files, &loaded.site, &package.dir, &package.instructions, &[], |name| {
                packages.around(&package.dir.path).any(|outer| outer.skills.is_named(name))
                    || is_known_at_launch(loaded, name)
            });
        Self::new(foreign_names, files, finder, package.instructions.files.iter())
    }

    fn new<'a>(
        foreign_names: ForeignNames,
        files: &mut Files,
        finder: &mut ImportFinder,
        importers: impl Iterator<Item = &'a Instruction>,
    ) -> Self {
        let mut meant_imports = FxHashMap::<_, FxHashMap<_, _>>::default();
        for importer in importers {
            let folder = folder(importer);
            for (import, outcome) in importer.imports() {
                if *outcome != ImportOutcome::Missing {
                    continue;
                }
                let in_folder = meant_imports.entry(folder.to_owned()).or_default();
                let target = import.meant_target().to_owned();
                in_folder.entry(target).or_insert_with(|| finder.candidates(files, folder, import));
            }
        }
        Self { foreign_names, meant_imports }
    }

    /// The files that a missing import may have meant.
    pub fn candidates(&self, importer: &Instruction, missing: &Import) -> &ImportCandidates {
        &self.meant_imports[folder(importer)][missing.meant_target()]
    }
}

fn is_known_at_launch(loaded: &Loaded, name: &str) -> bool {
    loaded.skills.is_named(name) || loaded.claude.builtin_commands.contains(name)
}

fn folder(importer: &Instruction) -> &Utf8Path {
    importer.file.real.parent().unwrap_or(&importer.file.real)
}
