//! Servers get the shape that Claude Code reads, and those marked as off are switched off in its way.

use ctxc_common::project::MCP_FILE;
use ctxc_project::claude::server_shape;
use ctxc_project::load::wiring::servers::SERVERS_KEY;
use ctxc_syntax::json::edit::{Document, New, Part};

use crate::fix::repair::{Repair, STARTS_SERVER, Spot};
use crate::fix::reshape::reshaped_part;
use crate::fix::transfer;
use crate::rules::name_lists::{letters, name_list};
use crate::rules::prelude::*;

pub(super) static RESHAPE: FixKind = FixKind { name: "server", phase: Phase::Spelling, joined_title: None };
static REJECT: FixKind = FixKind { name: "switch-off-server", phase: Phase::Spelling, joined_title: None };

pub(super) fn of_file(spot: Spot) -> Option<Repair> {
    let Some(part) = spot.json else { return Some(Repair::to_strict(spot)?.doubt(STARTS_SERVER)) };
    let top = part.parent().filter(|top| top.get(SERVERS_KEY).is_none())?;
    let is_meant = |(key, servers): &(&str, Part)| {
        matches!(&*letters(key), "servers" | "mcpservers" | "mcpserver") && holds_servers(*servers)
    };
    let splice = match top.members().find(is_meant) {
        Some((_, servers)) => servers.renamed(SERVERS_KEY)?,
        None if holds_servers(top) => top.replaced_by(New::object([(SERVERS_KEY, top)])),
        None => return None,
    };
    let of_editor = spot.text.contains("${input:").then_some("Only VS Code fills in `${input:…}`.");
    Some(Repair::new("Put the servers under `mcpServers`", [splice]).doubt(STARTS_SERVER).doubts(of_editor))
}

fn holds_servers(part: Part) -> bool {
    let is_server = |(_, server): (&str, Part)| ["command", "url"].iter().any(|key| server.get(key).is_some());
    part.is_object() && part.members().all(is_server)
}

pub(super) fn of_server(spot: Spot, name: &str) -> Option<Repair> {
    let outward = std::iter::successors(spot.json, |part| part.parent());
    let server = outward.filter(|part| part.key() == Some(name) && part.is_object()).last()?;
    let splice = reshaped_part(server, |server| Vec::from_iter(server_shape::misfit(server)))?;
    Some(Repair::new(format!("Give the server {name} the shape that Claude Code reads"), [splice]).doubt(STARTS_SERVER))
}

/// The setting counts only for a project's own servers.
pub(super) fn can_be_rejected(subject: &Subject, place: &Place) -> bool {
    place.path == subject.loaded.site.dir.path.join(MCP_FILE) && subject.covers(&place.path)
}

pub(super) fn rejecting(names: Vec<String>) -> Option<LazyFix> {
    names.first()?;
    Some(LazyFix::new(&REJECT, move |editor| {
        let (settings, list) =
            (editor.loaded.site.dir.real.join(".claude/settings.json"), serde_json::json!(names).to_string());
        let edit =
            transfer::adding(editor, &settings, &["disabledMcpjsonServers"], Document::parse(&list)?.root(), None)?;
        let (names, shown) = (name_list(names.iter().map(String::as_str)), editor.show(&settings));
        let fix = Fix::new(&shown, format!("Switch off {} in {shown}", names.in_english()), [edit]);
        Some(fix.doubt("The server starts today, and someone may have come to rely on it."))
    }))
}
