//! Switching a thing off in the user's own settings for this project.

use ctxc_project::load::denials;
use ctxc_proto::usage::{Item, ItemKind};
use ctxc_syntax::json::edit::New;

use crate::fix::settings::Change;
use crate::fix::switch_off::for_user;
use crate::rules::prelude::*;

static PLUGIN: FixKind = FixKind { name: "plugin-off", phase: Phase::ById, joined_title: None };
static SERVER: FixKind = FixKind { name: "server-off", phase: Phase::Unused, joined_title: None };
static BUNDLED_SKILL: FixKind = FixKind { name: "bundled-skill-off", ..SERVER };
static TOOL: FixKind = FixKind { name: "tool-off", ..SERVER };

pub(super) fn offer(item: &Item) -> Option<LazyFix> {
    let (kind, write): (_, fn(&Item, &Editor) -> Option<Fix>) = match item.kind {
        ItemKind::Plugin => (&PLUGIN, plugin),
        ItemKind::McpServer => (&SERVER, server),
        ItemKind::BuiltinSkill => (&BUNDLED_SKILL, bundled_skill),
        ItemKind::BuiltinTool => (&TOOL, tool),
        _ => return None,
    };
    let item = item.clone();
    Some(LazyFix::new(kind, move |editor| write(&item, editor)))
}

fn plugin(item: &Item, editor: &Editor) -> Option<Fix> {
    let change = Change { keys: vec!["enabledPlugins", &item.name], value: New::Literal(false.to_string()) };
    let fix = for_user(item, "the plugin", change, "You lose its skills, agents and servers in this project.", editor)?;
    // What its files don't explain is its servers'.
    let of_files = editor.counted.always_tokens_of_plugin(&item.name);
    let has_server = editor.loaded.servers.iter().filter_map(|it| it.plugin.as_ref()).any(|it| it.id == item.name);
    Some(Fix { saves_recorded: if has_server { item.tokens.saturating_sub(of_files) } else { 0 }, ..fix })
}

fn server(item: &Item, editor: &Editor) -> Option<Fix> {
    editor.loaded.servers.iter().find(|server| server.name == item.name && server.is_on)?;
    let by_name = New::object([New::member("serverName", &*item.name)]);
    let change = Change { keys: vec!["deniedMcpServers"], value: New::list([by_name]) };
    let fix = for_user(item, "the MCP server", change, "It no longer starts for you in this project.", editor)?;
    Some(Fix { saves_recorded: item.tokens, known_saving: Some(0), ..fix })
}

fn bundled_skill(item: &Item, editor: &Editor) -> Option<Fix> {
    let change = Change::override_skill(&item.name, "user-invocable-only");
    let fix =
        for_user(item, "the bundled skill", change, "Claude can no longer call it; you can still type it.", editor)?;
    // In a listing that is over its budget, its room goes to the user's skills.
    let known_saving = if editor.counted.listing.is_over_budget() { None } else { Some(0) };
    Some(Fix { saves_recorded: item.tokens, known_saving, ..fix })
}

fn tool(item: &Item, editor: &Editor) -> Option<Fix> {
    if denials::of_tool(&editor.loaded.settings, &item.name).is_some() {
        return None;
    }
    let change = Change { keys: vec!["permissions", "deny"], value: New::list([&*item.name]) };
    let fix =
        for_user(item, "the built-in tool", change, "Claude can no longer call it for you in this project.", editor)?;
    Some(Fix { saves_recorded: item.tokens, known_saving: Some(0), ..fix })
}
