//! Replays digests into figures for each project and thing.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::usage::{Spawns, Timing, Totals};
use ctxc_transcript::Digest;
use ctxc_transcript::digest::Thread;
use ctxc_transcript::events::Event;
use ctxc_transcript::thing::{Recorded, Sort, Thing};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Session;
use super::repeats::Repeats;
use super::window::{ByFamily, Carried, Window};

/// Of one project.
#[derive(Default)]
pub(super) struct Tally {
    pub counts: FxHashMap<Thing, Count>,
    pub gaps: Vec<Gap>,
    /// When its latest session made its first request.
    pub latest_start: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Count {
    pub carried: Carried,
    /// Those that surely carried it.
    pub sessions: usize,
    pub uses: usize,
    pub last_used: u32,
    pub failed_calls: usize,
    pub failures: usize,
    pub last_failed: u32,
    pub timing: Timing,
    pub spawns: Spawns,
    pub is_estimated: bool,
}

/// Requests whose window is recorded only in part.
pub(super) struct Gap {
    pub recorded: Recorded,
    pub time: u32,
    pub requests: ByFamily,
    pub is_subagent: bool,
    pub agent: Option<String>,
}

impl Count {
    pub fn add(&mut self, more: &Self) {
        self.carried.requests += more.carried.requests;
        self.carried.total_tokens += more.carried.total_tokens;
        self.carried.until = self.carried.until.max(more.carried.until);
        self.sessions += more.sessions;
        self.uses += more.uses;
        self.last_used = self.last_used.max(more.last_used);
        self.failed_calls += more.failed_calls;
        self.failures += more.failures;
        self.last_failed = self.last_failed.max(more.last_failed);
        self.timing.runs += more.timing.runs;
        self.timing.total_ms += more.timing.total_ms;
        self.timing.longest_ms = self.timing.longest_ms.max(more.timing.longest_ms);
        self.spawns.count += more.spawns.count;
        self.spawns.input_tokens += more.spawns.input_tokens;
        self.is_estimated |= more.is_estimated;
    }

    fn is_empty(&self) -> bool {
        self.carried.requests + self.uses + self.failed_calls + self.failures + self.timing.runs == 0
    }
}

pub(super) fn replay(sessions: &[Session], since: u64) -> (BTreeMap<Utf8PathBuf, Tally>, Totals) {
    let threads = sessions.iter().flat_map(|session| &session.digests).flat_map(|digest| &digest.threads);
    let dated = threads.flat_map(|thread| thread.events.iter()).filter_map(Event::id_and_time);
    let ids = dated.filter(|(_, time)| u64::from(*time) >= since).map(|(id, _)| id);
    let mut replay =
        Replay { since, repeats: Repeats::among(ids), totals: Totals::default(), seen: FxHashSet::default() };
    let mut tallies = BTreeMap::new();
    for session in sessions {
        let tally = tallies.entry(session.project.to_owned()).or_default();
        replay.session(session, tally);
    }
    tallies.retain(|_, tally: &mut Tally| tally.latest_start > 0 || !tally.counts.is_empty());
    let projects = tallies.values().filter(|tally| tally.latest_start > 0).count();
    (tallies, Totals { projects, ..replay.totals })
}

struct Replay<'a> {
    since: u64,
    repeats: Repeats,
    totals: Totals,
    /// The ids of the sessions and subagents that are in the totals.
    seen: FxHashSet<&'a str>,
}

/// What one thread did in the period.
#[derive(Default)]
struct Replayed {
    /// The time of its first request, be it a copy.
    start: Option<u32>,
    requests: ByFamily,
    input_tokens: usize,
    /// By position in its digest.
    counts: Vec<Count>,
}

impl<'a> Replay<'a> {
    fn session(&mut self, session: &Session<'a>, tally: &mut Tally) {
        let recorded = session.digests.iter().fold(Recorded::default(), |all, digest| all.and(digest.recorded));
        let threads = |digest: &&'a Digest| {
            let digest: &'a Digest = digest;
            digest.threads.iter().map(move |thread| (digest, thread))
        };
        let mut threads: Vec<_> = session.digests.iter().flat_map(threads).collect();
        // A subagent's own transcript knows its window, and its parent's copy doesn't.
        threads.sort_by_key(|(digest, thread)| !std::ptr::eq(*thread, &digest.threads[0]));
        let agents: FxHashMap<_, _> =
            threads.iter().filter_map(|(_, thread)| Some((&thread.subagent_id, thread.agent.as_ref()?))).collect();

        let mut counts = FxHashMap::<&Thing, Count>::default();
        for (digest, thread) in threads {
            let replayed = self.thread(digest, thread);
            for (thing, count) in digest.things.iter().zip(&replayed.counts).filter(|(_, count)| !count.is_empty()) {
                counts.entry(thing).or_default().add(count);
            }
            let Some(time) = replayed.start else { continue };
            let (is_subagent, agent) = (thread.subagent_id.is_some(), agents.get(&thread.subagent_id).copied());
            let is_new = self.count_thread(session, thread, recorded);
            tally.latest_start = tally.latest_start.max(if is_subagent { 1 } else { time });
            if let Some(agent) = agent {
                let spawns = Spawns { count: usize::from(is_new), input_tokens: replayed.input_tokens };
                let spawn = Count { spawns, last_used: time, ..Count::default() };
                tally.counts.entry(Thing::new(Sort::Agent, agent)).or_default().add(&spawn);
            }
            if !recorded.everything {
                let agent = agent.cloned();
                tally.gaps.push(Gap { recorded, time, requests: replayed.requests, is_subagent, agent });
            }
        }
        for (thing, count) in counts {
            let count = Count { sessions: usize::from(count.carried.requests > 0), ..count };
            tally.counts.entry(in_project(thing, session)).or_default().add(&count);
        }
    }

    /// Says whether it is new.
    fn count_thread(&mut self, session: &Session<'a>, thread: &'a Thread, recorded: Recorded) -> bool {
        // Subagents that are older than ids have an empty one.
        let id = thread.subagent_id.as_deref().unwrap_or(session.id);
        let is_new = id.is_empty() || self.seen.insert(id);
        if is_new && thread.subagent_id.is_some() {
            self.totals.subagents += 1;
        } else if is_new {
            self.totals.sessions += 1;
            self.totals.sessions_recorded_in_part += usize::from(!recorded.everything);
        }
        is_new
    }

    fn thread(&mut self, digest: &Digest, thread: &Thread) -> Replayed {
        let mut window = Window::new(digest.things.len());
        let mut replayed = Replayed { counts: vec![Count::default(); digest.things.len()], ..Replayed::default() };
        for event in thread.events.iter() {
            if event.id_and_time().is_some_and(|(_, time)| u64::from(time) < self.since) {
                continue;
            }
            match event {
                Event::Attached { thing, tokens } => window.attach(thing, tokens),
                Event::Compaction => window.compact(),
                Event::InPrompt { thing, tokens } => window.add_to_prompt(thing, tokens),
                Event::NewPrompt => window.clear_prompt(),
                Event::Request { id, time, input, output, is_older_model } => {
                    let sighting = self.repeats.see(id, [input, output]);
                    replayed.start.get_or_insert(time);
                    replayed.input_tokens += sighting.more[0];
                    self.totals.output_tokens += sighting.more[1];
                    if sighting.is_first {
                        window.send(time, is_older_model);
                    }
                }
                Event::Used { id, time, thing } if self.is_first(id) => {
                    let count = &mut replayed.counts[thing as usize];
                    (count.uses, count.last_used) = (count.uses + 1, count.last_used.max(time));
                }
                Event::Failed { id, time, thing } if self.is_first(id) => {
                    let count = &mut replayed.counts[thing as usize];
                    (count.failures, count.last_failed) = (count.failures + 1, count.last_failed.max(time));
                }
                Event::Took { id, thing, milliseconds, .. } if self.is_first(id) => {
                    let timing = &mut replayed.counts[thing as usize].timing;
                    timing.runs += 1;
                    timing.total_ms += milliseconds as usize;
                    timing.longest_ms = timing.longest_ms.max(milliseconds as usize);
                }
                Event::CallFailed { id, thing, .. } if self.is_first(id) => {
                    replayed.counts[thing as usize].failed_calls += 1
                }
                Event::Used { .. } | Event::Failed { .. } | Event::CallFailed { .. } | Event::Took { .. } => {}
            }
        }
        replayed.requests = window.requests;
        self.totals.requests += window.requests.iter().sum::<usize>();
        self.totals.input_tokens += replayed.input_tokens;
        replayed.counts.iter_mut().zip(window.close()).for_each(|(count, carried)| count.carried = carried);
        replayed
    }

    fn is_first(&mut self, id: u64) -> bool {
        self.repeats.see(id, [0, 0]).is_first
    }
}

/// A worktree's file stands for the project's own.
fn in_project(thing: &Thing, session: &Session) -> Thing {
    match Utf8Path::new(&thing.name).strip_prefix(session.checkout) {
        Ok(inside) if thing.sort == Sort::File => Thing::new(Sort::File, session.project.join(inside).as_str()),
        _ => thing.clone(),
    }
}
