//! What the agent audit proposes.

use std::cmp::Reverse;

use ctxc_project::model::agent::Agent;
use ctxc_project::model::markdown_file::MarkdownFile;
use ctxc_proto::audit::{Criterion, CriterionScore, FlagNote};
use ctxc_proto::rule::Severity;
use ctxc_syntax::text::source::characters;

use crate::prose::terms::Terms;
use crate::prose::tool_needs::ToolNeeds;
use crate::rules::agents::tools;
use crate::rules::dispatch::wordiness;

const PRIORITY_FIXES: usize = 3;
/// How many of a rival's words a suggested description rules out.
const RULED_OUT: usize = 3;

/// Suggests a list of tools, or returns `None` if the agent's tools are right as they are.
pub(super) fn tools(agent: &Agent) -> Option<Vec<String>> {
    if tools::is_unconstrained(agent) {
        return needed_tools(agent);
    }
    let needless = tools::needless(agent);
    if needless.is_empty() {
        return None;
    }
    let mut kept = tools::listed(agent)?;
    kept.retain(|tool| !needless.contains(tool));
    // An empty list would grant every tool.
    if kept.is_empty() {
        kept.push("Read");
    }
    Some(kept.into_iter().map(str::to_owned).collect())
}

/// Returns the tools that the prompt calls for, or `None` if the agent uses an MCP server, whose tools no file lists.
fn needed_tools(agent: &Agent) -> Option<Vec<String>> {
    let needs: ToolNeeds = agent.facts().get();
    if needs.uses_a_server || agent.frontmatter().get("mcpServers").is_some() {
        return None;
    }
    let mut tools = vec!["Read", "Grep", "Glob"];
    if needs.writes_files {
        tools.extend(["Edit", "Write"]);
    }
    if needs.runs_commands {
        tools.push("Bash");
    }
    if needs.uses_the_web {
        tools.extend(["WebSearch", "WebFetch"]);
    }
    for named in &needs.named_tools {
        if !tools.contains(&named.as_str()) {
            tools.push(named);
        }
    }
    Some(tools.into_iter().map(str::to_owned).collect())
}

/// Suggests a description that leaves to the rival what only the rival covers.
pub(super) fn description(agent: &Agent, rival: &Agent) -> Option<String> {
    let Terms(own) = agent.facts().get();
    let Terms(theirs) = rival.facts().get();
    let only_theirs = theirs.iter().filter(|term| own.iter().all(|own| own.stem != term.stem));
    let words: Vec<_> = only_theirs.take(RULED_OUT).map(|term| &*term.word).collect();
    if words.is_empty() {
        return None;
    }
    let description = agent.description().trim().trim_end_matches('.');
    let suggestion = format!("{description}. Not for {}: use {} for that.", words.join(", "), rival.name);
    // The same audit would call it too long.
    if characters(&suggestion) > wordiness::MAX_LENGTH {
        return None;
    }
    Some(suggestion)
}

/// Returns the first things to do: the notes of the grave flags, and then those of the criteria that lose most.
pub(super) fn priority_fixes(flags: &[FlagNote], criteria: &[CriterionScore]) -> Vec<String> {
    let grave = flags.iter().filter(|flag| flag.severity != Severity::Info).map(|flag| &flag.note);
    let mut criteria: Vec<_> = criteria.iter().filter(|score| !is_lost_to_a_flag(score)).collect();
    criteria.sort_by_key(|score| Reverse(score.max - score.points));
    let mut fixes = Vec::new();
    for fix in grave.chain(criteria.into_iter().flat_map(|score| &score.notes)) {
        if fixes.len() < PRIORITY_FIXES && !fixes.contains(fix) {
            fixes.push(fix.clone());
        }
    }
    fixes
}

/// Whether a flag's note already says what to do. Only a flag takes all the points for tools or for the description.
fn is_lost_to_a_flag(score: &CriterionScore) -> bool {
    score.points == 0 && matches!(score.criterion, Criterion::Tools | Criterion::Description)
}
