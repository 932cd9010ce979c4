//! A key moves to its place in the same file, and servers to the project's `.mcp.json`.
//!
//! Nothing moves between the project's settings and the user's, since that changes whom it is for.

use ctxc_common::project::MCP_FILE;
use ctxc_project::claude::settings_shape;
use ctxc_project::load::wiring::servers::SERVERS_KEY;
use ctxc_proto::context::Scope;
use ctxc_syntax::json::edit as json;
use ctxc_syntax::json::edit::secrets::has_secret;
use ctxc_syntax::json::edit::{Document, Part, merge};

use super::{AT_TOP, IN_PERMISSIONS};
use crate::fix::repair::{Repair, STARTS_HOOK, STARTS_SERVER, Spot};
use crate::fix::transfer;
use crate::rules::prelude::*;
use crate::rules::settings::ignore_patterns::{IS_STRICTER, deny_rule};

pub(super) static MOVE: FixKind = FixKind { name: "move-setting", phase: Phase::Spelling, joined_title: None };

pub(super) fn within_file(spot: Spot, scope: Scope) -> Option<Repair> {
    let part = spot.json?;
    let from: Vec<_> = part.parent()?.key().into_iter().chain(part.key()).collect();
    let meant = |table: &[(&str, &'static str)], key| table.iter().find(|(known, _)| *known == key).map(|(_, to)| *to);
    let to: Vec<_> = match from[..] {
        [event] if spot.known().matched_by(event).is_some() => vec!["hooks", event],
        // These modes count only in the user's own settings.
        _ if scope != Scope::User && matches!(part.as_str(), Some("auto" | "bypassPermissions")) => return None,
        [key] => meant(&AT_TOP, key)?.split('.').collect(),
        [_, key] => meant(&IN_PERMISSIONS, key)?.split('.').collect(),
        _ => return None,
    };
    let (text, doubt) = match (&from[..], &to[..]) {
        (["ignorePatterns"], _) => (as_deny_rules(spot.text)?, Some(IS_STRICTER)),
        (_, ["hooks", ..]) => (spot.text.to_owned(), Some(STARTS_HOOK)),
        (_, [_, "deny" | "ask"]) => (spot.text.to_owned(), None),
        _ => (spot.text.to_owned(), Some("Claude Code may do more without asking.")),
    };
    let moved = merge::moved(&text, &from, &to)?;
    // Where it counts, a bad value would void the whole file.
    let fits = settings_shape::misfits(&serde_json::from_str(&moved).ok()?, spot.claude).is_empty();
    let title = format!("Move `{}` to `{}`", from.join("."), to.join("."));
    fits.then(|| Repair::to_text(title, spot, &moved).doubts(doubt))
}

fn as_deny_rules(text: &str) -> Option<String> {
    let as_rule = |pattern: Part| Some(pattern.replaced_by(&*deny_rule(pattern.as_str()?)?));
    json::edited(text, |top| top.get("ignorePatterns")?.items().map(as_rule).collect())
}

pub(super) fn of_servers(settings: &Found) -> LazyFix {
    let settings = settings.clone();
    LazyFix::new(&MOVE, move |editor| {
        let (text, to) = (editor.text(&settings.real)?, editor.loaded.site.dir.real.join(MCP_FILE));
        if transfer::would_share(editor, &settings.real, &to) {
            return None;
        }
        let document = Document::parse(text.body()).filter(|_| !has_secret(text.body()))?;
        let servers = document.root().get(SERVERS_KEY).filter(|servers| servers.is_object())?;
        let edits = [
            transfer::adding(editor, &to, &[SERVERS_KEY], servers, Some(&settings.real))?,
            editor.splice(&settings, [servers.removed()?])?,
        ];
        let shown = editor.show(&settings.path);
        let fix =
            Fix::new(format!("{shown}:{SERVERS_KEY}"), format!("Move the servers of {shown} to {MCP_FILE}"), edits);
        Some(fix.doubt(STARTS_SERVER))
    })
}
