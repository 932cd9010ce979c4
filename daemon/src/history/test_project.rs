//! A real project in a scratch folder, for unit tests that need its snapshots.

use camino::Utf8PathBuf;
use ctxc_analysis::{Cache, Disk, Loader, Preferences, Record, Snapshot, Viewpoint};
use ctxc_proto::request::{Environment, Launch};
use tempfile::TempDir;

pub struct TestProject {
    _dir: TempDir,
    pub launch: Launch,
    pub preferences: Preferences,
}

impl TestProject {
    pub fn new() -> Self {
        let dir = tempfile::tempdir().unwrap();
        let path = Utf8PathBuf::try_from(dunce::canonicalize(&dir).unwrap()).unwrap();
        let launch = Launch { dir: path, env: Environment::default() };
        Self { _dir: dir, launch, preferences: Preferences::default() }
    }

    pub fn write(&self, relative: &str, text: &str) {
        let path = self.launch.dir.join(relative);
        std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(path, text)).unwrap();
    }

    /// Writes a `CLAUDE.md` of this many tokens, and returns the snapshot of the project.
    pub fn with_tokens(&self, tokens: usize) -> Snapshot {
        self.write("CLAUDE.md", &"word ".repeat(tokens));
        let mut record = Record::default();
        let loaded = Loader::new(&Disk, &Cache::default()).load(&self.launch, Viewpoint::Team, &mut record).unwrap();
        loaded.assess(&self.preferences).snapshot(&record)
    }
}
