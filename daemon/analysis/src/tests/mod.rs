//! Tests on whole projects, held in memory.

pub mod examples;
mod fixes;
mod loading;
mod parsers;
mod rules;

use std::io;

use camino::Utf8Path;
use ctxc_proto::context::Context;
use ctxc_proto::edit::Proposal;
use ctxc_proto::language::Language;
use ctxc_proto::request::{Environment, Launch, Wanted};

use crate::context::Focus;
use crate::fs::{DirEntry, FileSystem, Overlay, Record, Stat};
use crate::git::{Index, Repository};
use crate::load::Viewpoint;
use crate::load::packages::Packages;
use crate::model::Preferences;
use crate::parse::{Cache, Document};
use crate::project::{LoadedProject, Loader};

struct Nothing;

impl FileSystem for Nothing {
    fn stat(&self, _: &Utf8Path) -> Stat {
        Stat::Absent
    }

    fn list(&self, _: &Utf8Path) -> io::Result<Vec<DirEntry>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn read(&self, _: &Utf8Path, _: u64) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }
}

/// `fixture` is files under `//- path` lines, relative to the repository `/p`.
fn files(fixture: &str) -> Overlay<'static> {
    let mut fs = Overlay::new(&Nothing);
    let files = fixture.split("//- ").skip(1).filter_map(|file| file.split_once('\n'));
    for (path, text) in files.chain([(".git/HEAD", "")]) {
        fs.set(&Utf8Path::new("/p").join(path), Some(text));
    }
    fs
}

/// `HOME` is `/home`.
fn launch(dir: &str) -> Launch {
    Launch { dir: dir.into(), env: Environment { home: Some("/home".into()), ..Environment::default() } }
}

fn load_from(dir: &str, fixture: &str) -> LoadedProject {
    Loader::new(&files(fixture), &Cache::default())
        .load(&launch(dir), Viewpoint::Personal, &mut Record::default())
        .unwrap()
}

/// With each entry's text, as far as that is held in memory.
fn context(project: &LoadedProject, preferences: &Preferences) -> Context {
    let cache = Cache::default();
    project
        .context(Loader::new(&Nothing, &cache), preferences, Focus::Launch(&Packages::default()), Language::En, true)
        .unwrap()
}

fn propose(fs: &dyn FileSystem) -> Proposal {
    propose_only(fs, &Wanted::default())
}

fn propose_only(fs: &dyn FileSystem, wanted: &Wanted) -> Proposal {
    let cache = Cache::default();
    let repository = Repository::new(fs, "/p".into(), Index::None);
    let loader = Loader::new(fs, &cache);
    loader.propose(&launch("/p"), &repository, &Preferences::default(), wanted).unwrap()
}

pub(crate) fn parsed<D: Document>(bytes: &[u8]) -> D {
    D::parse(bytes, &Loader::new(&Nothing, &Cache::default()).parser())
}

fn load(fixture: &str) -> LoadedProject {
    load_from("/p", fixture)
}
