//! What one edit broke, and whether it crossed the budget.

use camino::Utf8Path;
use ctxc_common::project::{CLAUDE_DIR, INSTRUCTION_FILES};
use ctxc_project::claude::models::Preferences;
use ctxc_project::error::Error;
use ctxc_project::fs::{Overlay, Record};
use ctxc_project::load::Viewpoint;
use ctxc_proto::report::{EditEffects, WordedFinding};
use ctxc_proto::request::Launch;
use ctxc_proto::summary::Summary;
use rustc_hash::FxHashSet;

use super::snapshot::Snapshot;
use crate::project::{LoadedProject, Loader};

/// A project before an edit.
pub struct Baseline {
    /// The fingerprints of what was broken or dangerous.
    faults: FxHashSet<String>,
    always_tokens: usize,
}

impl Baseline {
    /// A snapshot knows nothing of the folders below the launch, so neither does this baseline.
    pub fn from_snapshot(snapshot: &Snapshot) -> Self {
        Self::new(snapshot.faults.iter(), &snapshot.summary)
    }

    fn new<'f>(faults: impl Iterator<Item = &'f WordedFinding>, summary: &Summary) -> Self {
        Self {
            faults: faults.map(|fault| fault.fingerprint.clone()).collect(),
            always_tokens: summary.totals.always_tokens,
        }
    }
}

/// Whether a file may load below the launch directory, where no record reaches.
pub fn may_be_of_package(launch: &Launch, file: &Utf8Path) -> bool {
    let Ok(inside) = file.strip_prefix(&launch.dir) else { return false };
    let is_in_own_folder = inside.iter().skip(1).any(|part| part == CLAUDE_DIR);
    is_in_own_folder
        || inside.iter().count() > 1 && inside.file_name().is_some_and(|name| INSTRUCTION_FILES.contains(&name))
}

/// A file that has just been written, by its real path.
pub struct EditedFile<'a> {
    pub loader: Loader<'a>,
    pub launch: &'a Launch,
    pub preferences: &'a Preferences,
    pub file: &'a Utf8Path,
}

impl EditedFile<'_> {
    /// The project with the file as it was, or without it. `record` is that of the project as it is now.
    pub fn baseline(&self, mut record: Record, before: Option<&str>) -> Result<Baseline, Error> {
        let mut fs = Overlay::new(self.loader.fs);
        fs.set(self.file, before);
        record.revalidate_around(&fs, &[self.file.to_string()]);
        let loader = Loader { fs: &fs, ..self.loader };
        let project = loader.load(self.launch, Viewpoint::Personal, &mut record)?;
        let assessment = project.assess(self.preferences);
        Ok(Baseline::new(assessment.faults(&loader.packages_around(&project, self.file)).iter(), &assessment.summary()))
    }

    pub fn effects(&self, project: &LoadedProject, baseline: &Baseline) -> EditEffects {
        let assessment = project.assess(self.preferences);
        let mut broke = assessment.faults(&self.loader.packages_around(project, self.file));
        broke.retain(|fault| !baseline.faults.contains(&fault.fingerprint));
        let Summary { totals, thresholds, .. } = assessment.summary();
        // The project's own budget is the one that its authors know.
        let limits = match project.policy.budget.max_tokens {
            Some(budget) => [budget; 2],
            None => [thresholds.critical_above, thresholds.warning_from - 1],
        };
        let crossed = limits.into_iter().find(|limit| (baseline.always_tokens..totals.always_tokens).contains(limit));
        EditEffects { broke, crossed: crossed.map(|limit| (totals.always_tokens, limit)) }
    }
}
