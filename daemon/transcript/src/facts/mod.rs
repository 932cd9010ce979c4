//! What a row says about the window and its use.

mod attachment;
mod hooks;
mod ids;
mod message;

use ctxc_syntax::tokens::Family;

pub(crate) use self::hooks::HookHints;
pub(crate) use self::ids::use_id;
use crate::row::TranscriptRow;
use crate::thing::{Recorded, Thing};

pub(super) enum RowFact<'a> {
    /// A request was billed. The row of each content block of its reply says so again.
    Request {
        id: u64,
        family: Family,
        input: u32,
        output: u32,
    },
    /// The text is in every later request, until the next compaction.
    Attached(Thing, SentText<'a>),
    /// A prompt takes the place of the last one. Its tools are written down only after the first reply to them.
    Prompt {
        parts: Vec<(Thing, SentText<'a>)>,
        has_tools: bool,
    },
    Compaction,
    Records(Recorded),
    /// A thing was used, failed or took time. The id is the same wherever the row is copied to.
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

/// A text that the model got.
#[derive(Clone, Copy)]
pub(super) enum SentText<'a> {
    Plain(&'a str),
    /// JSON, which is sent without its spaces.
    Json(&'a str),
}

#[derive(Clone, Copy)]
pub(super) enum Mark {
    Used,
    Failed,
    Took { milliseconds: u32 },
}

pub(super) type Sink<'s> = &'s mut dyn FnMut(RowFact);

/// Gives each fact of the row to `sink`. `hints` carry what earlier rows of the conversation have told.
pub(super) fn read_row(row: &TranscriptRow, hints: &mut HookHints, sink: Sink) {
    match (&*row.kind, row.subtype.as_deref()) {
        ("assistant", _) => {
            hints.clear_offers();
            message::read_reply(row, sink);
        }
        ("user", _) => {
            message::read_commands(row, sink);
            message::read_results(row, sink);
        }
        ("attachment", _) => attachment::read(row, hints, sink),
        ("system", Some("compact_boundary")) => sink(RowFact::Compaction),
        ("system", Some("stop_hook_summary")) => hooks::read_summary(row, hints, sink),
        ("progress", _) => hooks::read_progress(row, hints, sink),
        ("agent-setting", _) => {
            if let Some(name) = &row.agent_setting {
                sink(RowFact::RunsAs(name));
            }
        }
        _ => {}
    }
}

impl RowFact<'_> {
    /// `occasion` is the id of the call or the row that used the thing.
    fn used(occasion: &str, thing: Thing) -> Self {
        Self::Marked { id: use_id(occasion, &thing), thing, mark: Mark::Used }
    }
}
