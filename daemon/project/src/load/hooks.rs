//! The one reader of hooks, wherever they are written: in settings, in a plugin or in frontmatter.

use std::sync::Arc;

use ctxc_syntax::json::JsonNode;
use ctxc_syntax::json::shape::{BadValue, JsonStep};
use ctxc_syntax::names::Names;

use super::json_file::JsonFile;
use super::placed_node::PlacedNode;
use crate::claude::matcher::{self, MatcherReach};
use crate::claude::permission_rule::mistake_in_condition;
use crate::claude::wiring::{KnownNames, Matched};
use crate::claude::{ClaudeCode, hook_shape};
use crate::documents::json::Schema;
use crate::documents::markdown::Markdown;
use crate::fs::Found;
use crate::model::hook::{Hook, HookEvent, HookGroup, HookStatus, Hooks, MalformedHook};
use crate::model::owner::WiringOwner;
use crate::model::place::{Place, PlacedText};
use crate::model::refusal::{DeadFile, DeadFileCause, Refusal, RefusalCause};

/// A plugin's file of hooks.
pub(super) struct HooksSchema;

impl Schema for HooksSchema {
    /// A hook's headers may hold secrets, so they are not among the values that are kept.
    fn keeps(keys: &[&str]) -> bool {
        const FIELDS: Names = Names("type timeout shell onFailure command args url prompt statusMessage if");
        match keys {
            ["hooks", _, "matcher"] => true,
            ["hooks", _, "hooks", field] => FIELDS.contains(field),
            _ => false,
        }
    }

    fn bad_values(hooks: &JsonNode, _: &ClaudeCode) -> Vec<BadValue> {
        hook_shape::bad_values(hooks)
    }
}

/// Reads the hooks of one owner.
pub(super) struct HookReader<'a> {
    pub known: &'a KnownNames,
    pub owner: Arc<WiringOwner>,
}

impl HookReader<'_> {
    /// Reads what stands under the key `hooks`.
    pub fn read(&self, events: PlacedNode) -> Hooks {
        if !events.node.has_content() {
            return Hooks::default();
        }
        let entries = events.node.entries();
        if entries.is_empty() {
            return self.dead_file(DeadFileCause::Unwrapped, events.start(events.node));
        }
        let mut hooks = Hooks::default();
        for (name, groups) in entries {
            if !is_note(name) && groups.has_content() {
                hooks.events.push(self.event(name, events.part(groups)));
            }
        }
        hooks
    }

    pub fn read_plugin_file(&self, file: Result<JsonFile<HooksSchema>, Refusal>) -> Hooks {
        let file = match file {
            Ok(file) => file,
            Err(Refusal { place, cause }) => return self.dead_file(DeadFileCause::Refused(cause), place),
        };
        if file.json.had_bom {
            return self.dead_file(DeadFileCause::ByteOrderMark, Place::start_of(file.path()));
        }
        if let Some(events) = PlacedNode::at(&file, &["hooks"]) {
            return self.read(events);
        }
        let top = file.json.get(&[]).map(JsonNode::entries).unwrap_or_default();
        if top.iter().any(|(_, value)| value.as_list().is_some()) {
            return self.dead_file(DeadFileCause::Unwrapped, Place::start_of(file.path()));
        }
        Hooks::default()
    }

    /// In frontmatter, a malformed hook that guards a tool takes the others with it.
    pub fn read_frontmatter(&self, file: &Found, markdown: &Markdown) -> Hooks {
        let Some(node) = markdown.hooks() else { return Hooks::default() };
        let events = PlacedNode { file, lines: &markdown.lines, node };
        if node.has_content()
            && let Some(bad_value) = hook_shape::frontmatter_bad_value(node)
            && bad_value.way.len() > 1
        {
            let place = events.start(node.nearest(&bad_value.way[1..]));
            return self.dead_file(DeadFileCause::Refused(RefusalCause::bad_value(&bad_value)), place);
        }
        self.read(events)
    }

    fn dead_file(&self, cause: DeadFileCause, place: Place) -> Hooks {
        Hooks { events: Vec::new(), dead_files: vec![DeadFile { place, owner: self.owner.clone(), cause }] }
    }

    fn event(&self, name: &str, groups: PlacedNode) -> HookEvent {
        let mut bad_values = hook_shape::event_bad_values(groups.node);
        bad_values.dedup_by(|later, first| lost_part(later) == lost_part(first));
        let mut event = HookEvent {
            name: PlacedText { text: name.to_owned(), place: groups.start(groups.node) },
            owner: self.owner.clone(),
            matched: self.known.matched_by(name),
            is_text: groups.node.one_or_many().iter().all(|item| item.as_str().is_some()),
            malformed: bad_values.iter().map(|bad_value| malformed_hook(name, groups, bad_value)).collect(),
            groups: Vec::new(),
        };
        for (position, group) in groups.node.as_list().unwrap_or_default().iter().enumerate() {
            let group = self.group(&event, groups.part(group), position, &bad_values);
            event.groups.extend(group);
        }
        event
    }

    /// Returns `None` for a malformed group. `bad_values` are those of the whole event.
    fn group(
        &self,
        event: &HookEvent,
        node: PlacedNode,
        position: usize,
        bad_values: &[BadValue],
    ) -> Option<HookGroup> {
        let items = node.get("hooks")?.as_list()?;
        if is_lost(&[JsonStep::Item(position)], bad_values) {
            return None;
        }
        let matcher = node.text("matcher");
        let reach = match (&matcher, event.matched) {
            (Some(matcher), Some(matched)) => matcher::reach(&matcher.text, matched, self.known),
            _ => MatcherReach::AsMeant,
        };
        let mut hooks = Vec::new();
        for (index, item) in items.iter().enumerate() {
            if !is_lost(
                &[JsonStep::Item(position), JsonStep::Key("hooks".to_owned()), JsonStep::Item(index)],
                bad_values,
            ) {
                hooks.extend(self.hook(event, &reach, node.part(item)));
            }
        }
        let stray_condition = node.get("if").map(|condition| node.start(condition));
        Some(HookGroup { matcher, reach, stray_condition, hooks })
    }

    fn hook(&self, event: &HookEvent, reach: &MatcherReach, node: PlacedNode) -> Option<Hook> {
        let kind = node.text("type")?;
        let is_for_sh = kind.text == "command" && string(node, "shell") != Some("powershell");
        let arguments: Option<Vec<_>> = node
            .get("args")
            .and_then(JsonNode::as_list)
            .map(|items| items.iter().filter_map(JsonNode::as_str).map(str::to_owned).collect());
        let condition = if string(node, "if") == Some("") { None } else { node.text("if") };
        let has_tool = matches!(event.matched, Some(Matched::Tool));
        let condition_mistake = match &condition {
            Some(condition) if has_tool => mistake_in_condition(&condition.text, self.known),
            _ => None,
        };
        let status = if event.matched.is_none() {
            HookStatus::UnknownEvent
        } else if self.known.skips(&event.name.text, &kind.text) {
            HookStatus::SkippedType
        } else if *reach == MatcherReach::Nothing {
            HookStatus::MatcherNeverMatches
        } else if condition_mistake.is_some() || condition.is_some() && !has_tool {
            HookStatus::ConditionNeverHolds
        } else {
            HookStatus::Runs
        };
        Some(Hook {
            event: event.name.text.clone(),
            place: node.start(node.node),
            owner: self.owner.clone(),
            status,
            kind,
            condition,
            condition_mistake,
            command: if is_for_sh { node.text("command") } else { None },
            label: label(node, &event.name.text, arguments.as_deref().unwrap_or_default()),
            arguments,
            status_message: string(node, "statusMessage").map(str::to_owned),
        })
    }
}

/// JSON has no comments, so people write them as keys.
fn is_note(key: &str) -> bool {
    key.starts_with(['_', '$', '/', '#']) || matches!(key, "description" | "comment")
}

fn string<'a>(node: PlacedNode<'a>, key: &str) -> Option<&'a str> {
    node.get(key)?.as_str()
}

fn label(hook: PlacedNode, event: &str, arguments: &[String]) -> String {
    let program = ["command", "url", "prompt"].into_iter().find_map(|key| string(hook, key));
    let mut label = program.unwrap_or(event).to_owned();
    for argument in arguments {
        label.push(' ');
        label.push_str(argument);
    }
    label
}

fn malformed_hook(event: &str, groups: PlacedNode, bad_value: &BadValue) -> MalformedHook {
    let mut from_event = bad_value.clone();
    from_event.way.insert(0, JsonStep::Key(event.to_owned()));
    MalformedHook { bad_value: from_event, place: groups.start(groups.node.nearest(&bad_value.way)) }
}

/// Returns the way from the event to the hook or the group that a bad value takes down. It is empty for the event.
fn lost_part(bad_value: &BadValue) -> &[JsonStep] {
    let length = if bad_value.way.len() >= 3 { 3 } else { bad_value.way.len().min(1) };
    &bad_value.way[..length]
}

fn is_lost(way: &[JsonStep], bad_values: &[BadValue]) -> bool {
    bad_values.iter().any(|bad_value| lost_part(bad_value) == way)
}
