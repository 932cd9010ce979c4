//! When hooks take down the file that holds them.
//!
//! Claude Code skips most malformed hooks one by one. But it won't run without one that may have been
//! meant to guard a tool, so then it drops the whole settings file, agent or plugin.

use ctxc_syntax::json::JsonNode;
use ctxc_syntax::json::shape::{
    BadValue, Flaw, JsonStep, Shape, ShapeCheck, ShapeField, TEXT, TEXTS, URL, one_of, optional, required,
};
use ctxc_syntax::names::Names;

const GUARDS: &str = "PreToolUse PermissionRequest PreSkillShellCommand";
const OTHER_EVENTS: &str = "PostToolUse PostToolUseFailure Notification UserPromptSubmit SessionStart SessionEnd Stop \
    SubagentStart SubagentStop PreCompact PostCompact";

const TIMEOUT: ShapeField = optional("timeout", &Shape::Number(|seconds| seconds > 0.0, "> 0"));
const WORDING: ShapeField = optional("if statusMessage", &TEXT);
const ONCE: ShapeField = optional("once", &Shape::Bool);
const ON_FAILURE: ShapeField = optional("onFailure", &one_of("continue block"));
const ASKS_A_MODEL: &[ShapeField] = &[required("prompt", &TEXT), optional("model", &TEXT), TIMEOUT, WORDING, ONCE];

const HOOK: Shape = Shape::Tagged(
    "type",
    &[
        (
            "command",
            &[
                required("command", &TEXT),
                optional("args", &TEXTS),
                optional("shell", &one_of("bash powershell")),
                optional("once async asyncRewake", &Shape::Bool),
                TIMEOUT,
                WORDING,
                ON_FAILURE,
            ],
        ),
        ("prompt", ASKS_A_MODEL),
        ("agent", ASKS_A_MODEL),
        (
            "http",
            &[
                required("url", &URL),
                optional("headers", &Shape::Map(&TEXT)),
                optional("allowedEnvVars", &TEXTS),
                TIMEOUT,
                WORDING,
                ONCE,
                ON_FAILURE,
            ],
        ),
        ("mcp_tool", &[required("server tool", &TEXT), TIMEOUT, WORDING, ONCE, ON_FAILURE]),
    ],
);

const GROUP: Shape = Shape::Object(&[optional("matcher", &TEXT), required("hooks", &Shape::List(&HOOK))]);
const GROUPS: Shape = Shape::Either(&[Shape::List(&GROUP), Shape::Null]);

/// The shape of what stands under `hooks`.
pub(super) const HOOKS: Shape = Shape::Object(&[optional(GUARDS, &GROUPS)]);

/// The further shape in the versions that refuse a malformed hook of any event.
pub(super) const OTHER_HOOKS: Shape = Shape::Object(&[optional(
    "hooks",
    &Shape::Only(JsonNode::is_object, &Shape::Object(&[optional(OTHER_EVENTS, &GROUPS)])),
)]);

/// Returns the bad values of a document that has `hooks` at its top.
pub fn bad_values(document: &JsonNode) -> Vec<BadValue> {
    const DOCUMENT: Shape = Shape::Object(&[optional("hooks", &Shape::Only(may_hold_hooks, &HOOKS))]);
    let mut walk = ShapeCheck::default();
    walk.check(&DOCUMENT, document);
    find_strays(&mut walk, document);
    walk.bad_values
}

/// Returns the bad values of what stands under one event.
pub fn event_bad_values(groups: &JsonNode) -> Vec<BadValue> {
    GROUPS.bad_values(groups)
}

pub fn group_bad_values(group: &JsonNode) -> Vec<BadValue> {
    GROUP.bad_values(group)
}

/// Unlike settings, an agent is also refused for `hooks` that are no object.
pub fn frontmatter_bad_value(hooks: &JsonNode) -> Option<BadValue> {
    const FRONTMATTER: Shape = Shape::Object(&[optional("hooks", &HOOKS)]);
    let frontmatter = hooks.wrapped_in("hooks");
    FRONTMATTER.bad_values(&frontmatter).into_iter().chain(bad_values(&frontmatter)).next()
}

fn may_hold_hooks(value: &JsonNode) -> bool {
    value.is_object() || is_list_of_objects(value)
}

fn is_list_of_objects(value: &JsonNode) -> bool {
    value.as_list().is_some_and(|items| items.iter().any(JsonNode::is_object))
}

/// Notes guards in any other place than their own, and hooks under no event.
fn find_strays(walk: &mut ShapeCheck, value: &JsonNode) {
    let is_stray = match &walk.way[..] {
        [JsonStep::Key(top), JsonStep::Key(key)] if top == "hooks" => key == "hooks" && is_list_of_objects(value),
        [JsonStep::Key(key)] if value.is_string() => Names(GUARDS).contains(key),
        [.., JsonStep::Key(key)] => Names(GUARDS).contains(key) && is_list_of_objects(value),
        _ => false,
    };
    if is_stray { walk.note(Flaw::Stray) } else { walk.each_in(value, find_strays) }
}
