//! All that voids the file is mended at once, or nothing is: half of it would change nothing.
//!
//! What then takes effect can be anything, so it is for the planner to doubt, which loads the result.

use ctxc_project::claude::settings_shape;
use ctxc_syntax::json::edit::strict::{Strict, strict};
use ctxc_syntax::json::edit::{Document, merge};

use crate::fix::repair::{Repair, Spot};
use crate::fix::reshape::reshaped;
use crate::rules::prelude::*;

/// Where events are put by mistake. A guard among them voids the file.
const NEAR_HOOKS: [&[&str]; 4] = [&["hook"], &["Hooks"], &["hooks", "hooks"], &["permissions", "hooks"]];

pub(super) static REVIVE: FixKind = FixKind { name: "settings", phase: Phase::Spelling, joined_title: None };

pub(super) fn repair(spot: Spot) -> Option<Repair> {
    let Strict { mut text, doubt } = strict(spot.text)?;
    let of_events = spot.known().events().map(|event| (vec![event], vec!["hooks", event]));
    for (from, to) in NEAR_HOOKS.map(|keys| (keys.to_vec(), vec!["hooks"])).into_iter().chain(of_events) {
        if Document::parse(&text)?.root().under(&from).is_some() {
            text = merge::moved(&text, &from, &to)?;
        }
    }
    let mended = reshaped(&text, |settings| settings_shape::misfits(settings, spot.claude))?;
    Some(Repair::to_text("Make Claude Code read the settings", spot, &mended).doubts(doubt))
}
