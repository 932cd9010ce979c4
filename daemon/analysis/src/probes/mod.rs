//! Look-ups in a project that only rules and fixes need. Claude Code makes none of them.

pub mod barred;
pub mod credentials;
pub mod dead_commands;
pub mod foreign_names;
pub mod misplaced_import;
pub mod nearby_files;
pub mod packages;
pub mod referrers;
pub mod root_paths;
pub mod scratch;
pub mod stale;
pub mod strays;
pub mod texts;

use camino::Utf8PathBuf;
use ctxc_project::documents::{Files, PlainText};
use ctxc_project::load::Loaded;
use ctxc_project::load::site::Site;
use ctxc_project::model::place::Place;
use ctxc_syntax::globs;
use rustc_hash::FxHashSet;

use self::credentials::SharedCredential;
use self::dead_commands::DeadCommand;
use self::scratch::Scratch;
use self::strays::Stray;
use self::texts::TextProbes;

/// What was looked up for one launch. It is read right after the load, into the same record.
pub(crate) struct Probes {
    pub texts: TextProbes,
    pub scratch: Scratch,
    pub dead_commands: Vec<DeadCommand>,
    pub strays: Vec<Stray>,
    pub credentials: Vec<SharedCredential>,
    /// The permission rules whose path starts with one slash, but is one of the machine rather than of the project.
    pub rules_meant_from_root: FxHashSet<Place>,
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
            dead_commands: dead_commands::find(files, loaded),
            strays: strays::find(files, loaded),
            credentials: credentials::find(files, &loaded.site),
            rules_meant_from_root: root_paths::find(files, loaded),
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
