//! Tests on whole projects, held in memory.

mod loading;
mod parsers;
mod rules;

use std::io;

use camino::Utf8Path;
use ctxc_proto::edit::Edit;
use ctxc_proto::request::{Environment, Launch};

use crate::fs::{Cache, DirEntry, FileSystem, Overlay, Record, Stat};
use crate::load::{Loaded, Loader, Viewpoint};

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

/// `fixture` is files under `//- path` lines, relative to the repository `/p`. `HOME` is `/home`.
fn load_from(dir: &str, fixture: &str) -> Loaded {
    let mut fs = Overlay::new(&Nothing);
    let files = fixture.split("//- ").skip(1).filter_map(|file| file.split_once('\n'));
    for (path, text) in files.chain([(".git/HEAD", "")]) {
        fs.apply(&Edit::write(Utf8Path::new("/p").join(path), None, text.to_owned()));
    }
    let launch = Launch { dir: dir.into(), env: Environment { home: Some("/home".into()), ..Environment::default() } };
    Loader { fs: &fs, cache: &Cache::default() }.load(&launch, Viewpoint::Personal, &mut Record::default()).unwrap()
}

fn load(fixture: &str) -> Loaded {
    load_from("/p", fixture)
}
