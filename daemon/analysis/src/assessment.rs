//! A loaded context, counted and judged for one model.

use std::collections::BTreeMap;
use std::sync::Arc;

use ctxc_project::claude::models::Preferences;
use ctxc_project::claude::plans;
use ctxc_project::claude::versions::Installed;
use ctxc_project::load::packages::LoadedPackage;
use ctxc_project::window::counted::Counted;
use ctxc_proto::context::Load;
use ctxc_proto::report::Outcome;
use ctxc_proto::rule::Severity;
use ctxc_proto::summary::{Summary, Totals};
use ctxc_syntax::text::lines::Lines;
use rustc_hash::FxHashMap;

use crate::engine::policy::Policy;
use crate::engine::{Judge, Judged, Judgement, Occasion, Reported, Saving};
use crate::probes::Probes;
use crate::probes::packages::Packages;
use crate::probes::stale::Stale;
use crate::project::LoadedProject;
use crate::rules::catalog;
use crate::rules::files::{bad_encoding, file_too_large, file_unreadable};

/// Each grade with the lowest score that earns it.
const GRADES: [(usize, &str); 6] = [(90, "A"), (80, "A-"), (70, "B+"), (60, "B"), (50, "C"), (40, "D")];

pub struct Assessment<'a> {
    pub(crate) counted: Counted<'a>,
    pub(crate) probes: &'a Probes,
    pub(crate) policy: &'a Policy,
    pub(crate) judgement: Judgement,
    installed: Installed,
}

impl LoadedProject {
    pub fn assess(&self, preferences: &Preferences) -> Assessment<'_> {
        let counted = Counted::new(&self.loaded, preferences);
        let judge = Judge::new(&counted, &self.policy, Occasion::Launch, self.judged());
        let judgement = self.memo.judge(&judge, preferences, catalog::all());
        Assessment { counted, probes: &self.probes, policy: &self.policy, judgement, installed: self.installed }
    }
}

impl<'a> Assessment<'a> {
    /// The files that the rules judge at the launch.
    pub(crate) fn judged(&self) -> Judged<'a> {
        Judged::at_launch(self.counted.loaded, self.probes)
    }

    /// One verdict for each rule, over all packages. Nothing in them is always on.
    pub(crate) fn judge_packages(&self, packages: &Packages, stale: Option<&Stale>) -> Judgement {
        let mut judgements = packages.loaded.all.iter().map(|package| self.judge_package(package, packages, stale));
        let mut all = judgements.next().unwrap_or_default();
        for judgement in judgements {
            for ((_, verdict), (_, more)) in all.verdicts.iter_mut().zip(judgement.verdicts) {
                Arc::make_mut(verdict).findings.extend(Arc::unwrap_or_clone(more).findings);
            }
        }
        for (_, verdict) in &mut all.verdicts {
            let verdict = Arc::make_mut(verdict);
            // Two packages can import one file.
            verdict.drop_repeats();
            for finding in verdict.findings.iter_mut().filter(|finding| finding.saving.always_on() > 0) {
                finding.saving = Saving::OnDemand(finding.saving.always_on());
            }
        }
        all
    }

    fn judge_package(&self, package: &LoadedPackage, packages: &Packages, stale: Option<&Stale>) -> Judgement {
        let judged = Judged { stale, ..Judged::in_package(package, packages, self.probes) };
        let mut judgement = Judge::new(&self.counted, self.policy, Occasion::Package, judged).judge(catalog::all());
        // A template is completed elsewhere, and test data may be broken on purpose, so their faults are only noted.
        if self.counted.loaded.site.is_sample(&package.dir.real) {
            for (rule, verdict) in &mut judgement.verdicts {
                let severity = self.policy.severity(&rule.id).unwrap_or(Severity::Info);
                Arc::make_mut(verdict).findings.iter_mut().for_each(|finding| finding.severity = Some(severity));
            }
        }
        judgement
    }

    pub(crate) fn silent_failures(&self) -> impl Iterator<Item = Reported<'_>> {
        self.judgement.findings().into_iter().filter(Reported::is_broken)
    }

    fn count(&self, outcome: Outcome) -> usize {
        self.judgement.verdicts.iter().filter(|(_, verdict)| verdict.outcome == outcome).count()
    }

    pub fn summary(&self) -> Summary {
        let findings = self.judgement.findings();
        let pass = self.count(Outcome::Pass);
        let warn = self.count(Outcome::Warn);
        let fail = self.count(Outcome::Fail);
        let score = (pass * 100 + warn * 50).checked_div(pass + warn + fail).unwrap_or(100);
        let always_tokens = self.counted.total(Load::Always);
        let ondemand_tokens = self.counted.total(Load::OnDemand);
        let unreadable = [&file_unreadable::RULE, &file_too_large::RULE, &bad_encoding::RULE];
        Summary {
            project: self.counted.loaded.site.dir.real.clone(),
            configured: self.counted.loaded.is_configured(),
            totals: Totals {
                score,
                grade: GRADES.iter().find(|(floor, _)| score >= *floor).map_or("F", |(_, grade)| grade).to_owned(),
                always_tokens,
                ondemand_tokens,
                total_tokens: always_tokens + ondemand_tokens,
                pass,
                warn,
                fail,
                saveable_tokens: saveable(&findings).min(always_tokens),
            },
            always_files: self.counted.entries_that_load(Load::Always).count(),
            ondemand_files: self.counted.entries_that_load(Load::OnDemand).count(),
            silent_failures: findings.iter().filter(|found| found.is_broken()).count(),
            unreadable_files: unreadable.into_iter().map(|rule| self.judgement.findings_by(rule).len()).sum(),
            plan: self.counted.chosen.plan,
            plan_source: self.counted.chosen.plan_source,
            cost: plans::cost(self.counted.chosen.plan, always_tokens),
            thresholds: plans::thresholds(self.counted.chosen.plan),
            model: self.counted.chosen.model.name.clone(),
            window: self.counted.chosen.model.window,
            estimated: self.counted.chosen.model.is_estimated(),
            claude_code_version: self.installed.version.to_string(),
            version_source: self.installed.source,
            own_plugin_tokens: self.counted.own_plugins().map(|plugin| plugin.always_tokens).reduce(|a, b| a + b),
        }
    }
}

/// Always-on tokens that the findings would save, each token counted once.
pub(crate) fn saveable(findings: &[Reported]) -> usize {
    let mut findings: Vec<_> = findings.iter().map(|found| found.finding).collect();
    findings.retain(|finding| finding.saving.always_on() > 0);
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.saving.always_on()));
    // For each file, the ranges of lines that are counted: the last line of each, by its first.
    let mut taken = FxHashMap::<&str, BTreeMap<usize, usize>>::default();
    let mut tokens = 0;
    for finding in findings {
        let all = Lines { first: 1, last: usize::MAX };
        let (place, lines) = match (finding.saving, &finding.related) {
            (Saving::Related(_), Some(related)) => (related, all),
            (Saving::File(_), _) => (&finding.place, all),
            _ => (&finding.place, finding.place.lines),
        };
        let in_file = taken.entry(place.path.as_str()).or_default();
        if in_file.range(..=lines.last).next_back().is_none_or(|(_, last)| *last < lines.first) {
            in_file.insert(lines.first, lines.last);
            tokens += finding.saving.always_on();
        }
    }
    tokens
}
