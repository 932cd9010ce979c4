//! Values of the wrong shape that can mean only one thing: `"false"`, one item without its list, a hook
//! without its `type`.

use ctxc_syntax::json::edit as json;
use ctxc_syntax::json::edit::{Document, New, Part};
use ctxc_syntax::json::shape::{Flaw, Misfit, Step};
use serde_json::Value;

use crate::rules::name_lists::near_miss;
use crate::rules::prelude::*;

/// Each round can uncover a misfit one level further in.
const MAX_ROUNDS: usize = 6;
/// What a group without its `hooks` list may hold for the one hook that it is.
const OF_HOOK: [&str; 12] =
    ["type", "command", "args", "prompt", "url", "headers", "timeout", "if", "async", "once", "shell", "statusMessage"];
/// Any other key may be a condition in some other program's terms, and the hook would run without it.
const OF_GROUP: [&str; 5] = ["matcher", "description", "name", "comment", "_comment"];

/// `text` with no misfit left, or nothing.
pub(crate) fn reshaped(text: &str, misfits: impl Fn(&Value) -> Vec<Misfit>) -> Option<String> {
    let mut text = text.to_owned();
    for _ in 0..MAX_ROUNDS {
        let found = misfits(&serde_json::from_str(&text).ok()?);
        if found.is_empty() {
            return Some(text);
        }
        text = json::edited(&text, |top| found.iter().map(|misfit| mend(top, misfit)).collect())?;
    }
    None
}

/// The same for one value of a file.
pub(crate) fn reshaped_part(part: Part, misfits: impl Fn(&Value) -> Vec<Misfit>) -> Option<Splice> {
    // With its indent, from which that of new lines follows.
    let mended = reshaped(&[part.indent(), part.raw()].concat(), misfits)?;
    let change = Splice::between(part.raw(), mended.trim_start());
    let start = part.range().start;
    Some(Splice::new(start + change.range.start..start + change.range.end, change.replacement))
}

fn mend(top: Part, Misfit { way, flaw }: &Misfit) -> Option<Splice> {
    let follow = |way: &[Step]| {
        way.iter().try_fold(top, |part, step| match step {
            Step::Key(key) => part.get(key),
            Step::Item(position) => part.child(*position),
        })
    };
    match (flaw, &way[..]) {
        (Flaw::Wrong(form), _) => of_wrong(follow(way)?, form),
        (Flaw::Missing(form), [to_object @ .., Step::Key(key)]) => of_missing(follow(to_object)?, key, form),
        _ => None,
    }
}

/// `form` is what is wanted, in JSON's notation.
fn of_wrong<'d>(part: Part<'d>, form: &str) -> Option<Splice> {
    let (key, wants_list) = (part.key().unwrap_or_default(), form.starts_with('['));
    let new = match part.value() {
        Value::Null if !key.is_empty() => return part.removed(),
        Value::String(text) => of_text(part, &text, form)?,
        Value::Number(_) | Value::Bool(_) if form == r#""…""# && is_passed_on(part) => part.raw().into(),
        Value::Object(_) if wants_list && form.contains('{') => New::list([part]),
        Value::Array(_) => {
            let words: Vec<_> = part.items().map(Part::as_str).collect::<Option<_>>()?;
            match (key, &words[..]) {
                ("matcher", [_, ..]) => words.join("|").as_str().into(),
                ("enabledPlugins", _) => New::object(words.iter().map(|id| New::member(id, literal("true")))),
                ("command", [program, arguments @ ..]) if is_bare_server(part.parent()?) => {
                    let arguments = part.followed_by([New::member("args", New::list(arguments.iter().copied()))]);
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

fn of_text<'d>(part: Part<'d>, text: &str, form: &str) -> Option<New<'d>> {
    let (key, lower) = (part.key().unwrap_or_default(), text.to_ascii_lowercase());
    let wants_number = !form.contains(['"', '[', '{']) && form.contains(|c: char| c.is_ascii_digit());
    let is_command = key == "statusLine" || form == r#"{"type": …}"#;
    if form.contains("true | false") && matches!(&*lower, "true" | "false") {
        Some(literal(&lower))
    } else if wants_number && Document::parse(text).is_some_and(|number| number.root().value().is_number()) {
        Some(literal(text.trim()))
    } else if is_command && !text.trim().is_empty() {
        Some(New::Object(vec![New::member("type", "command"), New::member("command", part)]))
    } else if form == r#"{"hooks": …}"# {
        Some(New::object([("hooks", part)]))
    } else if matches!(form, r#"["…"]"# | r#"[{"type": …}]"# | r#"[{"hooks": …}]"#) {
        // Whether a space parts two arguments is a guess.
        (key != "args" || !text.contains(' ')).then(|| New::list([part]))
    } else if key == "type" && form.contains(r#""command""#) && matches!(&*lower, "shell" | "bash" | "script") {
        Some("command".into())
    } else {
        let words = form.split(" | ").filter_map(|word| word.strip_prefix('"')?.strip_suffix('"'));
        near_miss(text, words).map(New::from)
    }
}

fn of_missing<'d>(object: Part<'d>, key: &str, form: &str) -> Option<Splice> {
    let has = |key| object.get(key).is_some();
    let with_type = |kind: &str| Some(object.child(0)?.preceded_by(New::member("type", kind)));
    match key {
        "type" if has("command") && !has("url") && !has("prompt") && form.contains(r#""command""#) => {
            with_type("command")
        }
        "type" if !has("command") && form.contains(r#""http""#) => {
            let address = ["url", "serverUrl", "httpUrl"].into_iter().find_map(|key| object.get(key))?.as_str()?;
            with_type(transport(address))
        }
        "url" => ["serverUrl", "httpUrl"].into_iter().find_map(|key| object.get(key))?.renamed(key),
        "hooks" if has("command") || has("type") => {
            let (hook, group): (Vec<_>, Vec<_>) = object.members().partition(|(key, _)| OF_HOOK.contains(key));
            let hooks = New::member("hooks", New::List(vec![New::object(hook)]));
            let is_understood = group.iter().all(|(key, _)| OF_GROUP.contains(key));
            is_understood.then(|| object.replaced_by(New::object(group.into_iter().map(New::from).chain([hooks]))))
        }
        _ => None,
    }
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

/// To a program, which gets it as text anyway.
fn is_passed_on(part: Part) -> bool {
    matches!(part.parent().and_then(Part::key), Some("env" | "args" | "headers"))
}

/// A server is reshaped by itself, and a hook or a status line never is.
fn is_bare_server(object: Part) -> bool {
    object.parent().is_none() && object.get("args").is_none()
}

fn literal(text: &str) -> New<'static> {
    New::Literal(text.to_owned())
}
