//! A history that a fixture spells out. The tests of the real one, with git, are in `tests/e2e/stale.rs`.

use ctxc_common::bom;
use ctxc_project::fs::git::Past;
use ctxc_proto::report::GitHistory;

const DELETED: &str = "/deleted";
const EARLIER: &str = "/earlier/";

/// The part of a fixture that lists deleted files: one on each line, with its new path after a space if it was renamed.
pub(crate) fn deleted_files(lines: &str) -> String {
    format!("//- {DELETED}\n{lines}")
}

/// The part of a fixture that gives a file as it was before anything was deleted.
pub(crate) fn earlier_file(path: &str, text: &str) -> String {
    format!("//- {EARLIER}{path}\n{text}")
}

#[derive(Default)]
pub(super) struct FixturePast {
    living: Vec<String>,
    deleted: Vec<String>,
    /// For each of the deleted files, its new path if it was renamed.
    renamed_to: Vec<Option<String>>,
    earlier: Vec<(String, Vec<u8>)>,
}

impl FixturePast {
    pub fn parse(fixture: &str) -> Self {
        let mut past = Self::default();
        for (path, text) in fixture.split("//- ").filter_map(|file| file.split_once('\n')) {
            if path == DELETED {
                for line in bom::split(text).1.lines() {
                    let mut paths = line.split(' ').map(str::to_owned);
                    past.deleted.extend(paths.next());
                    past.renamed_to.push(paths.next());
                }
            } else if let Some(path) = path.strip_prefix(EARLIER) {
                past.earlier.push((path.to_owned(), text.into()));
            } else if !path.starts_with('/') {
                past.living.push(path.to_owned());
            }
        }
        past
    }
}

impl Past for FixturePast {
    fn depth(&self) -> GitHistory {
        GitHistory::Whole
    }

    fn living(&self) -> Option<&[String]> {
        Some(&self.living)
    }

    fn deleted(&self) -> &[String] {
        &self.deleted
    }

    fn renamed(&self, path: &str) -> Option<String> {
        self.renamed_to[self.deleted.iter().position(|deleted| deleted == path)?].clone()
    }

    fn before_deletion_of(&self, _: &str, file: &str) -> Option<Vec<u8>> {
        self.earlier.iter().find(|(path, _)| path == file).map(|(_, bytes)| bytes.clone())
    }

    fn earlier_manifests(&self) -> &[(String, Vec<u8>)] {
        &self.earlier
    }
}
