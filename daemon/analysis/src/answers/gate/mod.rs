//! The verdict of `ctxc check`, and what moved since a revision.

mod left_launch;
mod novelty;

use ctxc_common::text::Text;
use ctxc_project::fs::{FileSystem, Record};
use ctxc_proto::history::FileChange;
use ctxc_proto::language::Language;
use ctxc_proto::report::{CheckChange, Comparison, FailOn, Gate, Report};
use ctxc_proto::request::Check;
use ctxc_proto::usage::Figures;
use rustc_hash::FxHashSet;

use self::novelty::JudgedFiles;
use super::findings::SlowVerdicts;
use crate::assessment::Assessment;
use crate::probes::packages::Packages;
use crate::probes::stale::Stale;
use crate::project::LoadedProject;

/// A project as the work tree or one revision has it.
pub struct Side<'a> {
    pub assessment: Assessment<'a>,
    pub fs: &'a dyn FileSystem,
    pub record: &'a Record,
    pub packages: &'a Packages,
    pub stale: &'a Stale,
}

impl LoadedProject {
    /// Notes the skills that the base had, so that a deleted one is not taken for that of a plugin which isn't
    /// installed.
    pub fn note_skills_of(&mut self, base: &Self) {
        let earlier_plugins = base.loaded.unread_plugins();
        if self.loaded.unread_plugins().iter().all(|plugin| earlier_plugins.contains(plugin)) {
            self.probes.former_skills.clone_from(&base.loaded.skills.names);
        }
    }
}

impl Side<'_> {
    /// Judges this side. A limit that is `asked` for takes the place of the project's own.
    pub fn gate(&self, asked: &Check, base: Option<&Self>) -> Gate {
        let assessment = &self.assessment;
        let slow_verdicts = self.slow_verdicts();
        let own = &assessment.policy.budget;
        let min_score = asked.min_score.or(own.min_score);
        let max_tokens = asked.max_tokens.or(own.max_tokens);
        let language = asked.query.choices.language.unwrap_or_else(|| assessment.detected_language());
        let report =
            assessment.build_report(&slow_verdicts, self.packages, &Figures::default(), self.stale.history, language);
        let mut report = Report { before: None, max_tokens, ..report };
        if let Some(base) = base {
            let are_new = novelty::are_new(
                JudgedFiles { findings: &assessment.findings(&slow_verdicts), fs: self.fs },
                JudgedFiles { findings: &base.assessment.findings(&base.slow_verdicts()), fs: base.fs },
            );
            for (finding, is_new) in report.findings.iter_mut().zip(are_new) {
                finding.new = Some(is_new);
            }
        }
        let failures: Vec<_> =
            failures(&report, min_score, &asked.fail_on).iter().map(|failure| failure.in_language(language)).collect();
        Gate {
            passed: failures.is_empty(),
            failures,
            report,
            root: assessment.counted.loaded.root().to_owned(),
            min_score,
            fail_on: asked.fail_on.clone(),
            base: base.zip(asked.base.as_ref()).map(|(base, revision)| self.compare(base, revision, language)),
        }
    }

    fn slow_verdicts(&self) -> SlowVerdicts {
        self.assessment.slow_verdicts(self.packages, &Figures::default(), self.stale)
    }

    fn compare(&self, base: &Self, revision: &str, language: Language) -> Comparison {
        let now = self.assessment.snapshot_with(self.record, self.packages);
        let then = base.assessment.snapshot_with(base.record, base.packages);
        let files = now.changes_since(&then, self.fs);
        Comparison {
            revision: revision.to_owned(),
            totals: then.summary.totals,
            silent_failures: then.summary.silent_failures,
            checks: self.changed_checks(base, &files, language),
            files,
            left_launch: left_launch::find(self, base),
        }
    }

    /// Returns the checks whose outcome differs at the base, each with the changed files that its findings are in.
    fn changed_checks(&self, base: &Self, files: &[FileChange], language: Language) -> Vec<CheckChange> {
        let mut changes = Vec::new();
        let verdicts = self.assessment.judgement.verdicts.iter().zip(&base.assessment.judgement.verdicts);
        for ((rule, now), (_, then)) in verdicts {
            let Some(id) = rule.check_number() else { continue };
            if now.outcome == then.outcome {
                continue;
            }
            let blamed: FxHashSet<_> =
                now.findings.iter().chain(&then.findings).map(|finding| &*finding.place.path).collect();
            let blamed_files = files.iter().filter(|file| file.path.ancestors().any(|part| blamed.contains(part)));
            changes.push(CheckChange {
                id,
                name: rule.title().in_language(language),
                before: then.outcome,
                after: now.outcome,
                paths: blamed_files.map(|file| file.path.clone()).collect(),
            });
        }
        changes
    }
}

/// Returns the reasons for which the gate fails. It passes if there are none.
fn failures(report: &Report, min_score: Option<usize>, fail_on: &[FailOn]) -> Vec<Text> {
    let mut failures = Vec::new();
    let broken_count = report.findings.iter().filter(|finding| FailOn::Broken.covers(finding)).count();
    if broken_count > 0 && fail_on.contains(&FailOn::Broken) {
        failures.push(broken(broken_count));
    }
    let new_count = report.findings.iter().filter(|finding| FailOn::New.covers(finding)).count();
    if new_count > 0 && fail_on.contains(&FailOn::New) {
        failures.push(new_findings(new_count));
    }
    let totals = &report.summary.totals;
    if let Some(limit) = min_score
        && totals.score < limit
        && report.summary.configured
    {
        failures.push(score_too_low(totals.score, limit));
    }
    if let Some(limit) = report.max_tokens
        && totals.always_tokens > limit
    {
        failures.push(too_many_tokens(totals.always_tokens, limit));
    }
    failures
}

ctxc_common::messages! {
    broken(count) {
        en: "Silent failures: {count}.",
        ko: "조용한 실패: {count}건.",
        ja: "サイレント障害: {count} 件。",
        zh: "静默失败：{count} 项。",
    }
    new_findings(count) {
        en: "New critical findings and warnings: {count}.",
        ko: "새로 생긴 심각 및 경고 항목: {count}건.",
        ja: "新しい重大・警告の指摘: {count} 件。",
        zh: "新增的严重问题和警告：{count} 项。",
    }
    score_too_low(score, limit) {
        en: "The score of {score} is below the minimum of {limit}.",
        ko: "점수가 {score}점으로, 최소 기준인 {limit}점보다 낮습니다.",
        ja: "スコア {score} は下限の {limit} を下回っています。",
        zh: "得分 {score} 低于下限 {limit}。",
    }
    too_many_tokens(tokens, limit) {
        en: "{tokens} always-on tokens are above the maximum of {limit}.",
        ko: "상시 로드 토큰이 {tokens}개로, 최대 한도인 {limit}개를 초과합니다.",
        ja: "常時読み込みの {tokens} トークンは上限の {limit} を超えています。",
        zh: "常驻 token 有 {tokens} 个，超过上限 {limit}。",
    }
}
