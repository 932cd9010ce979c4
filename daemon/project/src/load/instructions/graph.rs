//! Who imports whom. A file's own `imported_by` has only the first way to it.

use camino::Utf8Path;
use ctxc_proto::entry::Kind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::documents::imports::Import;
use crate::load::site::Site;
use crate::model::instruction::{ImportOutcome, Instruction};

/// Files are known by their position in `files`.
pub struct ImportGraph<'a> {
    pub files: &'a [Instruction],
    positions: FxHashMap<&'a Utf8Path, usize>,
    /// For each file, its importers with their imports of it.
    incoming: Vec<Vec<(usize, &'a Import)>>,
    /// For each file, the files that it imports.
    outgoing: Vec<Vec<usize>>,
}

impl<'a> ImportGraph<'a> {
    pub fn new(site: &Site, files: &'a [Instruction]) -> Self {
        let paths = files.iter().enumerate().flat_map(|(at, file)| [(&*file.file.path, at), (&*file.file.real, at)]);
        let incoming = vec![Vec::new(); files.len()];
        let outgoing = vec![Vec::new(); files.len()];
        let mut graph = Self { files, positions: paths.collect(), incoming, outgoing };
        for (from, file) in files.iter().enumerate() {
            let base = file.file.real.parent().unwrap_or(&file.file.real);
            for (import, _) in file.imports().filter(|(_, outcome)| **outcome == ImportOutcome::Loaded) {
                let to = site.import_path(&import.target, base).and_then(|path| graph.position(&path));
                if let Some(to) = to
                    && to != from
                {
                    graph.incoming[to].push((from, import));
                    graph.outgoing[from].push(to);
                }
            }
        }
        graph
    }

    pub fn position(&self, path: &Utf8Path) -> Option<usize> {
        self.positions.get(path).copied()
    }

    /// Returns the imports that lead to a file, each with its importer. Those of one importer stand together.
    pub fn incoming_imports(&self, file: usize) -> &[(usize, &'a Import)] {
        &self.incoming[file]
    }

    /// Returns the file, and then all that would stop loading with it.
    pub fn with_dependents(&self, file: usize) -> Vec<usize> {
        let mut below = self.reached_from(vec![file], file);
        let inside: FxHashSet<_> = below.iter().copied().collect();
        let mut imported_elsewhere = below[1..].to_vec();
        imported_elsewhere.retain(|at| self.incoming[*at].iter().any(|(from, _)| !inside.contains(from)));
        let held = self.reached_from(imported_elsewhere, file);
        let held: FxHashSet<_> = held.into_iter().collect();
        below.retain(|at| !held.contains(at));
        below
    }

    /// Extends `reached` by all that its files import, never going through `cut`.
    fn reached_from(&self, mut reached: Vec<usize>, cut: usize) -> Vec<usize> {
        let mut seen: FxHashSet<_> = reached.iter().copied().chain([cut]).collect();
        let mut done = 0;
        while let Some(&from) = reached.get(done) {
            let imported = self.outgoing[from].iter().filter(|&&to| self.files[to].kind == Kind::Import);
            reached.extend(imported.filter(|&&to| seen.insert(to)));
            done += 1;
        }
        reached
    }
}
