use camino::Utf8Path;
use ctxc_proto::audit::{AgentAudit, AgentScore, Flag, FlagNote, Inference, Scorecard};
use ctxc_proto::context::{Kind, Scope};

use super::agent_flags::{
    Fleet, LONG_DESCRIPTION, SHORT_DESCRIPTION, WRITE_TOOLS, lacks_tools, model_note, waiting_note,
};
use super::{Identity, Scale, Tally, conflicts, effort_note, infer_effort, is_kebab_case, placeholder_note};
use crate::error::Error;
use crate::fs::Record;
use crate::load::agents::{self, Agent, Standing};
use crate::load::walk::Problem;
use crate::model::Tier;
use crate::parse::signals::Demand;
use crate::project::{LoadedProject, Loader};

const SCALE: Scale = Scale { max: 15, good: 12, needs_work: 9 };
/// Characters into the description by which its trigger should have begun.
const FRONT: usize = 300;
const PRIORITY_FIXES: usize = 3;

impl LoadedProject {
    pub fn audit_agents(&self) -> AgentAudit {
        self.audit_fleet(&self.loaded.agents, &self.loaded.problems)
    }

    /// The agents in any folder, as a fleet of their own.
    pub fn audit_agents_in(&self, loader: Loader, dir: &Utf8Path) -> Result<AgentAudit, Error> {
        let mut reader = loader.reader(Record::default());
        let top = reader.files.find(dir).map_err(|_| Error(format!("{dir} does not exist")))?;
        let agents = agents::settle_names(vec![agents::read_dir(&mut reader, &top, Scope::Project, None)]);
        Ok(self.audit_fleet(&agents, &reader.problems))
    }

    fn audit_fleet(&self, agents: &[Agent], problems: &[Problem]) -> AgentAudit {
        let agents: Vec<_> = agents.iter().collect();
        let pairs = conflicts::find(&agents, |agent| agent.standing == Standing::Listed);
        let mut rivals = vec![None; agents.len()];
        for [a, b] in pairs.iter().map(|pair| pair.members) {
            rivals[a].get_or_insert(agents[b]);
            rivals[b].get_or_insert(agents[a]);
        }
        let fleet = Fleet::new(&self.loaded.site, &agents);
        let scores = agents.iter().zip(rivals).map(|(agent, rival)| score(agent, rival, &fleet));
        AgentAudit {
            project: self.loaded.site.dir.real.clone(),
            agents: scores
                .chain(problems.iter().filter(|problem| problem.kind == Kind::Agent).map(unreadable))
                .collect(),
            conflict_groups: conflicts::groups(&agents, &pairs),
            conflicts: pairs.into_iter().map(|pair| pair.conflict).collect(),
        }
    }
}

fn score<'a>(agent: &'a Agent, rival: Option<&Agent>, fleet: &Fleet<'a>) -> AgentScore {
    let (doc, prompt) = (&*agent.doc, &agent.doc.prompt);
    let model = infer_model(agent);
    let effort = infer_effort(doc.markdown.frontmatter.scalar("effort"), &doc.signals);
    let tallies = [
        Tally::new("name").point(doc.text_field("name").is_some_and(is_kebab_case), "Set a `name` in kebab-case"),
        description(agent, rival),
        Tally::new("model")
            .granted(1)
            .point(!model.mismatch && agent.model().and_then(Tier::of).is_some(), model_note(&model))
            .void_if(model.declared.is_none(), model_note(&model)),
        tools(agent),
        Tally::new("system_prompt")
            .point(prompt.has_role, "Open the prompt with the agent's role")
            .point(prompt.has_boundaries, "Say what the agent does not do")
            .point(prompt.has_output_format, "Say what it returns, and in what format")
            .point(prompt.placeholders.is_empty(), placeholder_note(&prompt.placeholders))
            .point(prompt.waits_for_human.is_empty(), waiting_note(agent).unwrap_or_default()),
        Tally::new("bonus").point(effort.declared.is_some() && !effort.mismatch, effort_note(&effort)),
    ];
    let identity = Identity {
        name: &agent.name,
        path: &agent.file.path,
        scope: agent.scope,
        loaded: agent.standing == Standing::Listed,
    };
    let card = SCALE.card(identity, tallies, &prompt.placeholders);
    let flag_notes = fleet.flags(agent, &model);
    let owned = |names: Vec<&str>| names.into_iter().map(str::to_owned).collect::<Vec<_>>();
    AgentScore {
        description: agent.description().trim().to_owned(),
        tools: doc.markdown.frontmatter.names("tools").filter(|tools| !tools.is_empty()).map(owned),
        write_tools: owned(doc.among_its_tools(&WRITE_TOOLS)),
        prompt_lines: doc.prompt_lines,
        flags: flag_notes.iter().map(|note| note.flag).collect(),
        waits_for_human: prompt.waits_for_human.clone(),
        suggested_tools: suggested_tools(agent).map(owned),
        suggested_description: suggested_description(agent, rival),
        priority_fixes: priority_fixes(&card, &flag_notes),
        card,
        model,
        flag_notes,
    }
}

fn unreadable(problem: &Problem) -> AgentScore {
    let note = format!("Not read: {}", problem.fault.describe().in_english());
    let criteria = [("name", 1), ("description", 4), ("model", 2), ("tools", 3), ("system_prompt", 5), ("bonus", 1)];
    let identity = Identity {
        name: agents::stem(&problem.file.path),
        path: &problem.file.path,
        scope: problem.scope,
        loaded: false,
    };
    AgentScore {
        card: SCALE.card(
            identity,
            criteria.map(|(criterion, max)| Tally::new(criterion).points(max, false, &note)),
            &[],
        ),
        description: String::new(),
        tools: None,
        write_tools: Vec::new(),
        prompt_lines: 0,
        model: Inference {
            declared: None,
            inferred: Demand::Judgement.model().to_owned(),
            evidence: Vec::new(),
            mismatch: false,
        },
        flags: vec![Flag::Unreadable],
        waits_for_human: Vec::new(),
        suggested_tools: None,
        suggested_description: None,
        priority_fixes: vec![note.clone()],
        flag_notes: vec![FlagNote { flag: Flag::Unreadable, note }],
    }
}

/// Only the two ends are mismatches: Haiku on work that needs thought, and Opus on work that needs none.
fn infer_model(agent: &Agent) -> Inference {
    let signals = &agent.doc.signals;
    let mismatch = match agent.model().and_then(Tier::of) {
        Some(Tier::Haiku) => *signals.plausible.start() > Demand::Mechanical,
        Some(Tier::Opus) => *signals.plausible.end() == Demand::Mechanical,
        _ => false,
    };
    Inference {
        declared: agent.model().map(str::to_owned),
        inferred: signals.likely.model().to_owned(),
        evidence: signals.evidence(signals.likely),
        mismatch,
    }
}

fn description(agent: &Agent, rival: Option<&Agent>) -> Tally {
    let length = agent.description().trim().chars().count();
    let trigger_at = agent.doc.trigger_at;
    Tally::new("description")
        .granted(1)
        .point(trigger_at.is_some(), "Say in the description when to use it (\"Use when …\")")
        .point(
            rival.is_none(),
            format!("Narrow the description: it overlaps with {}", rival.map_or("", |rival| &rival.name)),
        )
        .point(
            length <= LONG_DESCRIPTION && trigger_at.is_none_or(|at| at <= FRONT),
            "Shorten the description, with the main trigger first",
        )
        .void_if(length < SHORT_DESCRIPTION, "The description is missing or under 20 characters")
}

fn is_unconstrained(agent: &Agent) -> bool {
    lacks_tools(agent) || (agent.doc.has_wildcard() && !agent.doc.prompt.justifies_all_tools)
}

/// Tools that can change things, on an agent that nothing tells to.
fn needless_tools(agent: &Agent) -> Vec<&str> {
    let prompt = &agent.doc.prompt;
    let is_needless = |tool: &&str| match *tool {
        "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => prompt.only_reads,
        "Bash" => prompt.only_reads && !prompt.runs_commands,
        _ => false,
    };
    agent.doc.markdown.frontmatter.names("tools").into_iter().flatten().filter(is_needless).collect()
}

fn tools(agent: &Agent) -> Tally {
    let needless = needless_tools(agent);
    Tally::new("tools")
        .granted(2)
        .point(
            needless.is_empty(),
            format!("Remove {} from `tools`: nothing in the prompt changes files", needless.join(", ")),
        )
        .void_if(is_unconstrained(agent), "Unconstrained: it has every tool of the session")
}

fn suggested_tools(agent: &Agent) -> Option<Vec<&str>> {
    let prompt = &agent.doc.prompt;
    if is_unconstrained(agent) {
        let extras = [
            ("Edit", prompt.writes_files),
            ("Write", prompt.writes_files),
            ("Bash", prompt.runs_commands),
            ("WebSearch", prompt.uses_the_web),
            ("WebFetch", prompt.uses_the_web),
        ];
        return Some(
            ["Read", "Grep", "Glob"]
                .into_iter()
                .chain(extras.into_iter().filter_map(|(tool, needed)| needed.then_some(tool)))
                .collect(),
        );
    }
    let needless = needless_tools(agent);
    let kept: Vec<_> =
        agent.doc.markdown.frontmatter.names("tools")?.into_iter().filter(|tool| !needless.contains(tool)).collect();
    // An empty list would grant every tool.
    (!needless.is_empty()).then(|| if kept.is_empty() { vec!["Read"] } else { kept })
}

fn suggested_description(agent: &Agent, rival: Option<&Agent>) -> Option<String> {
    let rival = rival?;
    let theirs = rival.doc.terms.iter().filter(|term| agent.doc.terms.iter().all(|own| own.stem != term.stem));
    let words: Vec<_> = theirs.take(3).map(|term| &*term.word).collect();
    (!words.is_empty()).then(|| {
        format!(
            "{}. Not for {}: use {} for that.",
            agent.description().trim().trim_end_matches('.'),
            words.join(", "),
            rival.name
        )
    })
}

/// The grave flags first, then whichever criteria lose most.
fn priority_fixes(card: &Scorecard, flags: &[FlagNote]) -> Vec<String> {
    let grave = flags.iter().filter(|note| note.flag <= Flag::ShortDescription).map(|note| &note.note);
    let is_flagged = |criterion: &str, points| points == 0 && matches!(criterion, "tools" | "description");
    let mut criteria: Vec<_> =
        card.notes.iter().filter(|criterion| !is_flagged(&criterion.criterion, criterion.points)).collect();
    criteria.sort_by_key(|criterion| std::cmp::Reverse(criterion.max - criterion.points));
    let is_readable = flags.iter().all(|note| note.flag != Flag::Unreadable);
    let mut fixes = Vec::new();
    for fix in grave.chain(criteria.into_iter().filter(|_| is_readable).flat_map(|criterion| &criterion.notes)) {
        if fixes.len() < PRIORITY_FIXES && !fixes.contains(fix) {
            fixes.push(fix.clone());
        }
    }
    fixes
}
