//! All findings of a project in the order that they are shown, each worded and with its fingerprint.

use ctxc_project::model::place::Place;
use ctxc_proto::language::Language;
use ctxc_proto::report::WordedFinding;
use ctxc_proto::usage::Figures;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use crate::assessment::Assessment;
use crate::engine::uses::UsesByFile;
use crate::engine::{About, Judge, Judged, Judgement, Occasion, Reported};
use crate::probes::packages::Packages;
use crate::probes::stale::Stale;
use crate::rules::catalog;

/// The verdicts that no prompt waits for.
pub(crate) struct SlowVerdicts {
    at_launch: Judgement,
    below: Judgement,
}

impl Assessment<'_> {
    pub(crate) fn slow_verdicts(&self, packages: &Packages, usage: &Figures, stale: &Stale) -> SlowVerdicts {
        let judged = Judged { uses: UsesByFile::new(usage), stale: Some(stale), ..self.judged() };
        let slow_rules = catalog::all().filter(|rule| rule.needs_git_history() || rule.needs_transcripts());
        SlowVerdicts {
            at_launch: Judge::new(&self.counted, self.policy, Occasion::Launch, judged).judge(slow_rules),
            below: self.judge_packages(packages, Some(stale)),
        }
    }

    /// The findings about the launch. Those of one rule stand together.
    pub(crate) fn launch_findings<'s>(&'s self, slow_verdicts: &'s SlowVerdicts) -> Vec<Reported<'s>> {
        self.judgement.findings_updated_by(&slow_verdicts.at_launch)
    }

    /// All findings, gravest first.
    pub(crate) fn findings<'s>(&'s self, slow_verdicts: &'s SlowVerdicts) -> Vec<Reported<'s>> {
        gravest_first(joined(self.launch_findings(slow_verdicts), slow_verdicts.below.findings()))
    }

    /// What is broken or dangerous, at the launch and in these packages, worded in English.
    pub(crate) fn faults(&self, packages: &Packages) -> Vec<WordedFinding> {
        let below = self.judge_packages(packages, None);
        let mut findings = joined(self.judgement.findings(), below.findings());
        findings.retain(Reported::is_urgent);
        self.worded(&gravest_first(findings), Language::En)
    }

    pub(crate) fn worded(&self, findings: &[Reported], language: Language) -> Vec<WordedFinding> {
        let mut counts = FxHashMap::<String, usize>::default();
        let mut all = Vec::new();
        for found in findings {
            let identity = self.identity(found);
            let hash = xxh3_64(identity.as_bytes());
            let count = counts.entry(identity).or_default();
            *count += 1;
            all.push(worded(*found, language, format!("{hash:016x}:{count}")));
        }
        all
    }

    /// What makes a finding the same one after an edit.
    fn identity(&self, Reported { rule, finding }: &Reported) -> String {
        let site = &self.counted.loaded.site;
        match &finding.about {
            About::File => format!("{}\0{}", rule.id, site.show(&finding.place.path)),
            About::Part(part) => format!("{}\0{}\0{part}", rule.id, site.show(&finding.place.path)),
            About::Project => rule.id.to_string(),
        }
    }
}

fn joined<'a>(mut findings: Vec<Reported<'a>>, below: Vec<Reported<'a>>) -> Vec<Reported<'a>> {
    if below.is_empty() {
        return findings;
    }
    // A package can import a file that the launch has too.
    let known: FxHashSet<_> = findings.iter().map(|found| (found.rule, &found.finding.place)).collect();
    findings.extend(below.into_iter().filter(|found| !known.contains(&(found.rule, &found.finding.place))));
    findings
}

fn gravest_first(mut findings: Vec<Reported>) -> Vec<Reported> {
    findings
        .sort_by_cached_key(|found| (found.severity(), !found.rule.is_silent_failure(), catalog::position(found.rule)));
    findings
}

fn worded(found: Reported, language: Language, fingerprint: String) -> WordedFinding {
    let Reported { rule, finding } = found;
    let message =
        if rule.is_convention() { only_a_convention(finding.message.clone()) } else { finding.message.clone() };
    WordedFinding {
        rule: rule.id.clone(),
        title: rule.title().in_language(language),
        severity: found.severity(),
        silent: rule.is_silent_failure(),
        location: finding.place.location(),
        related: finding.related.as_ref().map(Place::location),
        names: finding.names.clone(),
        message: message.in_language(language),
        fix: finding.advice.in_language(language),
        saves_tokens: finding.saving.always_on(),
        saves_ondemand_tokens: finding.saving.on_demand(),
        fingerprint,
        new: None,
    }
}

ctxc_common::messages! {
    only_a_convention(message) {
        en: "{message} This is a convention, not a fault.",
        ko: "{message} 오류가 아니라 관례입니다.",
        ja: "{message}これは慣習であり、不具合ではありません。",
        zh: "{message}这是惯例，不是错误。",
    }
}
