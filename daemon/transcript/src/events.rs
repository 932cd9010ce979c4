//! What happened in one conversation, in order.
//!
//! A transcript of gigabytes has millions of events, so all but the latest are held packed.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

const BLOCK_EVENTS: usize = 2048;
/// How many events can lie between a call and its result, when a reply makes many calls at once.
const MAX_EVENTS_BEFORE_RESULT: usize = 256;

#[derive(Default, Serialize, Deserialize)]
pub struct Events {
    /// Each is a list in postcard, with every time as the step from the one before.
    packed: Vec<ByteBuf>,
    /// Later rows can still change these.
    latest: Vec<Event>,
    /// Where in `latest` a prompt stands whose tools have yet to be written down.
    prompt_without_tools: Option<usize>,
}

/// A `thing` is a position in the digest's list. A `time` is in seconds since the Unix epoch. `tokens` are those of
/// current models, then of older ones.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Event {
    Request {
        #[serde(with = "postcard::fixint::le")]
        id: u64,
        time: u32,
        input: u32,
        output: u32,
        is_older_model: bool,
    },
    /// In the conversation, until the next compaction.
    Attached {
        thing: u32,
        tokens: [u32; 2],
    },
    Compaction,
    /// In the prompt, until the next one.
    InPrompt {
        thing: u32,
        tokens: [u32; 2],
    },
    NewPrompt,
    Used {
        #[serde(with = "postcard::fixint::le")]
        id: u64,
        time: u32,
        thing: u32,
    },
    Failed {
        #[serde(with = "postcard::fixint::le")]
        id: u64,
        time: u32,
        thing: u32,
    },
    Took {
        #[serde(with = "postcard::fixint::le")]
        id: u64,
        time: u32,
        thing: u32,
        milliseconds: u32,
    },
    /// It was `Used` until its result came.
    CallFailed {
        #[serde(with = "postcard::fixint::le")]
        id: u64,
        time: u32,
        thing: u32,
    },
}

impl Event {
    /// The same in every copy of it.
    pub fn id_and_time(mut self) -> Option<(u64, u32)> {
        self.id_and_time_mut().map(|(id, time)| (id, *time))
    }

    fn id_and_time_mut(&mut self) -> Option<(u64, &mut u32)> {
        match self {
            Self::Request { id, time, .. }
            | Self::Used { id, time, .. }
            | Self::Failed { id, time, .. }
            | Self::CallFailed { id, time, .. }
            | Self::Took { id, time, .. } => Some((*id, time)),
            Self::Attached { .. } | Self::Compaction | Self::InPrompt { .. } | Self::NewPrompt => None,
        }
    }
}

impl Events {
    pub fn iter(&self) -> impl Iterator<Item = Event> + Clone {
        self.packed.iter().flat_map(unpack).chain(self.latest.iter().copied())
    }

    pub fn latest(&self) -> &[Event] {
        &self.latest
    }

    pub fn push(&mut self, event: Event) {
        self.latest.push(event);
        self.pack_the_old();
    }

    /// A request stays where its first row put it, while later rows raise its counts.
    pub fn add_request(&mut self, request: Event) {
        let last = self.latest.iter_mut().rfind(|event| matches!(event, Event::Request { .. }));
        match (last, request) {
            (
                Some(Event::Request { id, input, output, .. }),
                Event::Request { id: new_id, input: new_input, output: new_output, .. },
            ) if *id == new_id => (*input, *output) = (new_input.max(*input), new_output.max(*output)),
            _ => self.push(request),
        }
    }

    /// Takes back the latest uses whose id and thing are those of a call that failed.
    pub fn fail_uses(&mut self, is_of_call: impl Fn(u64, u32) -> bool) {
        for event in self.latest.iter_mut().rev().take(MAX_EVENTS_BEFORE_RESULT) {
            if let Event::Used { id, time, thing } = *event
                && is_of_call(id, thing)
            {
                *event = Event::CallFailed { id, time, thing };
            }
        }
    }

    /// Tools also belong to the request that was sent before they were written down.
    pub fn set_prompt(&mut self, prompt: Vec<Event>, has_tools: bool) {
        let start = match self.prompt_without_tools.take() {
            Some(start) if has_tools => start,
            _ => self.latest.len(),
        };
        let old = self.latest.iter().skip(start + 1).take_while(|event| matches!(event, Event::InPrompt { .. }));
        let end = (start + 1 + old.count()).min(self.latest.len());
        self.latest.splice(start..end, [Event::NewPrompt].into_iter().chain(prompt));
        self.prompt_without_tools = (!has_tools).then_some(start);
        self.pack_the_old();
    }

    fn pack_the_old(&mut self) {
        while self.latest.len() >= 2 * BLOCK_EVENTS {
            self.packed.push(pack(self.latest.drain(..BLOCK_EVENTS).collect()));
            self.prompt_without_tools = self.prompt_without_tools.and_then(|start| start.checked_sub(BLOCK_EVENTS));
        }
    }
}

fn pack(mut events: Vec<Event>) -> ByteBuf {
    let mut previous = 0;
    for (_, time) in events.iter_mut().filter_map(Event::id_and_time_mut) {
        (*time, previous) = (time.wrapping_sub(previous), *time);
    }
    ByteBuf::from(postcard::to_stdvec(&events).expect("numbers can be written to memory").as_slice())
}

fn unpack(block: &ByteBuf) -> Vec<Event> {
    let (mut events, mut previous) = (postcard::from_bytes::<Vec<Event>>(block).unwrap_or_default(), 0);
    for (_, time) in events.iter_mut().filter_map(Event::id_and_time_mut) {
        *time = time.wrapping_add(previous);
        previous = *time;
    }
    events
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request(id: u64, time: u32, output: u32) -> Event {
        Event::Request { id, time, input: 9, output, is_older_model: false }
    }

    #[test]
    fn packing_changes_nothing_even_when_the_clock_goes_back() {
        let all: Vec<_> = (0..10_000).map(|id| request(id, 1_800_000_000 + id as u32 % 7, 1)).collect();
        let mut events = Events::default();
        all.iter().for_each(|&event| events.add_request(event));
        assert_eq!(events.packed.len(), 3);
        assert!(events.iter().eq(all));
    }

    #[test]
    fn later_rows_find_their_request_and_prompt_after_a_packing() {
        let (mut events, earlier) = (Events::default(), 2 * BLOCK_EVENTS - 2);
        let tool = Event::InPrompt { thing: 0, tokens: [5, 5] };
        (0..earlier).for_each(|_| events.push(Event::Compaction));
        events.set_prompt(Vec::new(), false);
        events.add_request(request(1, 0, 1));
        assert_eq!(events.packed.len(), 1);
        events.add_request(request(1, 0, 20));
        events.set_prompt(vec![tool], true);
        assert!(events.iter().skip(earlier).eq([Event::NewPrompt, tool, request(1, 0, 20)]));
    }
}
