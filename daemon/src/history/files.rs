//! `history/`: each project's events, in a file of its own.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use ctxc_proto::history::{Cause, Event, MAX_EVENTS};
use ctxc_proto::request::Launch;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::store::clock::DAY;
use crate::store::known::MAX_PROJECTS;
use crate::store::state_file::StateFile;

#[derive(Default, Serialize, Deserialize)]
struct HistoryFile {
    events: Vec<Event>,
}

impl StateFile for HistoryFile {
    const FORMAT: u32 = 1;
}

pub struct Histories {
    dir: PathBuf,
}

impl Histories {
    pub fn new(dir: PathBuf) -> Self {
        Self { dir }
    }

    /// There is one file for each folder and Claude Code profile. Its name is part of the stored format.
    fn path(&self, Launch { dir, env }: &Launch) -> PathBuf {
        let profile = env.config_dir.as_ref().or(env.home.as_ref()).map_or("", |profile| profile.as_str());
        let hash = xxh3_64(format!("{dir}\0{profile}").as_bytes());
        self.dir.join(format!("{hash:016x}.json"))
    }

    pub fn read(&self, launch: &Launch) -> Result<Vec<Event>> {
        Ok(HistoryFile::read(&self.path(launch))?.events)
    }

    pub fn append(&self, launch: &Launch, event: Event) -> Result<()> {
        HistoryFile::update(&self.path(launch), |HistoryFile { events }| {
            add(events, event);
            events.drain(..events.len().saturating_sub(MAX_EVENTS));
        })
    }

    /// The history of a project that was dropped stays for its return, until there are more
    /// histories than there can be projects. Then the history that changed longest ago goes.
    pub fn trim(&self, known: &[Launch]) {
        let Ok(entries) = fs::read_dir(&self.dir) else { return };
        let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
        let surplus = paths.len().saturating_sub(MAX_PROJECTS);
        if surplus == 0 {
            return;
        }
        let in_use: Vec<_> = known.iter().map(|launch| self.path(launch)).collect();
        paths.retain(|path| !in_use.contains(path));
        paths.sort_by_cached_key(|path| path.metadata().and_then(|file| file.modified()).ok());
        for path in paths.iter().take(surplus) {
            let _ = fs::remove_file(path);
        }
    }
}

fn add(events: &mut Vec<Event>, mut event: Event) {
    if events.last().is_some_and(|last| is_repeat(last, &event) || is_already_reached(last, &event)) {
        return;
    }
    // A day's switching between models is one event, so that it can't push out the edits.
    if event.cause == Cause::Model
        && let Some(last) = events.pop_if(|last| last.cause == Cause::Model && event.time < last.time + DAY)
    {
        merge_model_switch(&mut event, last);
        if !moves_numbers(&event) && event.broke.is_empty() && event.mended.is_empty() {
            return;
        }
    }
    events.push(event);
}

/// Shells whose environments differ a little each see the same edit, within a second.
fn is_repeat(last: &Event, event: &Event) -> bool {
    event.time <= last.time + 1 && *last == Event { time: last.time, ..event.clone() }
}

/// The daemon of another host sees the same edit too, however much later. Its event leads to the numbers that the
/// history already has.
fn is_already_reached(last: &Event, event: &Event) -> bool {
    moves_numbers(event)
        && last.score == event.score
        && last.always_tokens == event.always_tokens
        && last.silent_failures == event.silent_failures
}

fn moves_numbers(event: &Event) -> bool {
    event.score_delta != 0 || event.always_delta != 0
}

fn merge_model_switch(event: &mut Event, earlier: Event) {
    event.model_changed |= earlier.model_changed;
    if event.claude_code_version.is_none() {
        event.claude_code_version = earlier.claude_code_version;
    }
    event.score_delta += earlier.score_delta;
    event.always_delta += earlier.always_delta;
    // What the other model's window broke is mended by going back.
    event.broke.retain(|fault| !earlier.mended.contains(fault));
    event.mended.retain(|fault| !earlier.broke.contains(fault));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::events;
    use crate::history::test_project::TestProject;

    fn event(time: u64, cause: Cause, tokens_before: usize, tokens_after: usize) -> Event {
        let project = TestProject::new();
        let change = events::between(&project.with_tokens(tokens_before), &project.with_tokens(tokens_after));
        Event { time, cause, ..change.unwrap() }
    }

    #[test]
    fn an_edit_that_two_daemons_see_is_one_event() {
        let mut events = Vec::new();
        add(&mut events, event(0, Cause::Edit, 10, 30));
        add(&mut events, event(DAY, Cause::Edit, 10, 30));
        assert_eq!(events.len(), 1);
    }

    #[test]
    fn switching_models_and_back_leaves_an_event_only_after_a_day() {
        for (back_at, left) in [(DAY - 1, 0), (DAY, 2)] {
            let mut events = Vec::new();
            add(&mut events, Event { score_delta: 0, ..event(0, Cause::Model, 100, 70) });
            add(&mut events, Event { score_delta: 0, ..event(back_at, Cause::Model, 70, 100) });
            assert_eq!(events.len(), left);
        }
    }
}
