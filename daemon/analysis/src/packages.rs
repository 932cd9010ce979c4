//! Loading the packages of a project, apart from its launch: that takes a walk, which no prompt can wait for.

use std::sync::{Arc, Weak};

use camino::Utf8Path;
use ctxc_project::fs::git::Past;
use ctxc_project::fs::{FileSystem, Found, Record};
use ctxc_project::load::Viewpoint;
use ctxc_project::load::packages::LoadedPackages;
use ctxc_project::load::packages::walk::{FolderOutline, PackageDirs, walk};
use ctxc_project::load::reader::Reader;

use crate::probes::packages::Packages;
use crate::probes::stale::Stale;
use crate::project::{LoadedProject, Loader};

/// The last packages of one project, with every path that they depend on.
#[derive(Default)]
pub struct PackageCache {
    project: Weak<LoadedProject>,
    walk_record: Record,
    walked: Option<PackageDirs>,
    record: Record,
    packages: Option<Arc<Packages>>,
    /// The record of the text that may be stale, and of the manifests.
    text_record: Record,
}

impl PackageCache {
    /// Looks at every folder again, but reads only what has changed.
    pub fn fresh(&mut self, loader: Loader, project: &Arc<LoadedProject>) -> Arc<Packages> {
        let is_same_launch = self.project.as_ptr() == Arc::as_ptr(project);
        if self.walk_record.revalidate(&FolderOutline(loader.fs)) || !is_same_launch {
            self.walked = None;
        }
        if self.record.revalidate(loader.fs) || self.walked.is_none() {
            self.packages = None;
        }
        self.project = Arc::downgrade(project);
        let walked = self.walked.get_or_insert_with(|| loader.walk(project, &mut self.walk_record));
        self.packages.get_or_insert_with(|| Arc::new(loader.read_packages(project, walked, &mut self.record))).clone()
    }

    pub fn stale(&mut self, loader: Loader, project: &LoadedProject, packages: &Packages, past: &dyn Past) -> Stale {
        self.text_record.revalidate(loader.fs);
        loader.reading(project, &mut self.text_record, |reader| {
            Stale::read(&mut reader.files, &project.loaded, packages, past)
        })
    }
}

impl Loader<'_> {
    /// The packages as this loader sees them. It sees only a part of `whole`, which is quicker to walk.
    pub fn packages(self, project: &LoadedProject, whole: &dyn FileSystem) -> Packages {
        let walked = Loader { fs: whole, ..self }.walk(project, &mut Record::default());
        self.read_packages(project, &walked, &mut Record::default())
    }

    fn walk(self, project: &LoadedProject, record: &mut Record) -> PackageDirs {
        let loader = Loader { fs: &FolderOutline(self.fs), ..self };
        loader.reading(project, record, |reader| walk(&mut reader.files, &project.loaded.site))
    }

    fn read_packages(self, project: &LoadedProject, walked: &PackageDirs, record: &mut Record) -> Packages {
        let mut packages = self.reading(project, record, |reader| read_and_probe(reader, project, &walked.dirs));
        packages.hashes = record.content_hashes().map(|(path, hash)| (path.to_owned(), hash as u64)).collect();
        packages.loaded.is_cut_short = walked.is_cut_short;
        packages
    }

    /// The packages that a file lies in, even where the walk doesn't go.
    pub(crate) fn packages_around(self, project: &LoadedProject, file: &Utf8Path) -> Packages {
        let launch = &project.loaded.site.dir.real;
        let between = file.ancestors().skip(1).take_while(|dir| dir.starts_with(launch) && dir != launch);
        self.reading(project, &mut Record::default(), |reader| {
            let mut dirs: Vec<Found> = between.filter_map(|dir| reader.files.find(dir).ok()).collect();
            dirs.reverse();
            read_and_probe(reader, project, &dirs)
        })
    }

    fn reading<T>(self, project: &LoadedProject, record: &mut Record, read: impl FnOnce(&mut Reader) -> T) -> T {
        let mut reader = self.like(project).reader(std::mem::take(record));
        if project.loaded.site.viewpoint == Viewpoint::Team {
            reader.files.confine_to(project.loaded.root());
        }
        let result = read(&mut reader);
        *record = reader.files.into_record();
        result
    }
}

fn read_and_probe(reader: &mut Reader, project: &LoadedProject, dirs: &[Found]) -> Packages {
    let packages = LoadedPackages::read(reader, &project.loaded, dirs);
    Packages::probe(&mut reader.files, &project.loaded, packages)
}
