//! `ctxc check`: what git would commit and nothing else, so that every machine gets the same answer.

use anyhow::{Context, Result};
use ctxc_analysis::{Budget, Committable, Loader, Preferences, Record, Viewpoint};
use ctxc_proto::report::Gate;
use ctxc_proto::request::{Check, Query};

use crate::git::{self, GitTree};

pub fn check(loader: Loader, check: &Check) -> Result<Gate> {
    let Query { launch, choices, .. } = &check.query;
    let preferences =
        Preferences { plan_flag: choices.plan, model_flag: choices.model.clone(), ..Preferences::default() };
    let mut record = Record::default();
    let repository = git::repository(loader, launch)?;
    let work_tree = Committable::new(&repository);
    let committable = Loader { fs: &work_tree, ..loader };
    let loaded = committable.load(launch, Viewpoint::Team, &mut record)?;
    let packages = committable.packages(&loaded, loader.fs);
    let assessment = loaded.assess(&preferences);
    let mut gate = assessment.gate(
        &packages,
        choices.language,
        Budget { min_score: check.min_score, max_tokens: check.max_tokens },
    );
    if let Some(revision) = &check.base {
        let tree = GitTree::open(&repository, &work_tree, &launch.dir, revision)?;
        let mut base_record = Record::default();
        let at_base = Loader { fs: &tree, ..loader };
        let earlier =
            at_base.load(launch, Viewpoint::Team, &mut base_record).with_context(|| format!("at {revision}"))?;
        gate.base = Some(assessment.compare(
            (&record, &packages),
            (&earlier.assess(&preferences), &base_record, &at_base.packages(&earlier, &tree)),
            revision,
            gate.report.language,
        ));
    }
    Ok(gate)
}
