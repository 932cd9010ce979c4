//! The verdict of `ctxc check`, and what moved since a revision.

use camino::Utf8Path;
use ctxc_proto::language::Language;
use ctxc_proto::report::{CheckChange, Comparison, Gate, Report};
use ctxc_proto::usage::Figures;
use rustc_hash::FxHashSet;

use crate::assessment::Assessment;
use crate::fs::Record;
use crate::load::packages::Packages;
use crate::rules::policy::Budget;

impl Assessment<'_> {
    /// A limit that is `asked` for takes the place of the project's own.
    pub fn gate(&self, packages: &Packages, language: Option<Language>, asked: Budget) -> Gate {
        let own = &self.policy.budget;
        let (min_score, max_tokens) = (asked.min_score.or(own.min_score), asked.max_tokens.or(own.max_tokens));
        let report = Report { before: None, max_tokens, ..self.report(packages, &Figures::default(), language) };
        let (score, tokens) = (report.summary.totals.score, report.summary.totals.always_tokens);

        let (language, mut failures) = (report.language, Vec::new());
        if let Some(limit) = min_score
            && score < limit
            && report.summary.configured
        {
            failures.push(score_too_low(score, limit).in_language(language));
        }
        if let Some(limit) = max_tokens
            && tokens > limit
        {
            failures.push(too_many_tokens(tokens, limit).in_language(language));
        }
        Gate {
            passed: failures.is_empty(),
            failures,
            report,
            root: self.counted.loaded.root().to_owned(),
            min_score,
            base: None,
        }
    }

    /// What changed since `base`, which is the same project at a git revision.
    pub fn compare(
        &self,
        (record, packages): (&Record, &Packages),
        (base, base_record, base_packages): (&Assessment, &Record, &Packages),
        revision: &str,
        language: Language,
    ) -> Comparison {
        let files = self.snapshot_with(record, packages).changes_since(&base.snapshot_with(base_record, base_packages));
        let moved = self
            .judgement
            .verdicts
            .iter()
            .zip(&base.judgement.verdicts)
            .filter(|((_, now), (_, then))| now.outcome != then.outcome);
        let checks = moved.filter_map(|((rule, now), (_, then))| {
            let blamed: FxHashSet<_> =
                now.findings.iter().chain(&then.findings).map(|finding| &*finding.place.path).collect();
            let is_blamed = |path: &Utf8Path| path.ancestors().any(|part| blamed.contains(part));
            let paths = files.iter().map(|file| file.path.clone()).filter(|path| is_blamed(path)).collect();
            Some(CheckChange {
                id: rule.check_number()?,
                name: rule.title().in_language(language),
                before: then.outcome,
                after: now.outcome,
                paths,
            })
        });
        Comparison { revision: revision.to_owned(), totals: base.summary().totals, checks: checks.collect(), files }
    }
}

ctxc_common::messages! {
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
