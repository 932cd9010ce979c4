//! Text that names something which is gone, with the proof.

pub mod commands;
pub mod globs;
pub mod paths;
mod texts;

use camino::Utf8PathBuf;
use ctxc_project::documents::Files;
use ctxc_project::fs::git::Past;
use ctxc_project::load::Loaded;
use ctxc_project::model::markdown_file::MarkdownFile;
use ctxc_proto::entry::Kind;
use ctxc_proto::report::GitHistory;
use rustc_hash::FxHashMap;

use self::commands::{GoneCommand, ManifestCommands};
use self::globs::GoneGlob;
use self::paths::{GonePath, RepositoryFiles};
use self::texts::{judged_texts, own_instructions};
use super::packages::Packages;
use crate::prose::mentions::TextMentions;

/// What is stale in a project's files.
#[derive(Default)]
pub struct Stale {
    pub(crate) history: GitHistory,
    /// The files that were judged, by their real paths.
    by_file: FxHashMap<Utf8PathBuf, StaleText>,
}

/// What is stale in one file.
#[derive(Default)]
pub(crate) struct StaleText {
    /// The file names more paths or commands than were looked at.
    pub is_over_limit: bool,
    pub paths: Vec<GonePath>,
    pub commands: Vec<GoneCommand>,
    pub glob: Option<GoneGlob>,
}

impl Stale {
    pub(crate) fn read(files: &mut Files, loaded: &Loaded, packages: &Packages, past: &dyn Past) -> Self {
        let mut stale = Self { history: past.depth(), by_file: FxHashMap::default() };
        let mut texts = judged_texts(loaded, packages);
        // Only history can prove anything of a skill or an agent, and there may be hundreds to read.
        if texts.iter().any(|text| !text.is_about_project) && !has_lost_anything(past) {
            texts.retain(|text| text.is_about_project);
        }
        let Some(living) = past.living() else { return stale };
        files.preload::<TextMentions>(texts.iter().map(|text| text.file));

        let mut repository = RepositoryFiles::new(&loaded.site, living, past);
        let mut manifests = ManifestCommands::new(&loaded.site, living, past);
        for text in &texts {
            let Ok(mentions) = files.document::<TextMentions>(text.file) else { continue };
            let paths = mentions.paths.iter().filter_map(|path| repository.gone(files, text, path)).collect();
            let commands =
                mentions.commands.iter().filter_map(|command| manifests.gone(files, text, command)).collect();
            let found = StaleText { paths, commands, glob: None, is_over_limit: mentions.is_over_limit };
            stale.by_file.insert(text.file.real.clone(), found);
        }

        let scoped_rules =
            own_instructions(loaded, packages).filter(|file| file.kind == Kind::RuleFile && !file.is_always_on());
        for (rule, glob) in globs::find(files, &mut repository, scoped_rules) {
            stale.by_file.entry(rule.file.real.clone()).or_default().glob = Some(glob);
        }
        // Only now is it known whether the log could be read.
        stale.history = past.depth();
        stale
    }

    /// What is stale in the file, if it was judged.
    pub(crate) fn in_file(&self, file: &dyn MarkdownFile) -> Option<&StaleText> {
        self.by_file.get(&file.found().real)
    }
}

fn has_lost_anything(past: &dyn Past) -> bool {
    !past.deleted().is_empty() || !past.earlier_manifests().is_empty()
}
