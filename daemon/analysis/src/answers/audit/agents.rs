//! The answer of `ctxc agents`: a scorecard for each agent, and the conflicts between them.

use std::cmp::Reverse;

use camino::Utf8Path;
use ctxc_project::claude::models::Preferences;
use ctxc_project::error::Error;
use ctxc_project::fs::Record;
use ctxc_project::load::agents;
use ctxc_project::model::agent::{Agent, stem};
use ctxc_project::model::left_out::Problem;
use ctxc_project::model::markdown_file::MarkdownFile;
use ctxc_project::window::counted::Counted;
use ctxc_proto::audit::{AgentAudit, AgentScore, Confidence, Criterion, CriterionScore, FlagNote, Inference};
use ctxc_proto::entry::Scope;
use ctxc_proto::language::Language;
use ctxc_proto::usage::{Figures, Uses};

use super::scorecard::{FindingsByFile, Rubric, ScoredFile, has_finding_from, placeholders};
use super::suggestions;
use crate::engine::uses::UsesByFile;
use crate::engine::{Audit, Judge, Judged, Occasion, Reported};
use crate::fix::safety::is_editable;
use crate::project::{LoadedProject, Loader};
use crate::rules::agents::waits_for_human::{self, Waits};
use crate::rules::agents::{tools, unreadable};
use crate::rules::catalog;
use crate::rules::dispatch::dispatch_conflict::{self, OverlappingPair};
use crate::rules::models::inference::{self, TaskLevel};
use crate::rules::models::{model_too_costly, model_too_weak};

pub(super) const RUBRIC: Rubric = Rubric {
    audit: Audit::Agents,
    criteria: [
        (Criterion::Name, 1),
        (Criterion::Description, 4),
        (Criterion::Model, 2),
        (Criterion::Tools, 3),
        (Criterion::SystemPrompt, 5),
        (Criterion::Bonus, 1),
    ],
    max: 15,
    good_from: 12,
    needs_work_from: 9,
};

impl LoadedProject {
    pub fn audit_agents(&self, loader: Loader, usage: &Figures, language: Language) -> Result<AgentAudit, Error> {
        self.audit_fleet(loader, self.judged(), usage, language)
    }

    /// Audits the agents in any folder, as a fleet of their own.
    pub fn audit_agents_in(
        &self,
        loader: Loader,
        dir: &Utf8Path,
        usage: &Figures,
        language: Language,
    ) -> Result<AgentAudit, Error> {
        let mut reader = loader.like(self).reader(Record::default());
        let top = reader.files.find(dir).map_err(|_| Error(format!("{dir} does not exist")))?;
        let agents = agents::settle_names(vec![agents::read_dir(&mut reader, &top, Scope::Project, None)]);
        let judged = Judged { agents: agents.iter().collect(), problems: &reader.problems, ..self.judged() };
        self.audit_fleet(loader, judged, usage, language)
    }

    fn audit_fleet(
        &self,
        loader: Loader,
        judged: Judged,
        usage: &Figures,
        language: Language,
    ) -> Result<AgentAudit, Error> {
        judged.complete_agent_facts(&mut loader.like(self).reader(Record::default()).files)?;
        let counted = Counted::new(&self.loaded, &Preferences::default());
        let judge = Judge::new(&counted, &self.policy, Occasion::AgentAudit, judged);
        let judgement = judge.judge(catalog::all());
        let findings = FindingsByFile::new(judgement.all_findings());
        let flags = FindingsByFile::new(judgement.findings().into_iter().filter(|found| found.rule.is_flag()));

        let subject = judge.subject(&dispatch_conflict::RULE);
        let agents = subject.fleet();
        let pairs = dispatch_conflict::pairs(&subject);
        let rivals = dispatch_conflict::closest_rivals(agents, &pairs);
        let uses = UsesByFile::new(usage);
        let read = agents.iter().zip(rivals).map(|(agent, rival)| {
            score(agent, rival, findings.in_file(agent.path()), flags.in_file(agent.path()), &uses, language)
        });
        let unread =
            subject.unread_agents().map(|problem| score_unread(problem, flags.in_file(&problem.file.path), language));
        Ok(AgentAudit {
            project: self.loaded.site.dir.real.clone(),
            language,
            agents: read.chain(unread).collect(),
            conflict_groups: conflict_groups(agents, &pairs),
            conflicts: pairs.iter().map(|pair| pair.conflict(agents, language)).collect(),
        })
    }
}

fn score(
    agent: &Agent,
    rival: Option<&Agent>,
    findings: &[Reported],
    flags: &[Reported],
    uses: &UsesByFile,
    language: Language,
) -> AgentScore {
    let path = agent.path();
    let holder =
        ScoredFile { name: &agent.name, path, scope: agent.scope, loaded: agent.is_loaded(), uses: uses.uses(path) };
    let card = RUBRIC.card(holder, RUBRIC.score(findings, language), placeholders(agent, findings));
    let mut model = inference::model(agent);
    model.mismatch =
        has_finding_from(findings, &model_too_weak::RULE) || has_finding_from(findings, &model_too_costly::RULE);
    let flag_notes = flag_notes(flags, language);
    // The criteria of an agent that can't be read say nothing more.
    let criteria = if has_finding_from(flags, &unreadable::RULE) { &[][..] } else { &card.notes };
    AgentScore {
        description: agent.description().trim().to_owned(),
        tools: tools::listed(agent).map(owned),
        write_tools: owned(agent.doc.among_its_tools(&tools::WRITE_TOOLS)),
        prompt_lines: agent.doc.prompt_lines,
        flags: flag_notes.iter().map(|note| note.flag.clone()).collect(),
        waits_for_human: if has_finding_from(findings, &waits_for_human::RULE) {
            agent.facts().get::<Waits>().0
        } else {
            Vec::new()
        },
        suggested_tools: suggestions::tools(agent),
        suggested_description: rival.and_then(|rival| suggestions::description(agent, rival)),
        priority_fixes: suggestions::priority_fixes(&flag_notes, criteria),
        card,
        model,
        flag_notes,
    }
}

fn owned(names: Vec<&str>) -> Vec<String> {
    names.into_iter().map(str::to_owned).collect()
}

fn score_unread(problem: &Problem, flags: &[Reported], language: Language) -> AgentScore {
    let path = &problem.file.path;
    let note = unreadable::not_read(problem.fault.describe()).in_language(language);
    let criteria =
        RUBRIC.criteria.map(|(criterion, max)| CriterionScore { criterion, points: 0, max, notes: vec![note.clone()] });
    let holder = ScoredFile { name: stem(path), path, scope: problem.scope, loaded: false, uses: Uses::default() };
    let flag_notes = flag_notes(flags, language);
    AgentScore {
        card: RUBRIC.card(holder, criteria.into(), Vec::new()),
        description: String::new(),
        tools: None,
        write_tools: Vec::new(),
        prompt_lines: 0,
        model: Inference {
            declared: None,
            inferred: TaskLevel::Middle.model().to_owned(),
            confidence: Confidence::Guess,
            evidence: Vec::new(),
            mismatch: false,
        },
        flags: flag_notes.iter().map(|note| note.flag.clone()).collect(),
        waits_for_human: Vec::new(),
        suggested_tools: None,
        suggested_description: None,
        priority_fixes: vec![note],
        flag_notes,
    }
}

/// The notes on the flags, gravest first.
fn flag_notes(flags: &[Reported], language: Language) -> Vec<FlagNote> {
    let mut notes = Vec::new();
    for found in flags {
        let note = found.finding.advice.in_language(language);
        notes.push(FlagNote { flag: found.rule.id.clone(), severity: found.severity(), note });
    }
    notes.sort_by_key(|note| note.severity);
    notes
}

/// Agents that are linked by conflicts, largest group first, but those with none of the user's own last.
fn conflict_groups(agents: &[&Agent], pairs: &[OverlappingPair]) -> Vec<Vec<String>> {
    let mut leaders: Vec<_> = (0..agents.len()).collect();
    for OverlappingPair { members: [a, b], .. } in pairs {
        let first = leader(&leaders, *a);
        let second = leader(&leaders, *b);
        leaders[first.max(second)] = first.min(second);
    }
    let mut groups = vec![Vec::new(); agents.len()];
    for (index, agent) in agents.iter().enumerate() {
        groups[leader(&leaders, index)].push(*agent);
    }
    groups.retain(|group| group.len() > 1);
    groups.sort_by_cached_key(|group| Reverse((group.iter().any(|agent| is_editable(agent.scope)), group.len())));
    groups.iter().map(|group| group.iter().map(|agent| agent.name.clone()).collect()).collect()
}

/// The first agent of the member's group. Each entry of `leaders` points to an earlier member, or to itself.
fn leader(leaders: &[usize], mut member: usize) -> usize {
    while leaders[member] != member {
        member = leaders[member];
    }
    member
}
