//! Servers get the shape that Claude Code reads, and those marked as off are switched off in its way.

use ctxc_common::project::MCP_FILE;
use ctxc_project::claude::server_shape;
use ctxc_project::load::servers::SERVERS_KEY;
use ctxc_project::load::settings::SHARED_SETTINGS;
use ctxc_syntax::json::edit::{JsonCursor, JsonDocument, NewJson};

use crate::fix::repair::{Repair, STARTS_SERVER, Spot};
use crate::fix::reshape::reshaped_part;
use crate::fix::transfer;
use crate::prose::near_misses::letters;
use crate::rules::name_lists::name_list;
use crate::rules::prelude::*;

pub(super) static RESHAPE: FixKind = FixKind { name: "server", phase: Phase::Spelling, joined_title: None };
static REJECT: FixKind = FixKind { name: "switch-off-server", phase: Phase::Spelling, joined_title: None };

pub(super) fn reshape_file(spot: Spot) -> Option<Repair> {
    let Some(part) = spot.json else { return Some(Repair::to_strict(spot)?.doubt(STARTS_SERVER)) };
    let top = part.parent()?;
    if top.get(SERVERS_KEY).is_some() {
        return None;
    }
    let splice = match top.members().find(|(key, servers)| is_near_servers_key(key) && holds_servers(*servers)) {
        Some((_, servers)) => servers.renamed(SERVERS_KEY)?,
        None if holds_servers(top) => top.replaced_by(NewJson::object([(SERVERS_KEY, top)])),
        None => return None,
    };
    let repair = Repair::new("Put the servers under `mcpServers`", [splice]).doubt(STARTS_SERVER);
    Some(if spot.text.contains("${input:") { repair.doubt("Only VS Code fills in `${input:…}`.") } else { repair })
}

fn is_near_servers_key(key: &str) -> bool {
    matches!(&*letters(key), "servers" | "mcpservers" | "mcpserver")
}

fn holds_servers(part: JsonCursor) -> bool {
    part.is_object() && part.members().all(|(_, server)| server.get("command").is_some() || server.get("url").is_some())
}

pub(super) fn reshape_server(spot: Spot, name: &str) -> Option<Repair> {
    let outward = std::iter::successors(spot.json, |part| part.parent());
    let server = outward.filter(|part| part.key() == Some(name) && part.is_object()).last()?;
    let splice = reshaped_part(server, |server| Vec::from_iter(server_shape::bad_value(server)))?;
    Some(Repair::new(format!("Give the server {name} the shape that Claude Code reads"), [splice]).doubt(STARTS_SERVER))
}

/// `disabledMcpjsonServers` counts only for a project's own servers.
pub(super) fn can_be_rejected(subject: &Subject, place: &Place) -> bool {
    place.path == subject.loaded.site.dir.path.join(MCP_FILE) && subject.covers(&place.path)
}

pub(super) fn reject(names: Vec<String>) -> Option<LazyFix> {
    if names.is_empty() {
        return None;
    }
    Some(LazyFix::new(&REJECT, move |editor| {
        let settings = editor.loaded.site.dir.real.join(SHARED_SETTINGS);
        let list = serde_json::json!(names).to_string();
        let edit =
            transfer::adding(editor, &settings, &["disabledMcpjsonServers"], JsonDocument::parse(&list)?.root(), None)?;
        let names = name_list(names.iter().map(String::as_str));
        let shown = editor.show(&settings);
        let fix = Fix::new(&shown, format!("Switch off {} in {shown}", names.in_english()), [edit]);
        Some(fix.doubt("The server starts today, and someone may have come to rely on it."))
    }))
}
