//! The beginning of a transcript: where it was launched, and what its first request held.

use std::collections::BTreeMap;
use std::io::{self, BufRead};
use std::ops::ControlFlow::{self, Break, Continue};

use camino::Utf8PathBuf;
use ctxc_project::claude::models::SMALL_WINDOW;
use ctxc_project::claude::versions::LastModel;
use ctxc_syntax::tokens::{Family, Tokens};

use crate::counter::Counter;
use crate::facts::{self, Fact, Text};
use crate::hooks::Hints;
use crate::lines::each_line;
use crate::row::Row;
use crate::thing::{Recorded, Sort, Thing};

/// From the first row that says where it was written.
pub struct Header {
    pub cwd: Utf8PathBuf,
    /// Since the Unix epoch.
    pub milliseconds: u64,
}

impl Header {
    pub fn read(input: impl BufRead) -> io::Result<Option<Self>> {
        let mut header = None;
        each_row(input, |row| {
            let Some(cwd) = row.cwd.as_deref().filter(|cwd| !cwd.is_empty()) else { return Continue(()) };
            header = Some(Self { cwd: cwd.into(), milliseconds: row.milliseconds().unwrap_or_default() });
            Break(())
        })?;
        Ok(header)
    }
}

/// If the line is a reply in the session's own conversation.
pub fn model_of_row(line: &[u8]) -> Option<LastModel> {
    memchr::memmem::find(line, b"\"assistant\"")?;
    let row = Row::parse(line).ok().filter(|row| &*row.kind == "assistant" && row.is_sidechain != Some(true))?;
    let message = row.message?;
    let id = message.model.as_deref().filter(|id| !id.is_empty() && *id != "<synthetic>")?;
    let input = message.usage.map_or(0, |billed| billed.own_input());
    Some(LastModel { id: id.try_into().ok()?, proves_large_window: input as usize > SMALL_WINDOW })
}

#[derive(Default)]
pub struct Opening {
    pub version: String,
    /// Of its first row, since the Unix epoch.
    pub milliseconds: u64,
    pub is_interactive: bool,
    pub request: Option<FirstRequest>,
    pub attached: BTreeMap<Thing, Sent>,
    /// The files that the first message itself brought in.
    pub on_demand: Vec<Thing>,
    pub prompt: Vec<(Thing, Tokens)>,
    /// Attachments as the model got them, and how much of that is in `attached`.
    pub rendered: (Tokens, Tokens),
    pub first_message: Tokens,
    /// Files that changed while the session waited for its first message.
    pub edited: Vec<Utf8PathBuf>,
    pub recorded: Recorded,
}

#[derive(Clone, Copy)]
pub struct FirstRequest {
    id: u64,
    pub family: Family,
    pub billed: usize,
}

#[derive(Default)]
pub struct Sent {
    pub text: String,
    pub tokens: Tokens,
}

impl Opening {
    /// `None` until there has been a request.
    pub fn read(input: impl BufRead, counter: &Counter) -> io::Result<Option<Self>> {
        let (mut opening, mut hints) = (Self::default(), Hints::default());
        each_row(input, |row| match opening.request {
            _ if row.is_sidechain == Some(true) => Continue(()),
            None => opening.add_row(row, &mut hints, counter),
            Some(first) => opening.look_for_tools(row, first, counter),
        })?;
        Ok(opening.request.is_some().then_some(opening))
    }

    fn add_row(&mut self, row: &Row, hints: &mut Hints, counter: &Counter) -> ControlFlow<()> {
        if self.milliseconds == 0 {
            self.milliseconds = row.milliseconds().unwrap_or_default();
        }
        if let Some(version) = &row.version {
            self.version = version.to_string();
        }
        self.is_interactive |= row.entrypoint.as_deref().is_some_and(|entrypoint| entrypoint != "sdk-cli");
        if let Some(content) = row.content().filter(|_| &*row.kind == "user") {
            content.texts().for_each(|text| self.first_message += counter.count(Text::Plain(&text)));
        }
        row.rendered_texts().iter().for_each(|text| self.rendered.0 += counter.count(Text::Plain(text)));
        facts::of_row(row, hints, &mut |fact| match fact {
            Fact::Request { id, family, input, .. } => {
                self.request = Some(FirstRequest { id, family, billed: input as usize });
            }
            Fact::Attached(thing, text @ (Text::Plain(written) | Text::Json(written))) => {
                let (sent, tokens) = (self.attached.entry(thing).or_default(), counter.count(text));
                sent.text += written;
                sent.tokens += tokens;
                if row.rendered.is_some() {
                    self.rendered.1 += tokens;
                }
            }
            Fact::Prompt { parts, .. } => self.set_prompt(parts, counter),
            Fact::Records(more) => self.recorded = self.recorded.and(more),
            Fact::Edited(path) => self.edited.push(path.into()),
            Fact::Marked { thing, .. } if thing.sort == Sort::File => self.on_demand.push(thing),
            Fact::Marked { .. } | Fact::CallFailed(_) | Fact::Compaction | Fact::RunsAs(_) => {}
        });
        if self.request.is_some() && self.prompt.is_empty() { Break(()) } else { Continue(()) }
    }

    /// They are written down between the first reply and the next request.
    fn look_for_tools(&mut self, row: &Row, first: FirstRequest, counter: &Counter) -> ControlFlow<()> {
        let mut flow = Continue(());
        facts::of_row(row, &mut Hints::default(), &mut |fact| match fact {
            Fact::Prompt { parts, has_tools: true } => {
                self.set_prompt(parts, counter);
                flow = Break(());
            }
            Fact::Request { id, .. } if id != first.id => flow = Break(()),
            _ => {}
        });
        flow
    }

    fn set_prompt(&mut self, parts: Vec<(Thing, Text)>, counter: &Counter) {
        self.prompt = parts.into_iter().map(|(thing, text)| (thing, counter.count(text))).collect();
    }
}

fn each_row(input: impl BufRead, mut visit: impl FnMut(&Row) -> ControlFlow<()>) -> io::Result<()> {
    each_line(input, |line| match line.text.map(Row::parse) {
        Some(Ok(row)) => visit(&row),
        _ => Continue(()),
    })
}
