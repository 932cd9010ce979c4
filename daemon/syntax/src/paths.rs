//! Path arithmetic that needs no file system.

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use ctxc_common::pattern;

/// Resolves `..` by name, as Node does, without looking at links.
pub fn normalized(path: &Utf8Path) -> Utf8PathBuf {
    let mut clean = Utf8PathBuf::new();
    for part in path.components() {
        match part {
            Utf8Component::ParentDir => _ = clean.pop(),
            part => clean.push(part),
        }
    }
    clean
}

/// The way from a folder to a path, with forward slashes.
pub fn relative_link(from: &Utf8Path, to: &Utf8Path) -> String {
    let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
    let mut steps = vec![".."; from.iter().count() - shared];
    steps.extend(to.iter().skip(shared));
    steps.join("/")
}

/// Whether a path from the project's root leads through a folder of test data, of files for other projects or of old ones.
pub fn is_among_samples(path: &str) -> bool {
    pattern!(r"(?:^|/)_*(?:test-?data|fixtures?|snapshots|examples?|samples|templates?|scaffolds?|archived?)_*(?:/|$)")
        .is_match(path)
}
