//! Look-ups in a project that only rules and fixes need. Claude Code makes none of them.

pub mod barred;
pub mod foreign_names;
pub mod misplaced_import;
pub mod nearby_files;
pub mod packages;
pub mod referrers;
pub mod scratch;
pub mod stale;
pub mod texts;

use camino::Utf8PathBuf;
use ctxc_project::documents::{Files, PlainText};
use ctxc_project::load::Loaded;
use ctxc_project::load::site::Site;
use ctxc_syntax::globs;
use rustc_hash::FxHashSet;

use self::scratch::Scratch;
use self::texts::TextProbes;

/// What was looked up for one launch. It is read right after the load, into the same record.
pub(crate) struct Probes {
    pub texts: TextProbes,
    pub scratch: Scratch,
    /// The `.gitignore` files around the launch that are past the limits on patterns.
    pub oversized_ignore_files: Vec<Utf8PathBuf>,
    /// The names of the skills that the base of a `check` had, and that no newly enabled plugin may have taken over.
    pub former_skills: FxHashSet<String>,
}

impl Probes {
    pub fn read(files: &mut Files, loaded: &Loaded) -> Self {
        Self {
            texts: TextProbes::at_launch(files, loaded),
            scratch: Scratch::read(files, &loaded.site),
            oversized_ignore_files: oversized_ignore_files(files, &loaded.site),
            former_skills: FxHashSet::default(),
        }
    }
}

/// Looks in the launch directory and in the repository's folders above it.
fn oversized_ignore_files(files: &mut Files, site: &Site) -> Vec<Utf8PathBuf> {
    let mut oversized = Vec::new();
    for dir in site.upward.iter().filter(|dir| site.contains(&dir.real)) {
        let Some(text) = files.document_in::<PlainText>(dir, ".gitignore") else { continue };
        if !globs::are_within_limits(text.0.lines()) {
            oversized.push(dir.real.join(".gitignore"));
        }
    }
    oversized
}
