//! The full report, in one language.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use camino::Utf8Path;
use ctxc_proto::context::{Kind, Load};
use ctxc_proto::language::Language;
use ctxc_proto::report::{AgentCost, Check, Finding, KindTokens, Location, QuickWin, Report, Severity};

use crate::assessment::{Assessment, saveable};
use crate::load::agents::Standing;
use crate::model::Tier;
use crate::parse::lines::Lines;
use crate::parse::script::ScriptLines;
use crate::rules::{Class, Draft, Rule, Saving};

const QUICK_WINS: usize = 3;

impl Assessment<'_> {
    /// The language is detected unless one is given.
    pub fn report(&self, language: Option<Language>) -> Report {
        let language = language.unwrap_or_else(|| self.detected_language());
        let mut drafts: Vec<_> = self.drafts().collect();
        let quick_wins = quick_wins(&drafts, language);
        drafts.sort_by_key(|(rule, draft)| (severity(rule, draft), rule.class != Class::Silent));
        let spawn_tokens =
            self.counted.loaded.instructions.always_on().map(|file| self.counted.count(file.doc.tokens)).sum();
        let checks = self.verdicts.iter().filter_map(|(rule, verdict)| {
            Some(Check {
                id: rule.check()?,
                rule: rule.name.to_owned(),
                name: rule.title().in_language(language),
                outcome: verdict.outcome,
                reason: verdict.reason.as_ref()?.in_language(language),
            })
        });
        Report {
            summary: self.summary(),
            language,
            checks: checks.collect(),
            findings: drafts.into_iter().map(|(rule, draft)| finding(rule, draft, language)).collect(),
            quick_wins,
            tokens_by_kind: self.tokens_by_kind(),
            agent_costs: self.agent_costs(spawn_tokens),
            spawn_tokens,
            max_tokens: self.policy.budget.max_tokens,
            before: self.counted.loaded.scratch.saved_totals.clone(),
        }
    }

    /// The opening of the project's `CLAUDE.md` decides, or else the majority of all its instructions.
    fn detected_language(&self) -> Language {
        let files = || self.counted.loaded.shared.files.iter().filter(|file| file.is_markdown());
        let opening: ScriptLines =
            files().filter(|file| file.origin == Kind::ClaudeMd).map(|file| file.doc.opening_script).sum();
        opening
            .language()
            .or_else(|| files().map(|file| file.doc.script).sum::<ScriptLines>().language())
            .unwrap_or_default()
    }

    fn tokens_by_kind(&self) -> Vec<KindTokens> {
        let mut kinds = BTreeMap::new();
        for entry in self.counted.entries.iter().filter(|entry| entry.load != Load::Never) {
            let totals = kinds.entry(entry.kind).or_insert(KindTokens {
                kind: entry.kind,
                always_tokens: 0,
                ondemand_tokens: 0,
            });
            let total =
                if entry.load == Load::Always { &mut totals.always_tokens } else { &mut totals.ondemand_tokens };
            *total += self.counted.count(entry.tokens);
        }
        kinds.into_values().collect()
    }

    /// Dearest first.
    fn agent_costs(&self, reloaded_tokens: usize) -> Vec<AgentCost> {
        let session_tier = self.counted.chosen.model.as_deref().and_then(Tier::of).unwrap_or(Tier::Sonnet);
        let agents = self.counted.loaded.agents.iter().filter(|agent| agent.standing == Standing::Listed);
        let mut costs: Vec<_> = agents
            .map(|agent| AgentCost {
                name: agent.name.clone(),
                model: agent.model().unwrap_or("inherit").to_owned(),
                weight: agent.model().and_then(Tier::of).unwrap_or(session_tier).weight(),
                spawn_tokens: reloaded_tokens + self.counted.count(agent.doc.body_tokens),
            })
            .collect();
        let price = |cost: &AgentCost| cost.weight * cost.spawn_tokens as f64;
        costs.sort_by(|a, b| price(b).total_cmp(&price(a)));
        costs
    }
}

fn severity(rule: &Rule, draft: &Draft) -> Severity {
    draft.severity.unwrap_or(rule.severity)
}

fn finding(rule: &Rule, draft: &Draft, language: Language) -> Finding {
    let location =
        |path: &Utf8Path, lines: Lines| Location { path: path.to_owned(), line: lines.first, end_line: lines.last };
    Finding {
        rule: rule.name.to_owned(),
        title: rule.title().in_language(language),
        severity: severity(rule, draft),
        silent: rule.class == Class::Silent,
        location: location(&draft.path, draft.lines),
        related: draft.related.as_ref().map(|(path, lines)| location(path, *lines)),
        names: draft.names.clone(),
        message: draft.message.in_language(language),
        fix: draft.fix.in_language(language),
        saves_tokens: draft.saving.always_on(),
        saves_ondemand_tokens: if let Saving::OnDemand(tokens) = draft.saving { tokens } else { 0 },
    }
}

/// The best saving for the effort; where nothing is saved, the gravest of the easy fixes.
fn quick_wins(drafts: &[(&'static Rule, &Draft)], language: Language) -> Vec<QuickWin> {
    let jobs = drafts.chunk_by(|(a, _), (b, _)| a.name == b.name).filter_map(|job| {
        let (rule, first) = job.iter().min_by_key(|(_, draft)| Reverse(draft.saving.always_on()))?;
        Some((*rule, *first, job.len(), saveable(job.iter().map(|(_, draft)| *draft))))
    });
    let mut jobs: Vec<_> = jobs.collect();
    jobs.sort_by_key(|&(rule, first, _, saving)| {
        (Reverse(saving / rule.effort as usize), rule.effort, severity(rule, first))
    });
    // Savings that may come from anywhere all describe the same job.
    let mut has_general = false;
    jobs.retain(|(_, first, ..)| {
        !matches!(first.saving, Saving::Anywhere(_)) || !std::mem::replace(&mut has_general, true)
    });
    let win = |(rule, first, findings, saves_tokens): (&Rule, &Draft, usize, usize)| QuickWin {
        rule: rule.name.to_owned(),
        title: rule.title().in_language(language),
        findings,
        path: first.path.clone(),
        fix: first.fix.in_language(language),
        saves_tokens,
    };
    jobs.into_iter().take(QUICK_WINS).map(win).collect()
}
