//! All that is kept of a transcript: names, counts and times, in their order.
//!
//! These types are stored as they stand. A change to them is a new version of the format.

use std::io::{self, BufRead};
use std::ops::ControlFlow;

use ctxc_proto::usage::SkippedInput;
use ctxc_syntax::tokens::Family;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::counter::Counter;
use crate::events::{StoredTokens, ThreadEvent, ThreadEvents};
use crate::facts::{self, HookHints, Mark, RowFact, SentText};
use crate::lines::{TranscriptLine, each_line};
use crate::row::{TranscriptRow, Unread};
use crate::thing::{Recorded, Sort, Thing};

#[derive(Serialize, Deserialize)]
pub struct Digest {
    /// The byte of the transcript at which reading goes on.
    offset: u64,
    pub things: Vec<Thing>,
    /// The transcript's own thread first, and then those of subagents whose rows stand in between.
    pub threads: Vec<Thread>,
    pub recorded: Recorded,
    junk_lines: usize,
    long_lines: usize,
    unknown_rows: usize,
    /// There is more after `offset`, but no whole row yet.
    is_unfinished: bool,
    /// The time of the latest row that had one, which a row without a time takes.
    latest_time: u32,
}

/// One conversation, with a window of its own.
#[derive(Default, Serialize, Deserialize)]
pub struct Thread {
    /// The id is `None` for the session itself.
    pub subagent_id: Option<String>,
    /// The agent that the conversation runs as.
    pub agent: Option<String>,
    pub events: ThreadEvents,
    hints: HookHints,
}

impl Digest {
    /// Makes an empty digest for a session, or else for the subagent with this id.
    pub fn new(subagent_id: Option<&str>) -> Self {
        Self {
            offset: 0,
            things: Vec::new(),
            threads: vec![Thread { subagent_id: subagent_id.map(str::to_owned), ..Thread::default() }],
            recorded: Recorded::default(),
            junk_lines: 0,
            long_lines: 0,
            unknown_rows: 0,
            is_unfinished: false,
            latest_time: 0,
        }
    }

    pub fn offset(&self) -> u64 {
        self.offset
    }

    pub fn set_agent(&mut self, name: &str) {
        self.threads[0].agent = Some(Thing::new(Sort::Agent, name).name);
    }

    /// `input` starts at [`Self::offset`]. After an error, the digest still holds all lines up to the new offset.
    pub fn read_on(&mut self, input: impl BufRead, counter: &Counter) -> io::Result<()> {
        self.is_unfinished = false;
        let positions = self.things.iter().cloned().zip(0..).collect();
        let mut reading = DigestReader { digest: self, positions, counter };
        each_line(input, |line| {
            reading.add_line(line);
            ControlFlow::Continue(())
        })
    }

    /// Brings a digest of format 1 up to format 2.
    pub fn drop_hook_arguments(&mut self) {
        for thing in &mut self.things {
            thing.drop_hook_arguments();
        }
        for thread in &mut self.threads {
            thread.hints.drop_hook_arguments();
        }
    }

    pub fn add_skipped_to(&self, skipped: &mut SkippedInput) {
        skipped.junk_lines += self.junk_lines + usize::from(self.is_unfinished);
        skipped.long_lines += self.long_lines;
        skipped.unknown_rows += self.unknown_rows;
    }
}

struct DigestReader<'a> {
    digest: &'a mut Digest,
    positions: FxHashMap<Thing, u32>,
    counter: &'a Counter,
}

impl DigestReader<'_> {
    fn add_line(&mut self, line: TranscriptLine) {
        match line.text.map(TranscriptRow::parse) {
            None | Some(Err(Unread::Junk)) if !line.is_ended => {
                self.digest.is_unfinished = true;
                return;
            }
            None => self.digest.long_lines += 1,
            Some(Err(Unread::Junk)) => self.digest.junk_lines += 1,
            Some(Err(Unread::Unknown)) => self.digest.unknown_rows += 1,
            Some(Err(Unread::Blank)) => {}
            Some(Ok(row)) => self.add_row(&row),
        }
        self.digest.offset += line.length;
    }

    fn add_row(&mut self, outer: &TranscriptRow) {
        let relayed = outer.data.as_ref().and_then(|data| Some((data.message.as_deref()?, data.agent_id.as_deref())));
        let is_sidechain = outer.is_sidechain == Some(true) && self.digest.threads[0].subagent_id.is_none();
        let (row, thread) = match relayed {
            Some((row, id)) => (row, self.subagent_thread(id, outer.parent_tool_use_id.as_deref())),
            None if is_sidechain => (outer, self.subagent_thread(outer.agent_id.as_deref(), None)),
            None => (outer, 0),
        };
        if let Some(milliseconds) = row.milliseconds().or_else(|| outer.milliseconds()) {
            self.digest.latest_time = (milliseconds / 1000).try_into().unwrap_or(u32::MAX);
        }
        let mut hints = std::mem::take(&mut self.digest.threads[thread].hints);
        facts::read_row(row, &mut hints, &mut |fact| self.add_fact(thread, fact));
        self.digest.threads[thread].hints = hints;
    }

    /// Returns the position of a subagent's thread, and adds one if it is new. `call` is the id of the tool call that
    /// started the subagent.
    fn subagent_thread(&mut self, id: Option<&str>, call: Option<&str>) -> usize {
        let id = id.or(call).unwrap_or_default();
        let Digest { threads, things, .. } = &mut *self.digest;
        if let Some(known) = threads.iter().rposition(|thread| thread.subagent_id.as_deref() == Some(id)) {
            return known;
        }
        let spawn = call.map(|call| facts::use_id(call, &Thing::new(Sort::Agent, "")));
        let agent = threads[0].events.latest().iter().rev().find_map(|event| match *event {
            ThreadEvent::Used { id, thing, .. } if Some(id) == spawn => Some(things[thing as usize].name.clone()),
            _ => None,
        });
        threads.push(Thread { subagent_id: Some(id.to_owned()), agent, ..Thread::default() });
        threads.len() - 1
    }

    fn add_fact(&mut self, thread: usize, fact: RowFact) {
        let time = self.digest.latest_time;
        let event = match fact {
            RowFact::Request { id, family, input, output } => {
                let request = ThreadEvent::Request { id, time, input, output, is_older_model: family == Family::Older };
                self.digest.threads[thread].events.add_request(request);
                return;
            }
            RowFact::Prompt { parts, has_tools } => {
                let mut prompt = Vec::with_capacity(parts.len());
                for (thing, text) in parts {
                    prompt.push(ThreadEvent::InPrompt { thing: self.position(thing), tokens: self.count(text) });
                }
                self.digest.threads[thread].events.set_prompt(prompt, has_tools);
                return;
            }
            RowFact::Records(more) => {
                self.digest.recorded = self.digest.recorded.and(more);
                return;
            }
            RowFact::RunsAs(name) => {
                self.digest.set_agent(name);
                return;
            }
            RowFact::Edited(_) => return,
            RowFact::CallFailed(call) => {
                let Digest { threads, things, .. } = &mut *self.digest;
                threads[thread].events.fail_uses(|id, thing| id == facts::use_id(call, &things[thing as usize]));
                return;
            }
            RowFact::Attached(thing, text) => {
                ThreadEvent::Attached { thing: self.position(thing), tokens: self.count(text) }
            }
            RowFact::Compaction => ThreadEvent::Compaction,
            RowFact::Marked { id, thing, mark } => {
                let thing = self.position(thing);
                match mark {
                    Mark::Used => ThreadEvent::Used { id, time, thing },
                    Mark::Failed => ThreadEvent::Failed { id, time, thing },
                    Mark::Took { milliseconds } => ThreadEvent::Took { id, time, thing, milliseconds },
                }
            }
        };
        self.digest.threads[thread].events.push(event);
    }

    /// Returns the position of the thing in the digest, and adds it if it is new.
    fn position(&mut self, thing: Thing) -> u32 {
        let things = &mut self.digest.things;
        *self.positions.entry(thing).or_insert_with_key(|thing| {
            things.push(thing.clone());
            things.len() as u32 - 1
        })
    }

    fn count(&self, text: SentText) -> StoredTokens {
        let tokens = self.counter.count(text);
        StoredTokens {
            current: tokens.for_family(Family::Current) as u32,
            older: tokens.for_family(Family::Older) as u32,
        }
    }
}
