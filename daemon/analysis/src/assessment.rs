//! A loaded context, counted and judged for one model.

use std::collections::BTreeMap;

use ctxc_proto::context::Load;
use ctxc_proto::report::{Outcome, Severity};
use ctxc_proto::summary::{Summary, Totals};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::load::counted::Counted;
use crate::model::{Family, Preferences};
use crate::parse::lines::Lines;
use crate::plan;
use crate::project::LoadedProject;
use crate::rules::policy::Policy;
use crate::rules::{self, Class, Draft, Rule, Saving, Subject, Verdict, lost_files, lost_text};

const GRADES: [(usize, &str); 6] = [(90, "A"), (80, "A-"), (70, "B+"), (60, "B"), (50, "C"), (40, "D")];

pub struct Assessment<'a> {
    pub(crate) counted: Counted<'a>,
    pub(crate) policy: &'a Policy,
    /// In the order of [`rules::ALL`].
    pub(crate) verdicts: Vec<(&'static Rule, Verdict)>,
}

impl LoadedProject {
    pub fn assess(&self, preferences: &Preferences) -> Assessment<'_> {
        let counted = Counted::new(&self.loaded, preferences);
        let mut assessment = Assessment { counted, policy: &self.policy, verdicts: Vec::new() };
        let judge = |rule: &&'static Rule| {
            (
                *rule,
                if self.policy.disables(rule) {
                    Verdict::switched_off()
                } else {
                    (rule.run)(&assessment.subject(rule))
                },
            )
        };
        assessment.verdicts = rules::ALL.iter().map(judge).collect();
        assessment
    }
}

impl<'a> Assessment<'a> {
    pub(crate) fn subject(&self, rule: &'static Rule) -> Subject<'_> {
        Subject {
            loaded: self.counted.loaded,
            policy: self.policy,
            listing: &self.counted.listing,
            family: self.counted.chosen.family,
            always_tokens: self.counted.total(Load::Always),
            rule,
        }
    }

    pub(crate) fn drafts_of(&self, wanted: &Rule) -> &[Draft] {
        self.verdicts.iter().find(|(rule, _)| rule.name == wanted.name).map_or(&[], |(_, verdict)| &verdict.findings)
    }

    /// Every finding, less those that a more exact rule also makes.
    pub(crate) fn drafts(&self) -> impl Iterator<Item = (&'static Rule, &Draft)> {
        self.verdicts.iter().flat_map(|(rule, verdict)| {
            let others = || rule.yields_to.iter().flat_map(|other| self.drafts_of(other));
            // References are told apart by message; anything else is one fault per file or folder.
            let by_message = matches!(rule.check(), Some(20 | 25));
            let covered: FxHashSet<_> =
                others().filter(|_| !by_message).flat_map(|other| other.path.ancestors()).collect();
            let repeated: FxHashSet<_> =
                others().filter(|_| by_message).map(|other| (&other.path, other.message.in_english())).collect();
            let is_covered = move |draft: &Draft| {
                covered.contains(&*draft.path) || repeated.contains(&(&draft.path, draft.message.in_english()))
            };
            verdict.findings.iter().filter(move |draft| !is_covered(draft)).map(|draft| (*rule, draft))
        })
    }

    pub(crate) fn silent_failures(&self) -> impl Iterator<Item = (&'static Rule, &Draft)> {
        let failures =
            self.verdicts.iter().filter(|(rule, _)| rule.class == Class::Silent && rule.severity != Severity::Info);
        failures.flat_map(|(rule, verdict)| verdict.findings.iter().map(|draft| (*rule, draft)))
    }

    pub fn summary(&self) -> Summary {
        let count = |outcome| self.verdicts.iter().filter(|(_, verdict)| verdict.outcome == outcome).count();
        let (pass, warn, fail) = (count(Outcome::Pass), count(Outcome::Warn), count(Outcome::Fail));
        let score = (pass * 100 + warn * 50).checked_div(pass + warn + fail).unwrap_or(100);
        let (always_tokens, ondemand_tokens) = (self.counted.total(Load::Always), self.counted.total(Load::OnDemand));
        let unreadable = [&lost_files::FILE_UNREADABLE, &lost_files::FILE_TOO_LARGE, &lost_text::BAD_ENCODING];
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
                saveable_tokens: saveable(self.drafts().map(|(_, draft)| draft)).min(always_tokens),
            },
            always_files: self.counted.entries_that_load(Load::Always).count(),
            ondemand_files: self.counted.entries_that_load(Load::OnDemand).count(),
            silent_failures: self.silent_failures().count(),
            unreadable_files: unreadable.into_iter().map(|rule| self.drafts_of(rule).len()).sum(),
            plan: self.counted.chosen.plan,
            plan_source: self.counted.chosen.plan_source,
            cost: plan::cost(self.counted.chosen.plan, always_tokens),
            thresholds: plan::thresholds(self.counted.chosen.plan),
            model: self.counted.chosen.model.clone(),
            window: self.counted.chosen.window,
            estimated: self.counted.chosen.family == Family::Older,
        }
    }
}

/// Always-on tokens that the findings would save, each token counted once.
pub(crate) fn saveable<'d>(drafts: impl Iterator<Item = &'d Draft>) -> usize {
    let mut drafts: Vec<_> = drafts.filter(|draft| draft.saving.always_on() > 0).collect();
    drafts.sort_by_key(|draft| std::cmp::Reverse(draft.saving.always_on()));
    // For each file, the last line of what is counted by its first.
    let mut taken = FxHashMap::<&str, BTreeMap<usize, usize>>::default();
    let (mut placed, mut anywhere) = (0, 0);
    for draft in drafts {
        let lines = match draft.saving {
            Saving::Lines(_) => draft.lines,
            Saving::File(_) => Lines { first: 1, last: usize::MAX },
            saving => {
                anywhere = saving.always_on().max(anywhere);
                continue;
            }
        };
        let in_file = taken.entry(draft.path.as_str()).or_default();
        if in_file.range(..=lines.last).next_back().is_none_or(|(_, last)| *last < lines.first) {
            in_file.insert(lines.first, lines.last);
            placed += draft.saving.always_on();
        }
    }
    placed.max(anywhere)
}
