//! What a row says about the window and its use.

use ctxc_project::claude::LATEST;
use ctxc_syntax::tokens::Family;
use serde::Deserialize;
use xxhash_rust::xxh3::Xxh3Default;

use crate::attachment;
use crate::hooks::{self, Hints};
use crate::row::{Block, Row, Str, parsed};
use crate::thing::{Recorded, Sort, Thing};

/// A skill's name is never longer, so anything else is text that somebody wrote.
const MAX_CALLED_NAME: usize = 130;

pub(super) enum Fact<'a> {
    /// Said again by the row of each of its content blocks.
    Request {
        id: u64,
        family: Family,
        input: u32,
        output: u32,
    },
    /// In every later request, until the next compaction.
    Attached(Thing, Text<'a>),
    /// Takes the place of the last one. The tools are written down only after the first reply to them.
    Prompt {
        parts: Vec<(Thing, Text<'a>)>,
        has_tools: bool,
    },
    Compaction,
    Records(Recorded),
    /// The id is the same wherever the row is copied to.
    Marked {
        id: u64,
        thing: Thing,
        mark: Mark,
    },
    /// The call with this id ended in an error, and so was no use.
    CallFailed(&'a str),
    /// A file changed after Claude Code had read it.
    Edited(&'a str),
    /// The session itself runs as this agent.
    RunsAs(&'a str),
}

#[derive(Clone, Copy)]
pub(super) enum Text<'a> {
    Plain(&'a str),
    /// Sent without its spaces.
    Json(&'a str),
}

#[derive(Clone, Copy)]
pub(super) enum Mark {
    Used,
    Failed,
    Took { milliseconds: u32 },
}

pub(super) type Sink<'s> = &'s mut dyn FnMut(Fact);

pub(super) fn of_row(row: &Row, hints: &mut Hints, sink: Sink) {
    match (&*row.kind, row.subtype.as_deref()) {
        ("assistant", _) => {
            hints.clear_offers();
            of_reply(row, sink);
        }
        ("user", _) => {
            of_commands(row, sink);
            of_results(row, sink);
        }
        ("attachment", _) => attachment::facts(row, hints, sink),
        ("system", Some("compact_boundary")) => sink(Fact::Compaction),
        ("system", Some("stop_hook_summary")) => hooks::of_summary(row, hints, sink),
        ("progress", _) => hooks::of_progress(row, hints, sink),
        ("agent-setting", _) => row.agent_setting.iter().for_each(|name| sink(Fact::RunsAs(name))),
        _ => {}
    }
}

/// Ids are stored, so this must give the same in every release.
pub(super) fn id_of(parts: &[&str]) -> u64 {
    let mut hasher = Xxh3Default::new();
    for part in parts {
        hasher.update(part.as_bytes());
        hasher.update(&[0]);
    }
    hasher.digest()
}

pub(super) fn id_of_row<'r>(row: &'r Row) -> &'r str {
    row.uuid.as_deref().or(row.timestamp.as_deref()).unwrap_or_default()
}

/// `occasion` is the id of a call or a row.
pub(super) fn used(occasion: &str, thing: Thing) -> Fact<'static> {
    Fact::Marked { id: id_of_use(occasion, &thing), thing, mark: Mark::Used }
}

pub(super) fn id_of_use(occasion: &str, thing: &Thing) -> u64 {
    // A call starts one agent at most, so the id of the call finds it.
    id_of(&[occasion, if thing.sort == Sort::Agent { "" } else { &thing.name }])
}

fn of_reply(row: &Row, sink: Sink) {
    let Some(message) = &row.message else { return };
    let model = message.model.as_deref().unwrap_or_default();
    if let Some(billed) = message.usage.as_ref().filter(|_| model != "<synthetic>") {
        let id = id_of(&[message.id.as_deref().unwrap_or(id_of_row(row))]);
        sink(Fact::Request {
            id,
            family: ctxc_project::claude::models::family(model),
            input: billed.input(),
            output: billed.output(),
        });
    }
    for call in message.content.iter().flat_map(|content| content.blocks()) {
        if let ("tool_use", Some(tool)) = (&*call.kind, &call.name) {
            let occasion = call.id.as_deref().unwrap_or(id_of_row(row));
            sink(used(occasion, Thing::of_tool(tool)));
            if let Some(thing) = called_through(tool, call) {
                sink(used(occasion, thing));
            }
        }
    }
}

/// The skill, agent or server that a tool was called for.
fn called_through(tool: &str, call: &Block) -> Option<Thing> {
    #[derive(Default, Deserialize)]
    #[serde(default, bound(deserialize = "'de: 'a"))]
    struct Input<'a> {
        #[serde(alias = "command")]
        skill: Option<Str<'a>>,
        subagent_type: Option<Str<'a>>,
        server: Option<Str<'a>>,
    }
    let input = || parsed::<Input>(call.input?);
    let thing = match tool {
        "Skill" => Thing::of_skill(&input()?.skill?),
        "Agent" | "Task" => {
            Thing::new(Sort::Agent, input()?.subagent_type.as_deref().unwrap_or(LATEST.builtin_agents[0].name))
        }
        "ReadMcpResourceTool" | "ListMcpResourcesTool" => Thing::new(Sort::Server, &input()?.server?),
        _ => return None,
    };
    is_name(&thing.name).then_some(thing)
}

/// A shell command that ran and exited with an error has still used its tool.
fn of_results(row: &Row, sink: Sink) {
    for result in row.content().into_iter().flat_map(|content| content.blocks()) {
        let (Some(true), Some(call)) = (result.is_error, &result.tool_use_id) else { continue };
        let has_run = result.content.is_some_and(|content| content.get().starts_with("\"Exit code "));
        if !has_run {
            sink(Fact::CallFailed(call));
        }
    }
}

/// Those that were typed, and the skills that a subagent starts with.
fn of_commands(row: &Row, sink: Sink) {
    // The call that this row follows from has been counted.
    if row.source_tool_use_id.is_some() {
        return;
    }
    for text in row.content().into_iter().flat_map(|content| content.texts()) {
        if let Some(thing) = command_in(&text).map(Thing::of_skill).filter(|thing| is_name(&thing.name)) {
            sink(used(id_of_row(row), thing));
        }
    }
}

fn command_in(text: &str) -> Option<&str> {
    if !text.trim_start().starts_with("<command-") {
        return None;
    }
    let (name, rest) = text.split_once("<command-name>")?.1.split_once("</command-name>")?;
    (name.starts_with('/') || rest.contains("<skill-format>")).then_some(name)
}

fn is_name(text: &str) -> bool {
    (1..=MAX_CALLED_NAME).contains(&text.len()) && !text.contains('\n')
}
