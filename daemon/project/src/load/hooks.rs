//! The hooks in a settings file or a plugin. They are never run, so only their names are known.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_syntax::json::Node;
use ctxc_syntax::names::Names;

pub struct Hook {
    pub event: String,
    /// With its arguments. For a hook of another type, its address or its prompt.
    pub command: String,
    /// A transcript has this in the place of the command.
    pub status_message: Option<String>,
    pub file: Utf8PathBuf,
}

/// For a schema: the parts of a hook that are looked at. Its headers are not among them.
pub(super) fn keeps(keys: &[&str]) -> bool {
    const FIELDS: Names = Names("type timeout shell onFailure command args url prompt statusMessage if");
    match keys {
        ["hooks", _, "matcher"] => true,
        ["hooks", _, "hooks", field] => FIELDS.contains(field),
        _ => false,
    }
}

/// `events` is what stands under `hooks`.
pub(super) fn all_in(events: &Node, file: &Utf8Path) -> Vec<Hook> {
    let mut all = Vec::new();
    for (event, groups) in events.entries() {
        let hooks = groups.as_list().unwrap_or_default().iter().filter_map(|group| group.get("hooks")?.as_list());
        for hook in hooks.flatten() {
            let text = |key| hook.get(key).and_then(Node::as_str);
            let program = text("command").or(text("url")).or(text("prompt")).unwrap_or(event);
            let arguments =
                hook.get("args").and_then(Node::as_list).unwrap_or_default().iter().filter_map(Node::as_str);
            all.push(Hook {
                event: event.to_owned(),
                command: [program].into_iter().chain(arguments).collect::<Vec<_>>().join(" "),
                status_message: text("statusMessage").map(str::to_owned),
                file: file.to_owned(),
            });
        }
    }
    all
}
