//! Checks on the project's agents.

use ctxc_common::text::Text;
use ctxc_proto::report::{Outcome, Severity};

use super::common::limits::Limits;
use super::common::names::name_list;
use super::{Class, Effort, Finding, Rule, Subject, Verdict, lost_files};
use crate::load::agents::Agent;
use crate::load::place::Place;
use crate::model::Tier;
use crate::pattern::pattern;

const OPUS_AGENTS: Limits = Limits { pass: 2, warn: 3 };

fn each_agent(
    subject: &Subject,
    otherwise: Outcome,
    reason: impl FnOnce(usize, usize) -> Text,
    fault: impl Fn(&Agent) -> Option<Finding>,
) -> Verdict {
    let agents = subject.agents();
    if agents.is_empty() {
        return Verdict::not_applicable(crate::rules::words::none_agents());
    }
    Verdict::unless_any(otherwise, reason, agents.len(), agents.into_iter().filter_map(fault))
}

/// A field lost with its frontmatter is one fault, which check 9 already counts.
fn lacks(agent: &Agent, field: &str) -> bool {
    let frontmatter = &agent.doc.markdown.frontmatter;
    if frontmatter.is_readable() { frontmatter.scalar(field).is_none() } else { frontmatter.key(field).is_none() }
}

pub(crate) static AGENT_FRONTMATTER: Rule = Rule {
    name: "agent-frontmatter",
    title: crate::rules::words::agent_frontmatter,
    class: Class::Check(9),
    severity: Severity::Critical,
    effort: Effort::Small,
    yields_to: &[super::Yield::InFile(&lost_files::AGENT_NOT_LOADED)],
    what: "Every agent has frontmatter that Claude Code can read. A README, an index, a file beside an `AGENT.md`, and a file with no `name` in a folder such as `_shared` or `helpers` is not an agent.",
    why: "Without it the agent is skipped.",
    remedy: "Start the file with a `---` block, and quote values that have special characters.",
    facts: &[],
    check: |subject| {
        each_agent(subject, Outcome::Fail, crate::rules::words::agent_frontmatter_reason, |agent| {
            lost_files::agent_not_loaded(agent).filter(|_| !agent.doc.markdown.frontmatter.is_readable())
        })
    },
};

pub(crate) static AGENT_FIELDS: Rule = Rule {
    name: "agent-fields",
    title: crate::rules::words::agent_fields,
    class: Class::Check(10),
    severity: Severity::Critical,
    effort: Effort::Small,
    yields_to: &[super::Yield::InFile(&lost_files::AGENT_NOT_LOADED)],
    what: "Every agent has a `name` and a `description`.",
    why: "Without both the agent is skipped.",
    remedy: "Add the missing field.",
    facts: &[],
    check: |subject| {
        each_agent(subject, Outcome::Warn, crate::rules::words::agent_fields_reason, |agent| {
            lost_files::agent_not_loaded(agent).filter(|_| lacks(agent, "name") || lacks(agent, "description"))
        })
    },
};

pub(crate) static AGENT_PRIVILEGE: Rule = Rule {
    name: "agent-privilege",
    title: crate::rules::words::agent_privilege,
    class: Class::Check(18),
    severity: Severity::Warning,
    effort: Effort::Small,
    yields_to: &[super::Yield::InFile(&lost_files::AGENT_NOT_LOADED)],
    what: "An agent with the word review, reviewer, audit or auditor in its name can't Write or Edit, by its `tools` or by inheriting all tools.",
    why: "A reviewer that can change files may mend what it should report.",
    remedy: "List only the tools that it reads with, such as `tools: Read, Grep, Glob`.",
    facts: &[],
    check: |subject| {
        let is_reviewer = |agent: &&Agent| {
            pattern!("(?:(?:^|[^A-Za-z])(?i-u:review(?:er)?|audit(?:or)?)|Review(?:er)?|Audit(?:or)?)(?:[^a-z]|$)")
                .is_match(&agent.name)
        };
        let reviewers: Vec<_> = subject.agents().into_iter().filter(is_reviewer).collect();
        if reviewers.is_empty() {
            return Verdict::not_applicable(crate::rules::words::none_reviewers());
        }
        let findings = reviewers.iter().filter_map(|agent| {
            let tools = agent.doc.among_its_tools(&["Write", "Edit"]);
            let message = match agent.doc.granted_tools() {
                Some(_) => crate::rules::words::agent_privilege_found(&*agent.name, tools.join(", ")),
                None => crate::rules::words::agent_privilege_inherits(&*agent.name),
            };
            let frontmatter = &agent.doc.markdown.frontmatter;
            let is_by_memory =
                frontmatter.names("tools").is_some_and(|named| tools.iter().all(|tool| !named.contains(tool)))
                    && frontmatter.get("memory").is_some();
            (!tools.is_empty()).then(|| {
                Finding::new(
                    Place {
                        lines: frontmatter.lines_of(if is_by_memory { "memory" } else { "tools" }),
                        ..Place::start_of(&agent.file.path)
                    },
                    message,
                    crate::rules::words::agent_privilege_fix(),
                )
            })
        });
        Verdict::unless_any(Outcome::Fail, crate::rules::words::agent_privilege_reason, reviewers.len(), findings)
    },
};

pub(crate) static AGENT_MODEL: Rule = Rule {
    name: "agent-model",
    title: crate::rules::words::agent_model,
    class: Class::Check(22),
    severity: Severity::Info,
    effort: Effort::Small,
    yields_to: &[super::Yield::InFile(&lost_files::AGENT_NOT_LOADED)],
    what: "Every agent names a `model`. `inherit` counts.",
    why: "An agent without one runs on the session's model, however simple its task.",
    remedy: "Add `model: haiku`, `sonnet`, `opus` or `inherit`. `ctxc agents` suggests one.",
    facts: &[],
    check: |subject| {
        each_agent(subject, Outcome::Fail, crate::rules::words::agent_model_reason, |agent| {
            let fix = || crate::rules::words::agent_model_fix(agent.doc.signals.likely.model());
            lacks(agent, "model").then(|| {
                Finding::new(
                    Place { lines: agent.doc.markdown.frontmatter.lines, ..Place::start_of(&agent.file.path) },
                    crate::rules::words::agent_model_found(&*agent.name),
                    fix(),
                )
            })
        })
    },
};

pub(crate) static AGENT_MODEL_COST: Rule = Rule {
    name: "agent-model-cost",
    title: crate::rules::words::agent_model_cost,
    class: Class::Check(24),
    severity: Severity::Warning,
    effort: Effort::Small,
    yields_to: &[],
    what: "The number of agents on an Opus or Fable model. Two pass; four fail.",
    why: "Each of their tokens costs about five times what it does on Sonnet.",
    remedy: "Keep Opus for architecture and adversarial work, and move the others to `sonnet`.",
    facts: &[],
    check: |subject| {
        let agents = subject.agents();
        if agents.is_empty() {
            return Verdict::not_applicable(crate::rules::words::none_agents());
        }
        let mut costly: Vec<_> =
            agents.into_iter().filter(|agent| agent.model().and_then(Tier::of) == Some(Tier::Opus)).collect();
        costly.sort_by_key(|agent| agent.doc.signals.likely);
        let (count, limit) = (costly.len(), OPUS_AGENTS.pass);
        let finding = costly.first().map(|first| {
            let message =
                crate::rules::words::agent_model_cost_found(count, name_list(costly.iter().map(|agent| &*agent.name)));
            Finding::new(
                Place { lines: first.doc.markdown.frontmatter.lines_of("model"), ..Place::start_of(&first.file.path) },
                message,
                crate::rules::words::agent_model_cost_fix(limit),
            )
        });
        Verdict::new(OPUS_AGENTS.outcome(count), crate::rules::words::agent_model_cost_reason(count, limit), finding)
    },
};
