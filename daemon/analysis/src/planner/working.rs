//! All that works in a project. A repair after which one of these no longer does is never safe.

use camino::Utf8Path;
use ctxc_project::claude::permission_rule::PermissionList;
use ctxc_project::load::Loaded;
use ctxc_proto::context::Load;
use ctxc_proto::entry::Kind;

use super::grants::FailingCommands;
use crate::assessment::Assessment;
use crate::engine::Judged;
use crate::probes::Probes;
use crate::prose::excerpts::quotable;

pub(super) struct WorkingThing<'a> {
    /// The file that holds the thing, as Claude Code names it.
    pub file: &'a Utf8Path,
    /// The doubt about a repair that ends the thing. It stays the same when that moves to another file.
    pub loss: String,
}

pub(super) fn all<'a>(assessment: &Assessment<'a>) -> Vec<WorkingThing<'a>> {
    let loaded = assessment.counted.loaded;
    let Judged { skills, agents, probes, .. } = assessment.judged();
    let mut all = wiring(loaded, probes);
    for skill in skills.into_iter().filter(|skill| skill.is_callable()) {
        all.push(WorkingThing { file: &skill.file.path, loss: format!("/{} could no longer be called.", skill.name) });
    }
    for agent in agents.into_iter().filter(|agent| agent.is_loaded()) {
        all.push(WorkingThing {
            file: &agent.file.path,
            loss: format!("The agent {} would no longer load.", agent.name),
        });
    }
    for entry in assessment.counted.entries.iter().filter(|entry| entry.load != Load::Never) {
        if let Some(file) = entry.file
            && matches!(entry.kind, Kind::ClaudeMd | Kind::Import | Kind::RuleFile | Kind::Memory)
        {
            all.push(WorkingThing {
                file: &file.path,
                loss: format!("{} would no longer load.", loaded.site.show(&file.real)),
            });
        }
    }
    all
}

/// Returns the guards that hold, the hooks that run and the servers that start.
fn wiring<'a>(loaded: &'a Loaded, probes: &Probes) -> Vec<WorkingThing<'a>> {
    let mut all = Vec::new();
    for permission in loaded.wiring.permissions.iter().filter(|permission| permission.list != PermissionList::Allow) {
        let rule = &permission.rule;
        if permission.holds() && !probes.rules_meant_from_root.contains(&rule.place) {
            let loss = format!("`{}` in `{}` would no longer hold.", quotable(&rule.text), permission.list.key());
            all.push(WorkingThing { file: &rule.place.path, loss });
        }
    }
    let failing = FailingCommands::new(probes);
    for hook in loaded.wiring.hooks.judged_events().flat_map(|event| event.hooks()) {
        if hook.runs() && !failing.has_hook(hook) {
            let loss = format!("On {}, `{}` would no longer run.", hook.event, quotable(hook.command_or_kind()));
            all.push(WorkingThing { file: &hook.place.path, loss });
        }
    }
    for server in loaded.wiring.servers.running() {
        all.push(WorkingThing {
            file: &server.place.path,
            loss: format!("The MCP server {} would no longer start.", server.name),
        });
    }
    all
}
