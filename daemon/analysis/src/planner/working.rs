//! All that works in a project. A repair after which one of these no longer does is never safe.

use camino::Utf8Path;
use ctxc_proto::context::{Kind, Load};

use super::grants;
use crate::assessment::Assessment;
use crate::engine::Judged;
use crate::rules::name_lists::quotable;
use crate::rules::settings::permission_rule;

pub(super) struct Working<'a> {
    /// As Claude Code names it.
    pub file: &'a Utf8Path,
    /// The doubt about a repair that ends it. It stays the same when the thing moves to another file.
    pub loss: String,
}

pub(super) fn all<'a>(assessment: &Assessment<'a>) -> Vec<Working<'a>> {
    let counted = &assessment.counted;
    let loaded = counted.loaded;
    let mut all = Vec::new();
    let mut add = |file: &'a Utf8Path, loss: String| all.push(Working { file, loss });

    for permission in loaded.wiring.permissions.iter().filter(|permission| permission.list != "allow") {
        let rule = &permission.rule;
        let has_mistake = permission_rule::in_list(permission.list, &rule.text, &loaded.claude.wiring).is_some();
        if !has_mistake && !permission.is_meant_from_root {
            add(&rule.place.path, format!("`{}` in `{}` would no longer hold.", quotable(&rule.text), permission.list));
        }
    }
    let is_event = |name: &str| loaded.claude.wiring.matched_by(name).is_some();
    for (event, _, hook) in grants::running_hooks(loaded).into_iter().filter(|(event, ..)| is_event(&event.name.text)) {
        let command = quotable(&hook.command.as_ref().unwrap_or(&hook.kind).text);
        add(&event.name.place.path, format!("On {}, `{command}` would no longer run.", event.name.text));
    }
    for server in loaded.servers.iter().filter(|server| server.is_on) {
        add(&server.file, format!("The MCP server {} would no longer start.", server.name));
    }

    let Judged { skills, agents, .. } = assessment.judged();
    for skill in skills.into_iter().filter(|skill| skill.is_callable()) {
        add(&skill.file.path, format!("/{} could no longer be called.", skill.name));
    }
    for agent in agents.into_iter().filter(|agent| agent.is_loaded()) {
        add(&agent.file.path, format!("The agent {} would no longer load.", agent.name));
    }
    for entry in counted.entries.iter().filter(|entry| entry.load != Load::Never) {
        if let (Some(file), Kind::ClaudeMd | Kind::Import | Kind::RuleFile | Kind::Memory) = (entry.file, entry.kind) {
            add(&file.path, format!("{} would no longer load.", loaded.site.show(&file.real)));
        }
    }
    all
}
