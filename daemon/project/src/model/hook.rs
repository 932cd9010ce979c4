//! Hooks, in the three levels that they are written in: event, group and hook.

use std::sync::Arc;

use ctxc_syntax::json::shape::BadValue;

use super::owner::WiringOwner;
use super::place::{Place, PlacedText};
use super::refusal::DeadFile;
use crate::claude::matcher::MatcherReach;
use crate::claude::permission_rule::RuleMistake;
use crate::claude::wiring::Matched;

#[derive(Clone, Default)]
pub struct Hooks {
    /// One for each event of each file.
    pub events: Vec<HookEvent>,
    pub dead_files: Vec<DeadFile>,
}

/// All that one file has under one event's name.
#[derive(Clone)]
pub struct HookEvent {
    pub name: PlacedText,
    pub owner: Arc<WiringOwner>,
    /// What the event's matchers are held against. `None` if Claude Code has no such event.
    pub matched: Option<Matched>,
    /// Whether the event holds only strings, as in the agents of some other programs.
    pub is_text: bool,
    /// The groups and hooks that Claude Code skips for their shape. They are not among `groups`.
    pub malformed: Vec<MalformedHook>,
    pub groups: Vec<HookGroup>,
}

#[derive(Clone)]
pub struct MalformedHook {
    /// The first bad value. Its way starts with the event's name.
    pub bad_value: BadValue,
    pub place: Place,
}

/// The hooks that share a matcher.
#[derive(Clone)]
pub struct HookGroup {
    pub matcher: Option<PlacedText>,
    pub reach: MatcherReach,
    /// An `if` that stands on the group, where it has no effect.
    pub stray_condition: Option<Place>,
    pub hooks: Vec<Hook>,
}

#[derive(Clone)]
pub struct Hook {
    pub event: String,
    pub place: Place,
    pub owner: Arc<WiringOwner>,
    pub status: HookStatus,
    /// The value of `type`.
    pub kind: PlacedText,
    /// The value of `if`.
    pub condition: Option<PlacedText>,
    /// Why the condition never holds, under an event that has a tool.
    pub condition_mistake: Option<RuleMistake>,
    /// The value of `command`. `None` for another type of hook, and for PowerShell.
    pub command: Option<PlacedText>,
    /// The value of `args`. With it, no shell sees the command.
    pub arguments: Option<Vec<String>>,
    /// What a transcript calls the hook: its command and arguments, or else its address or its prompt.
    pub label: String,
    /// A transcript has this message in the place of the label.
    pub status_message: Option<String>,
}

/// Whether Claude Code ever starts a hook, or the first reason why not. A hook that starts may still fail.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HookStatus {
    Runs,
    UnknownEvent,
    /// The event runs no hook of this type.
    SkippedType,
    MatcherNeverMatches,
    ConditionNeverHolds,
    /// `disableAllHooks` is set.
    SwitchedOff,
}

impl Hooks {
    /// Returns every well-formed hook, whatever its owner and its status.
    pub fn all(&self) -> impl Iterator<Item = &Hook> {
        self.events.iter().flat_map(HookEvent::hooks)
    }

    /// Returns the hooks that every session is given, whatever their status.
    pub fn in_session(&self) -> impl Iterator<Item = &Hook> {
        self.all().filter(|hook| hook.owner.is_in_session())
    }

    /// Returns the hooks that run in every session.
    pub fn running(&self) -> impl Iterator<Item = &Hook> {
        self.in_session().filter(|hook| hook.runs())
    }

    /// Returns the events that rules look at.
    pub fn judged_events(&self) -> impl Iterator<Item = &HookEvent> {
        self.events.iter().filter(|event| event.owner.is_judged())
    }

    pub(crate) fn all_mut(&mut self) -> impl Iterator<Item = &mut Hook> {
        self.events.iter_mut().flat_map(|event| &mut event.groups).flat_map(|group| &mut group.hooks)
    }

    pub(crate) fn append(&mut self, other: Self) {
        self.events.extend(other.events);
        self.dead_files.extend(other.dead_files);
    }

    /// Returns a copy in which everything belongs to `owner`.
    pub(crate) fn with_owner(&self, owner: &Arc<WiringOwner>) -> Self {
        let mut copy = self.clone();
        for event in &mut copy.events {
            event.owner = owner.clone();
        }
        for hook in copy.all_mut() {
            hook.owner = owner.clone();
        }
        for file in &mut copy.dead_files {
            file.owner = owner.clone();
        }
        copy
    }
}

impl HookEvent {
    pub fn hooks(&self) -> impl Iterator<Item = &Hook> {
        self.groups.iter().flat_map(|group| &group.hooks)
    }
}

impl Hook {
    pub fn runs(&self) -> bool {
        self.status == HookStatus::Runs
    }

    /// Returns the command, or the type of a hook that has none.
    pub fn command_or_kind(&self) -> &str {
        &self.command.as_ref().unwrap_or(&self.kind).text
    }
}
