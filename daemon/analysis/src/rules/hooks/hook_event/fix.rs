//! An event gets the name that it narrowly misses, and one `hooks` too many is taken away.

use ctxc_project::claude::hook_shape;
use ctxc_syntax::json::JsonNode;
use ctxc_syntax::json::edit::JsonCursor;
use ctxc_syntax::json::edit::merge::{self, MergeDepth};

use crate::fix::repair::{Repair, STARTS_HOOK, Spot};
use crate::prose::near_misses::near_miss;
use crate::rules::prelude::*;

pub(super) static RENAME: FixKind = FixKind { name: "hook-event", phase: Phase::Spelling, joined_title: None };

pub(super) fn repair(spot: Spot, name: &str) -> Option<Repair> {
    if name == "hooks" {
        return unwrapped(spot.json?);
    }
    let event = meant_by(name, spot.wiring().events())?;
    let splices = match spot.json {
        Some(groups) => in_json(groups, event)?,
        None => in_frontmatter(spot, name, event)?,
    };
    Some(Repair::respelling(name, event, splices).doubt(STARTS_HOOK))
}

fn meant_by<'e>(name: &str, events: impl Iterator<Item = &'e str>) -> Option<&'e str> {
    // `_Stop` and `Stop_` are how a hook is switched off.
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || !name.ends_with(|c: char| c.is_ascii_alphabetic()) {
        return None;
    }
    near_miss(name, events)
}

fn unwrapped(events: JsonCursor) -> Option<Repair> {
    let outer = events.parent()?;
    if outer.members().count() != 1 || !events.is_object() || !is_harmless(events.node()) {
        return None;
    }
    Some(Repair::new("Put the events directly under `hooks`", [outer.replaced_by(events)]).doubt(STARTS_HOOK))
}

fn in_json(groups: JsonCursor, event: &str) -> Option<Vec<Splice>> {
    if !is_harmless(&groups.node().wrapped_in(event)) {
        return None;
    }
    let events = groups.parent()?;
    // Of two misspellings, the second waits to be merged, or it would hide the first.
    let (_, first) = events.members().find(|(name, _)| meant_by(name, [event].into_iter()).is_some())?;
    match events.get(event) {
        None if first.range() != groups.range() => None,
        None => Some(vec![groups.renamed(event)?]),
        Some(others) => Some([merge::joined(others, groups, MergeDepth::All)?, vec![groups.removed()?]].concat()),
    }
}

fn in_frontmatter(spot: Spot, name: &str, event: &str) -> Option<Vec<Splice>> {
    let hooks = JsonNode::from_frontmatter(spot.frontmatter, "hooks")?;
    let is_there = spot.text[spot.offset..].starts_with(name);
    let is_plain = hooks.get(event).is_none() && hook_shape::event_bad_values(hooks.get(name)?).is_empty();
    if !is_there || !is_plain {
        return None;
    }
    Some(vec![Splice::new(spot.offset..spot.offset + name.len(), event)])
}

/// Under its right name, a malformed guard would void the whole file.
fn is_harmless(events: &JsonNode) -> bool {
    hook_shape::bad_values(&events.wrapped_in("hooks")).is_empty()
}
