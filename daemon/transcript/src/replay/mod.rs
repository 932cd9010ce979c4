//! Replays digests into figures for each project and thing.

mod repeats;
mod tally;
mod window;

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::usage::{SkippedInput, Spawns, UsageTotals};
use rustc_hash::{FxHashMap, FxHashSet};

use self::repeats::{BilledTokens, Repeats};
pub use self::tally::{ByFamily, Carried, ProjectTally, RecordingGap, ThingCount, tokens_per_request};
use self::window::ReplayedWindow;
use crate::digest::{Digest, Thread};
use crate::events::ThreadEvent;
use crate::thing::{Recorded, Sort, Thing};

/// A transcript, and those of its subagents.
pub struct RecordedSession<'a> {
    pub id: &'a str,
    pub project: &'a Utf8Path,
    /// The worktree that the session ran in. Its files count as the project's.
    pub checkout: &'a Utf8Path,
    pub digests: Vec<&'a Digest>,
    pub unreadable_files: usize,
    /// The session's file in the index is damaged, and its transcripts are gone.
    pub is_lost: bool,
}

/// What some sessions did in a period.
pub struct Replay {
    /// The tally of each project in which anything happened.
    pub tallies: BTreeMap<Utf8PathBuf, ProjectTally>,
    pub totals: UsageTotals,
    pub skipped: SkippedInput,
}

impl Replay {
    /// `since` is in seconds since the Unix epoch.
    pub fn new(sessions: &[RecordedSession], since: u64) -> Self {
        let mut replayer = Replayer::new(sessions, since);
        let mut tallies = BTreeMap::<_, ProjectTally>::new();
        let mut skipped = SkippedInput::default();
        for session in sessions {
            replayer.replay_session(session, tallies.entry(session.project.to_owned()).or_default());
            skipped.unreadable_files += session.unreadable_files;
            skipped.damaged_sessions += usize::from(session.is_lost);
            for digest in &session.digests {
                digest.add_skipped_to(&mut skipped);
            }
        }
        tallies.retain(|_, tally| tally.latest_start > 0 || !tally.counts.is_empty());
        let projects = tallies.values().filter(|tally| tally.latest_start > 0).count();
        Self { tallies, totals: UsageTotals { projects, ..replayer.totals }, skipped }
    }
}

struct Replayer<'a> {
    since: u64,
    repeats: Repeats,
    totals: UsageTotals,
    /// The ids of the sessions and subagents that are in the totals.
    seen: FxHashSet<&'a str>,
}

/// What one thread did in the period.
#[derive(Default)]
struct ReplayedThread {
    /// The time of the first request, even if that is a copy.
    start: Option<u32>,
    requests: ByFamily,
    input_tokens: usize,
    /// One for each thing, by its position in the digest.
    counts: Vec<ThingCount>,
}

impl<'a> Replayer<'a> {
    fn new(sessions: &[RecordedSession], since: u64) -> Self {
        let threads = sessions.iter().flat_map(|session| &session.digests).flat_map(|digest| &digest.threads);
        let dated = threads.flat_map(|thread| thread.events.iter()).filter_map(ThreadEvent::id_and_time);
        let ids = dated.filter(|(_, time)| u64::from(*time) >= since).map(|(id, _)| id);
        Self { since, repeats: Repeats::among(ids), totals: UsageTotals::default(), seen: FxHashSet::default() }
    }

    fn replay_session(&mut self, session: &RecordedSession<'a>, tally: &mut ProjectTally) {
        let recorded = session.digests.iter().fold(Recorded::default(), |all, digest| all.and(digest.recorded));
        let threads = threads_in_order(session);
        let agents: FxHashMap<_, _> =
            threads.iter().filter_map(|(_, thread)| Some((&thread.subagent_id, thread.agent.as_ref()?))).collect();

        let mut counts = FxHashMap::<&Thing, ThingCount>::default();
        for (digest, thread) in threads {
            let replayed = self.replay_thread(digest, thread);
            for (thing, count) in digest.things.iter().zip(&replayed.counts) {
                if !count.is_empty() {
                    counts.entry(thing).or_default().add(count);
                }
            }
            let Some(time) = replayed.start else { continue };
            let is_subagent = thread.subagent_id.is_some();
            let agent = agents.get(&thread.subagent_id).copied();
            let is_new = self.count_thread(session, thread, recorded);
            // A subagent's request shows that the project had one, but starts no session.
            tally.latest_start = tally.latest_start.max(if is_subagent { 1 } else { time });
            if let Some(agent) = agent {
                let spawns = Spawns { count: usize::from(is_new), input_tokens: replayed.input_tokens };
                let spawn = ThingCount { spawns, last_used: time, ..ThingCount::default() };
                tally.counts.entry(Thing::new(Sort::Agent, agent)).or_default().add(&spawn);
            }
            if !recorded.everything {
                let agent = agent.cloned();
                tally.gaps.push(RecordingGap { recorded, time, requests: replayed.requests, is_subagent, agent });
            }
        }
        for (thing, count) in counts {
            let count = ThingCount { sessions: usize::from(count.carried.requests > 0), ..count };
            tally.counts.entry(in_project(thing, session)).or_default().add(&count);
        }
    }

    /// Adds the thread to the totals unless it is in them, and returns whether it was new.
    fn count_thread(&mut self, session: &RecordedSession<'a>, thread: &'a Thread, recorded: Recorded) -> bool {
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

    fn replay_thread(&mut self, digest: &Digest, thread: &Thread) -> ReplayedThread {
        let mut window = ReplayedWindow::new(digest.things.len());
        let counts = vec![ThingCount::default(); digest.things.len()];
        let mut replayed = ReplayedThread { counts, ..ReplayedThread::default() };
        for event in thread.events.iter() {
            if event.id_and_time().is_some_and(|(_, time)| u64::from(time) < self.since) {
                continue;
            }
            match event {
                ThreadEvent::Attached { thing, tokens } => window.attach(thing, tokens),
                ThreadEvent::Compaction => window.compact(),
                ThreadEvent::InPrompt { thing, tokens } => window.add_to_prompt(thing, tokens),
                ThreadEvent::NewPrompt => window.clear_prompt(),
                ThreadEvent::Request { id, time, input, output, is_older_model } => {
                    let sighting = self.repeats.see_request(id, BilledTokens { input, output });
                    replayed.start.get_or_insert(time);
                    replayed.input_tokens += sighting.added.input as usize;
                    self.totals.output_tokens += sighting.added.output as usize;
                    if sighting.is_first {
                        window.send(time, is_older_model);
                    }
                }
                ThreadEvent::Used { id, time, thing } if self.repeats.see_event(id) => {
                    let count = &mut replayed.counts[thing as usize];
                    count.uses += 1;
                    count.last_used = count.last_used.max(time);
                }
                ThreadEvent::Failed { id, time, thing } if self.repeats.see_event(id) => {
                    let count = &mut replayed.counts[thing as usize];
                    count.failures += 1;
                    count.last_failed = count.last_failed.max(time);
                }
                ThreadEvent::Took { id, thing, milliseconds, .. } if self.repeats.see_event(id) => {
                    let timing = &mut replayed.counts[thing as usize].timing;
                    timing.runs += 1;
                    timing.total_ms += milliseconds as usize;
                    timing.longest_ms = timing.longest_ms.max(milliseconds as usize);
                }
                ThreadEvent::CallFailed { id, thing, .. } if self.repeats.see_event(id) => {
                    replayed.counts[thing as usize].failed_calls += 1;
                }
                // Another transcript had a copy of the event, and that has been counted.
                ThreadEvent::Used { .. }
                | ThreadEvent::Failed { .. }
                | ThreadEvent::CallFailed { .. }
                | ThreadEvent::Took { .. } => {}
            }
        }
        replayed.requests = window.requests;
        self.totals.requests += window.requests.total();
        self.totals.input_tokens += replayed.input_tokens;
        for (count, carried) in replayed.counts.iter_mut().zip(window.close()) {
            count.carried = carried;
        }
        replayed
    }
}

/// Returns each digest's own thread before any that is relayed in another's, since a subagent's own transcript knows
/// its window, and its parent's copy doesn't.
fn threads_in_order<'a>(session: &RecordedSession<'a>) -> Vec<(&'a Digest, &'a Thread)> {
    let mut threads: Vec<_> = session.digests.iter().map(|&digest| (digest, &digest.threads[0])).collect();
    for &digest in &session.digests {
        threads.extend(digest.threads[1..].iter().map(|thread| (digest, thread)));
    }
    threads
}

/// Returns the thing as the project knows it: a worktree's file stands for the project's own.
fn in_project(thing: &Thing, session: &RecordedSession) -> Thing {
    match Utf8Path::new(&thing.name).strip_prefix(session.checkout) {
        Ok(inside) if thing.sort == Sort::File => Thing::new(Sort::File, session.project.join(inside).as_str()),
        _ => thing.clone(),
    }
}
