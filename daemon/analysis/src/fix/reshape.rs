//! Values of the wrong shape that can mean only one thing: `"false"`, one item without its list, a hook
//! without its `type`.

use ctxc_common::pattern;
use ctxc_syntax::json::JsonNode;
use ctxc_syntax::json::edit::{JsonCursor, JsonDocument, NewJson, edited};
use ctxc_syntax::json::shape::{BadValue, Flaw, JsonStep, Shape, WantedShape};
use ctxc_syntax::text::splice::Splice;
use serde_json::Value;

use crate::prose::near_misses::near_miss;

/// Each round can uncover a bad value one level further in.
const MAX_ROUNDS: usize = 6;
/// What a group without its `hooks` list may hold for the one hook that it is.
const HOOK_KEYS: [&str; 12] =
    ["type", "command", "args", "prompt", "url", "headers", "timeout", "if", "async", "once", "shell", "statusMessage"];
/// The keys that may stay on a group. Any other may be a condition in some other program's terms, and the hook would
/// run without it.
const GROUP_KEYS: [&str; 5] = ["matcher", "description", "name", "comment", "_comment"];

/// Returns `text` with every value in the right shape, or `None` if one of them can't be mended.
pub(crate) fn reshaped(text: &str, bad_values: impl Fn(&JsonNode) -> Vec<BadValue>) -> Option<String> {
    let mut text = text.to_owned();
    for _ in 0..MAX_ROUNDS {
        let found = bad_values(JsonDocument::parse(&text)?.root().node());
        if found.is_empty() {
            return Some(text);
        }
        text = edited(&text, |top| found.iter().map(|bad_value| mend(top, bad_value)).collect())?;
    }
    None
}

/// Does what [`reshaped`] does, for one value of a file.
pub(crate) fn reshaped_part(part: JsonCursor, bad_values: impl Fn(&JsonNode) -> Vec<BadValue>) -> Option<Splice> {
    // The value takes its indent along, since that of new lines follows from it.
    let mended = reshaped(&[part.indent(), part.raw()].concat(), bad_values)?;
    let change = Splice::between(part.raw(), mended.trim_start());
    let start = part.range().start;
    Some(Splice::new(start + change.range.start..start + change.range.end, change.replacement))
}

fn mend(top: JsonCursor, BadValue { way, flaw }: &BadValue) -> Option<Splice> {
    match (flaw, &way[..]) {
        (Flaw::Wrong(wanted), _) => mend_wrong(follow(top, way)?, *wanted),
        (Flaw::Missing(wanted), [to_object @ .., JsonStep::Key(key)]) => {
            mend_missing(follow(top, to_object)?, key, *wanted)
        }
        _ => None,
    }
}

fn follow<'d>(top: JsonCursor<'d>, way: &[JsonStep]) -> Option<JsonCursor<'d>> {
    way.iter().try_fold(top, |part, step| match step {
        JsonStep::Key(key) => part.get(key),
        JsonStep::Item(position) => part.child(*position),
    })
}

fn mend_wrong<'d>(part: JsonCursor<'d>, wanted: WantedShape) -> Option<Splice> {
    let key = part.key().unwrap_or_default();
    let shapes = wanted.alternatives();
    let new = match part.value() {
        Value::Null if !key.is_empty() => return part.removed(),
        Value::String(text) => value_for_string(part, &text, wanted)?,
        Value::Number(_) | Value::Bool(_) if matches!(shapes[..], [Shape::Text(..)]) && is_passed_on(part) => {
            part.raw().into()
        }
        Value::Object(_) if shapes.first().is_some_and(|shape| is_list_of_objects(shape)) => NewJson::list([part]),
        Value::Array(_) => {
            let words: Vec<_> = part.items().map(JsonCursor::as_str).collect::<Option<_>>()?;
            match (key, &words[..]) {
                ("matcher", [_, ..]) => words.join("|").as_str().into(),
                ("enabledPlugins", _) => NewJson::object(words.iter().map(|id| NewJson::member(id, literal("true")))),
                ("command", [program, arguments @ ..]) if is_bare_server(part.parent()?) => {
                    let arguments =
                        part.followed_by([NewJson::member("args", NewJson::list(arguments.iter().copied()))]);
                    return Some(Splice::new(
                        part.range(),
                        part.replaced_by(*program).replacement + &arguments.replacement,
                    ));
                }
                _ => return None,
            }
        }
        _ => return None,
    };
    Some(part.replaced_by(new))
}

fn value_for_string<'d>(part: JsonCursor<'d>, text: &str, wanted: WantedShape) -> Option<NewJson<'d>> {
    let key = part.key().unwrap_or_default();
    let lower = text.to_ascii_lowercase();
    let shapes = wanted.alternatives();
    let words = wanted.words();
    let takes_bool = shapes.iter().any(|shape| matches!(shape, Shape::Bool));
    let takes_number = shapes.iter().any(|shape| matches!(shape, Shape::Number(..)));
    let is_command = key == "statusLine" || matches!(shapes[..], [shape] if is_typed(shape));
    if takes_bool && matches!(&*lower, "true" | "false") {
        Some(literal(&lower))
    } else if takes_number && serde_json::from_str::<serde_json::Number>(text).is_ok() {
        Some(literal(text.trim()))
    } else if is_command && !text.trim().is_empty() {
        Some(NewJson::Object(vec![NewJson::member("type", "command"), NewJson::member("command", part)]))
    } else if matches!(shapes[..], [shape] if is_hook_group(shape)) {
        Some(NewJson::object([("hooks", part)]))
    } else if matches!(shapes[..], [Shape::List(item)] if can_be_made_from_string(item)) {
        // Whether a space parts two arguments is a guess.
        if key == "args" && text.contains(' ') { None } else { Some(NewJson::list([part])) }
    } else if key == "type" && words.contains(&"command") && matches!(&*lower, "shell" | "bash" | "script") {
        Some("command".into())
    } else {
        near_miss(text, words.into_iter()).map(NewJson::from)
    }
}

fn is_list_of_objects(shape: &Shape) -> bool {
    let Shape::List(item) = shape else { return false };
    item.alternatives().iter().any(|shape| matches!(shape, Shape::Object(_) | Shape::Map(_) | Shape::Tagged(..)))
}

/// Whether the shape is that of an object with a `type`, as a hook is.
fn is_typed(shape: &Shape) -> bool {
    matches!(shape, Shape::Tagged("type", _)) || shape.required_keys() == ["type"]
}

fn is_hook_group(shape: &Shape) -> bool {
    shape.required_keys() == ["hooks"]
}

/// Whether a string has this shape, or gets it in a later round.
fn can_be_made_from_string(shape: &'static Shape) -> bool {
    let [shape] = shape.alternatives()[..] else { return false };
    matches!(shape, Shape::Text(..)) || is_typed(shape) || is_hook_group(shape)
}

fn mend_missing<'d>(object: JsonCursor<'d>, key: &str, wanted: WantedShape) -> Option<Splice> {
    let has_command = object.get("command").is_some();
    let has_other_action = object.get("url").is_some() || object.get("prompt").is_some();
    match key {
        "type" if has_command && !has_other_action && wanted.words().contains(&"command") => {
            with_type(object, "command")
        }
        "type" if !has_command && wanted.words().contains(&"http") => {
            let address = ["url", "serverUrl", "httpUrl"].into_iter().find_map(|key| object.get(key))?.as_str()?;
            with_type(object, transport(address))
        }
        "url" => ["serverUrl", "httpUrl"].into_iter().find_map(|key| object.get(key))?.renamed(key),
        "hooks" if has_command || object.get("type").is_some() => {
            let (hook, group): (Vec<_>, Vec<_>) = object.members().partition(|(key, _)| HOOK_KEYS.contains(key));
            if !group.iter().all(|(key, _)| GROUP_KEYS.contains(key)) {
                return None;
            }
            let hooks = NewJson::member("hooks", NewJson::List(vec![NewJson::object(hook)]));
            Some(object.replaced_by(NewJson::object(group.into_iter().map(NewJson::from).chain([hooks]))))
        }
        _ => None,
    }
}

fn with_type(object: JsonCursor, kind: &str) -> Option<Splice> {
    Some(object.child(0)?.preceded_by(NewJson::member("type", kind)))
}

fn transport(address: &str) -> &'static str {
    if address.starts_with("ws") {
        "ws"
    } else if pattern!(r"/sse/?(?:\?|$)").is_match(address) {
        "sse"
    } else {
        "http"
    }
}

/// Whether the value is passed on to a program, which gets it as text anyway.
fn is_passed_on(part: JsonCursor) -> bool {
    matches!(part.parent().and_then(JsonCursor::key), Some("env" | "args" | "headers"))
}

/// Whether the object is a server without `args`. Only a server is reshaped by itself, and so has no parent.
fn is_bare_server(object: JsonCursor) -> bool {
    object.parent().is_none() && object.get("args").is_none()
}

fn literal(text: &str) -> NewJson<'static> {
    NewJson::Literal(text.to_owned())
}
