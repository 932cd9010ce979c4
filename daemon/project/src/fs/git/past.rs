//! What a repository has now and once had, which is the proof for stale text.

use ctxc_proto::report::GitHistory;
use ctxc_syntax::manifest::TaskRunner;

/// The history of a repository.
///
/// Paths are from the root, with forward slashes. Each answer can take a run of git, so it is asked for late.
pub trait Past {
    fn depth(&self) -> GitHistory;
    /// The files that a commit would hold now. `None` outside git.
    fn living(&self) -> Option<&[String]>;
    /// The files that were tracked and are gone.
    fn deleted(&self) -> &[String];
    /// What a deleted file became in the same change.
    fn renamed(&self, path: &str) -> Option<String>;
    /// The bytes of `file` just before `deleted` was deleted. They are empty if a later commit added the file.
    fn before_deletion_of(&self, deleted: &str, file: &str) -> Option<Vec<u8>>;
    /// The path and the bytes of each earlier version of a manifest, newest first.
    fn earlier_manifests(&self) -> &[(String, Vec<u8>)];
}

/// Whether the file can define a package script, a make target or a just recipe.
pub fn is_manifest(path: &str) -> bool {
    TaskRunner::for_manifest(path).is_some()
}
