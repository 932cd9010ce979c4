//! The hooks of one file, by event, each part with its place.

use ctxc_syntax::json::Node;
use ctxc_syntax::json::shape::{Misfit, Step};

use crate::claude::hook_shape;
use crate::load::definition::{Definition, Written};
use crate::load::place::Place;

#[derive(Clone)]
pub struct Event {
    pub name: Written,
    /// It holds only strings, as in the agents of some other programs.
    pub is_text: bool,
    /// The first of each group or hook that Claude Code skips, with the way from the event on.
    pub misfits: Vec<(Misfit, Place)>,
    /// Those that are well formed.
    pub groups: Vec<Group>,
}

#[derive(Clone)]
pub struct Group {
    pub matcher: Option<Written>,
    /// An `if` that belongs on a hook.
    pub stray_condition: Option<Place>,
    pub handlers: Vec<Handler>,
}

#[derive(Clone)]
pub struct Handler {
    pub kind: Written,
    pub condition: Option<Written>,
    /// `None` for another type of hook, and for PowerShell.
    pub command: Option<Written>,
    /// With them, no shell sees the command.
    pub arguments: Option<Vec<String>>,
}

/// `hooks` is what stands under that key. A note or an empty list is no event.
pub fn all_in(hooks: Definition) -> Vec<Event> {
    let entries = hooks.node.entries().into_iter();
    let is_note = |name: &str| name.starts_with(['_', '$', '/', '#']) || ["description", "comment"].contains(&name);
    let events = entries.filter(|(name, groups)| !is_note(name) && groups.has_content());
    events.map(|(name, groups)| event(name, hooks.part(groups))).collect()
}

fn event(name: &str, groups: Definition) -> Event {
    let mut misfits = hook_shape::misfits_of_event(&groups.node.outline());
    misfits.dedup_by(|later, first| owner(later) == owner(first));
    let is_sound = |way: &[Step]| misfits.iter().all(|misfit| owner(misfit) != way);
    let group = |(position, node): (usize, &Node)| {
        let group = groups.part(node);
        let hooks = group.get("hooks")?.as_list().filter(|_| is_sound(&[Step::Item(position)]))?;
        let way_to = |hook| [Step::Item(position), Step::Key("hooks".to_owned()), Step::Item(hook)];
        let sound = hooks.iter().enumerate().filter(|(hook, _)| is_sound(&way_to(*hook)));
        Some(Group {
            matcher: group.written("matcher"),
            stray_condition: group.get("if").map(|condition| group.start_of(condition)),
            handlers: sound.filter_map(|(_, hook)| handler(groups.part(hook))).collect(),
        })
    };
    let placed = |misfit: &Misfit| {
        let way = [&[Step::Key(name.to_owned())], &misfit.way[..]].concat();
        (Misfit { way, flaw: misfit.flaw.clone() }, groups.start_of(groups.node.nearest(&misfit.way)))
    };
    Event {
        name: Written { text: name.to_owned(), place: groups.start_of(groups.node) },
        is_text: groups.node.one_or_many().iter().all(|item| item.as_str().is_some()),
        groups: groups.node.as_list().unwrap_or_default().iter().enumerate().filter_map(group).collect(),
        misfits: misfits.iter().map(placed).collect(),
    }
}

/// The way to the hook, the group or the event that a misfit takes down.
fn owner(misfit: &Misfit) -> &[Step] {
    let length = if misfit.way.len() >= 3 { 3 } else { misfit.way.len().min(1) };
    &misfit.way[..length]
}

fn handler(hook: Definition) -> Option<Handler> {
    let kind = hook.written("type")?;
    let is_for_sh = kind.text == "command" && hook.get("shell").and_then(Node::as_str) != Some("powershell");
    let arguments = hook.get("args").and_then(Node::as_list);
    Some(Handler {
        kind,
        condition: hook.written("if").filter(|condition| !condition.text.is_empty()),
        command: hook.written("command").filter(|_| is_for_sh),
        arguments: arguments.map(|all| all.iter().filter_map(Node::as_str).map(str::to_owned).collect()),
    })
}
