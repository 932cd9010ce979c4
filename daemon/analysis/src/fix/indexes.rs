//! The indexes of a whole project that fixes consult. Each is built when first asked for, and serves a whole plan.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_project::fs::git::{GitStatus, Repository};
use ctxc_project::fs::walk::FolderWalk;
use ctxc_project::fs::{FileSystem, MAX_BYTES, Stat};
use ctxc_project::load::site::Site;
use ctxc_project::model::instruction::Instructions;
use ctxc_syntax::paths::{normalized, relative_link};
use ctxc_syntax::text::source::decoded;

use super::identifiers::{self, IdentifierIndex};
use super::layout::ProjectLayout;
use super::links::mentions::MentionIndex;
use super::sources::TrackedFiles;

/// The limit on the search for files that git doesn't track.
const MAX_SEARCHED_DIRS: usize = 2000;
/// A larger source file is a bundle or data, and isn't searched for identifiers.
const MAX_SOURCE_BYTES: u64 = 1 << 20;

/// The indexes show the project as it is on disk, before any fix.
pub(crate) struct ProjectIndexes<'a> {
    fs: &'a dyn FileSystem,
    repository: &'a Repository<'a>,
    root: Utf8PathBuf,
    launch_dir: Utf8PathBuf,
    project_files: OnceCell<Vec<String>>,
    sources: OnceCell<TrackedFiles>,
    layout: OnceCell<ProjectLayout>,
    mentions: OnceCell<MentionIndex>,
    identifiers: OnceCell<IdentifierIndex>,
}

impl<'a> ProjectIndexes<'a> {
    pub fn new(fs: &'a dyn FileSystem, repository: &'a Repository, site: &Site) -> Self {
        Self {
            fs,
            repository,
            root: site.root.real.clone(),
            launch_dir: site.dir.real.clone(),
            project_files: OnceCell::new(),
            sources: OnceCell::new(),
            layout: OnceCell::new(),
            mentions: OnceCell::new(),
            identifiers: OnceCell::new(),
        }
    }

    /// The tracked files, for trying patterns on.
    pub fn sources(&self) -> &TrackedFiles {
        self.sources.get_or_init(|| TrackedFiles::new(self.repository.tracked_paths()))
    }

    /// The files and folders below the launch directory.
    pub fn layout(&self) -> &ProjectLayout {
        self.layout.get_or_init(|| {
            let mut launch = relative_link(&self.root, &self.launch_dir);
            if !launch.is_empty() {
                launch.push('/');
            }
            ProjectLayout::new(self.project_files().iter().filter_map(|path| path.strip_prefix(&launch)))
        })
    }

    /// Which of the project's Markdown files name which others.
    pub fn mentions_on_disk(&self) -> &MentionIndex {
        self.mentions.get_or_init(|| {
            let mut index = MentionIndex::default();
            for name in self.project_files().iter().filter(|name| name.ends_with(".md") || name.ends_with(".mdx")) {
                let path = normalized(&self.root.join(name));
                if let Some(text) = self.whole_text(&path, MAX_BYTES) {
                    index.add(&path, &text, &self.root);
                }
            }
            index
        })
    }

    /// Which source files have the identifiers that the instructions give.
    ///
    /// The source is read once, since a move brings no new identifier into the instructions.
    pub fn identifiers(&self, instructions: &Instructions) -> &IdentifierIndex {
        self.identifiers.get_or_init(|| {
            let texts = instructions.files.iter().map(|file| &*file.doc.text);
            let mut index = IdentifierIndex::looking_for(texts.flat_map(identifiers::given_in));
            for file in self.layout().source_files() {
                if let Some(text) = self.whole_text(&normalized(&self.launch_dir.join(file)), MAX_SOURCE_BYTES) {
                    index.add(file, &text);
                }
            }
            index
        })
    }

    /// The text of a file, or `None` for a link and for a file that is larger than the limit.
    fn whole_text(&self, path: &Utf8Path, limit: u64) -> Option<String> {
        match self.fs.stat(path) {
            Stat::File { size, .. } if size <= limit => Some(decoded(&self.fs.read(path, limit).ok()?)),
            _ => None,
        }
    }

    fn project_files(&self) -> &[String] {
        self.project_files.get_or_init(|| find_project_files(self.fs, self.repository))
    }
}

/// The files that git tracks, and the nearest of those that it could, by their paths from the root.
fn find_project_files(mut fs: &dyn FileSystem, repository: &Repository) -> Vec<String> {
    let mut files: BTreeSet<_> = repository.tracked_paths().map(str::to_owned).collect();
    let mut walk = FolderWalk::new(MAX_SEARCHED_DIRS);
    walk.start_at(repository.root(), ());
    while let Some(folder) = walk.next_folder(&mut fs) {
        for entry in folder.entries.iter() {
            let path = folder.path.join(&entry.name);
            if entry.may_be_dir {
                if could_be_tracked(repository, &path, true) {
                    walk.enter(&folder, entry, ());
                }
                continue;
            }
            let from_root = relative_link(repository.root(), &path);
            if !files.contains(&from_root) && could_be_tracked(repository, &path, false) {
                files.insert(from_root);
            }
        }
    }
    files.into_iter().collect()
}

fn could_be_tracked(repository: &Repository, path: &Utf8Path, is_dir: bool) -> bool {
    repository.status(path, is_dir) != GitStatus::Ignored && repository.nested_repository(path).is_none()
}
