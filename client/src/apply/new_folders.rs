//! The folders that moved files need, which are to be as private as those that they leave.

use std::collections::{HashMap, HashSet};
use std::fs::Permissions;

use camino::Utf8Path;
use ctxc_proto::edit::Edit;

/// Returns each folder that is yet to be made, with the permissions of the folder of that name which a file leaves.
pub(super) fn with_permissions(edits: &[Edit]) -> HashMap<&Utf8Path, Permissions> {
    let removed: HashSet<_> = edits.iter().filter(|edit| edit.after.is_none()).map(|edit| &edit.path).collect();
    let mut folders = HashMap::new();
    for edit in edits {
        let Some(source) = &edit.source else { continue };
        if !removed.contains(source) {
            continue;
        }
        for (new, old) in edit.path.ancestors().zip(source.ancestors()).skip(1) {
            if new.file_name() == old.file_name()
                && !new.exists()
                && let Ok(found) = old.metadata()
            {
                folders.insert(new, found.permissions());
            }
        }
    }
    folders
}
