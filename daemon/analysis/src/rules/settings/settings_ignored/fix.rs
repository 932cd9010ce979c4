//! All that voids the file is mended at once, or nothing is: half of it would change nothing.
//!
//! What then takes effect can be anything, so it is for the planner to doubt, which loads the result.

use ctxc_project::claude::settings_shape;
use ctxc_syntax::json::edit::strict::{Strict, strict};
use ctxc_syntax::json::edit::{JsonDocument, merge};

use crate::fix::repair::{Repair, Spot};
use crate::fix::reshape::reshaped;
use crate::rules::prelude::*;

/// The keys under which events are put by mistake. A guard among them voids the file.
const NEAR_HOOKS: [&[&str]; 4] = [&["hook"], &["Hooks"], &["hooks", "hooks"], &["permissions", "hooks"]];

pub(super) static REVIVE: FixKind = FixKind { name: "settings", phase: Phase::Spelling, joined_title: None };

pub(super) fn repair(spot: Spot) -> Option<Repair> {
    let Strict { mut text, doubt } = strict(spot.text)?;
    for keys in NEAR_HOOKS {
        text = moved_if_there(text, keys, &["hooks"])?;
    }
    for event in spot.wiring().events() {
        text = moved_if_there(text, &[event], &["hooks", event])?;
    }
    let mended = reshaped(&text, |settings| settings_shape::bad_values(settings, spot.claude))?;
    Some(Repair::to_text("Make Claude Code read the settings", spot, &mended).doubts(doubt))
}

fn moved_if_there(text: String, from: &[&str], to: &[&str]) -> Option<String> {
    let is_there = JsonDocument::parse(&text)?.root().under(from).is_some();
    if is_there { merge::moved(&text, from, to) } else { Some(text) }
}
