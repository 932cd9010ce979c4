//! All that a project lets run, or lets Claude do without asking. A fix that adds to it is never safe.
//!
//! Each grant is known by all that it says, so one that a fix rewrites counts as new whether or not it
//! worked before. That can only cost a question.

use camino::Utf8Path;
use ctxc_project::load::Loaded;
use ctxc_project::load::agents::Agent;
use ctxc_project::load::definition::Written;
use ctxc_project::load::place::Place;
use ctxc_project::load::wiring::commands::User;
use ctxc_project::load::wiring::events::{Event, Group, Handler};
use ctxc_proto::context::Scope;
use ctxc_syntax::json::Node;
use ctxc_syntax::names::Names;
use rustc_hash::FxHashSet;

use crate::assessment::Assessment;
use crate::engine::Judged;
use crate::rules::name_lists::quotable;

/// Frontmatter fields that let a skill or an agent do more without asking.
const SKILL_GRANTS: [&str; 2] = ["allowed-tools", "hooks"];
const AGENT_GRANTS: [&str; 4] = ["permissionMode", "hooks", "mcpServers", "memory"];
/// Settings that run nothing and allow nothing. Any other, even an unknown one, is taken to.
const HARMLESS: Names = Names(
    "$schema alwaysThinkingEnabled attribution autoCompactEnabled autoMemoryEnabled claudeMdExcludes deniedMcpServers \
    description disableBundledSkills disabledMcpjsonServers effortLevel includeCoAuthoredBy includeGitInstructions \
    language model outputStyle showTurnDuration skillListingBudgetFraction skillListingMaxDescChars skillOverrides \
    spinnerTipsEnabled spinnerVerbs theme tui verbose permissions.deny permissions.ask \
    permissions.disableBypassPermissionsMode",
);

pub(super) struct Grant<'a> {
    /// As Claude Code names it.
    pub file: &'a Utf8Path,
    /// As a doubt.
    pub effect: String,
    /// What else tells it from another, since a mended value can grant more.
    pub detail: String,
}

pub(super) fn all<'a>(assessment: &Assessment<'a>) -> Vec<Grant<'a>> {
    let loaded = assessment.counted.loaded;
    let Judged { skills, agents, .. } = assessment.judged();
    let agents: Vec<_> = agents.into_iter().filter(|agent| agent.is_loaded()).collect();
    let of_skills = skills.into_iter().filter(|skill| skill.is_callable());
    let of_skills =
        of_skills.map(|skill| (&skill.file, &skill.name, &skill.doc.markdown.frontmatter, &SKILL_GRANTS[..]));
    let of_agents =
        agents.iter().map(|agent| (&agent.file, &agent.name, &agent.doc.markdown.frontmatter, &AGENT_GRANTS[..]));
    let of_fields = of_skills.chain(of_agents).flat_map(|(file, name, frontmatter, keys)| {
        keys.iter().filter_map(move |key| {
            let detail = format!("{:?}", frontmatter.get(key)?);
            let names = frontmatter.names(key).unwrap_or_default().join(", ");
            let names = if names.is_empty() { names } else { format!(" ({names})") };
            Some(Grant { file: &file.path, effect: permission(&format!("`{key}` of {name}{names}")), detail })
        })
    });
    let mut all: Vec<_> = of_fields.collect();
    all.extend(agents.iter().flat_map(|agent| tools(agent, loaded)));
    all.extend(hooks(loaded));
    all.extend(servers(loaded));
    all.extend(settings(loaded));
    all
}

fn permission(what: &str) -> String {
    format!("It grants a permission: {what} takes effect.")
}

fn tools<'a>(agent: &'a Agent, loaded: &Loaded) -> Vec<Grant<'a>> {
    let known = loaded.claude.wiring.tool_names().filter(|tool| agent.doc.is_offered(tool));
    let of_servers = agent.doc.granted_tools().into_iter().flatten().filter(|tool| tool.starts_with("mcp__"));
    let effect = format!("The agent {} gets tools that it didn't have.", agent.name);
    let grant = |tool: &str| Grant { file: &agent.file.path, effect: effect.clone(), detail: tool.to_owned() };
    known.map(grant).chain(of_servers.map(grant)).collect()
}

fn dead_places(loaded: &Loaded) -> FxHashSet<&Place> {
    loaded.wiring.dead_commands.iter().map(|dead| &dead.place).collect()
}

/// Those whose command can run, whether or not their event and matcher ever let it.
pub(super) fn running_hooks(loaded: &Loaded) -> Vec<(&Event, &Group, &Handler)> {
    let mut all = Vec::new();
    if loaded.settings.flag("disableAllHooks", true).is_some() {
        return all;
    }
    let dead = dead_places(loaded);
    for event in &loaded.wiring.wires.events {
        for group in &event.groups {
            let alive =
                group.handlers.iter().filter(|hook| hook.command.as_ref().is_none_or(|it| !dead.contains(&it.place)));
            all.extend(alive.map(|hook| (event, group, hook)));
        }
    }
    all
}

fn hooks<'a>(loaded: &'a Loaded) -> Vec<Grant<'a>> {
    let text = |written: &'a Option<Written>| written.as_ref().map(|written| &written.text);
    let grant = |(event, group, hook): (&'a Event, &'a Group, &'a Handler)| Grant {
        file: &event.name.place.path,
        effect: format!(
            "On {}, it runs `{}`.",
            event.name.text,
            quotable(text(&hook.command).unwrap_or(&hook.kind.text))
        ),
        detail: format!("{:?}", (text(&group.matcher), text(&hook.condition), text(&hook.command), &hook.arguments)),
    };
    running_hooks(loaded).into_iter().map(grant).collect()
}

fn servers(loaded: &Loaded) -> Vec<Grant<'_>> {
    let dead = dead_places(loaded);
    let starting = loaded.wiring.wires.servers.iter().filter(|(setup, place)| {
        setup.misfit.is_none() && !dead.contains(place) && !loaded.settings.rejects_server(&setup.name)
    });
    let grants = starting.map(|(setup, place)| Grant {
        file: &place.path,
        effect: format!("It starts the MCP server {}.", setup.name),
        detail: setup.command.join(" "),
    });
    grants.collect()
}

fn settings(loaded: &Loaded) -> Vec<Grant<'_>> {
    let has_dead_line = loaded.wiring.dead_commands.iter().any(|dead| matches!(dead.user, User::StatusLine));
    let mut all = Vec::new();
    for (_, top) in loaded.settings.files().filter(|(scope, _)| *scope != Scope::Managed) {
        let keys = top.node.entries().into_iter().flat_map(|(key, node)| match key {
            "permissions" => node.entries().into_iter().map(|(inner, node)| (format!("{key}.{inner}"), node)).collect(),
            "hooks" => Vec::new(),
            "statusLine" if has_dead_line => Vec::new(),
            _ => vec![(key.to_owned(), node)],
        });
        for (key, node) in keys.filter(|(key, _)| !HARMLESS.contains(key) && !key.starts_with(['_', '/'])) {
            let effect = permission(&format!("`{key}`"));
            let grant = |detail| Grant { file: &top.file.path, effect: effect.clone(), detail };
            all.extend(parts(&key, node).into_iter().map(grant));
        }
    }
    all
}

/// Of a list or an object, so that taking one away grants nothing.
fn parts(key: &str, node: &Node) -> Vec<String> {
    let entries = node.entries();
    if entries.is_empty() {
        return node
            .one_or_many()
            .iter()
            .filter(|item| item.has_content())
            .map(|item| item.outline().to_string())
            .collect();
    }
    let is_on = |(_, value): &(&str, &Node)| key != "enabledPlugins" || value.as_bool() != Some(false);
    entries.into_iter().filter(is_on).map(|(name, value)| format!("{name} {}", value.outline())).collect()
}
