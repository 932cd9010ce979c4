//! Each project's changes, in a file of its own.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use ctxc_analysis::{Disk, Snapshot};
use ctxc_proto::history::{Breakage, Cause, Change, Event, MAX_EVENTS, PluginEvent, delta};
use ctxc_proto::request::Launch;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::store::known::MAX_PROJECTS;
use crate::store::state_file::{DAY, StateFile, now};

const MAX_FILES_PER_EVENT: usize = 10;

#[derive(Default, Serialize, Deserialize)]
struct Content {
    events: Vec<Event>,
}

impl StateFile for Content {
    const FORMAT: u32 = 1;
}

pub struct Histories {
    dir: PathBuf,
}

impl Histories {
    pub fn new(dir: PathBuf) -> Self {
        Self { dir }
    }

    /// One per folder and Claude Code profile. The name is part of the format.
    fn path(&self, Launch { dir, env }: &Launch) -> PathBuf {
        let profile = env.config_dir.as_ref().or(env.home.as_ref()).map_or("", |profile| profile.as_str());
        self.dir.join(format!("{:016x}.json", xxh3_64(format!("{dir}\0{profile}").as_bytes())))
    }

    pub fn read(&self, launch: &Launch) -> Result<Vec<Event>> {
        Ok(Content::read(&self.path(launch))?.events)
    }

    pub fn append(&self, launch: &Launch, event: Event) -> Result<()> {
        Content::update(&self.path(launch), |Content { events }| {
            add(events, event);
            events.drain(..events.len().saturating_sub(MAX_EVENTS));
        })
    }

    /// The history of a project that was dropped stays for its return, until there are more
    /// histories than there can be projects. Then the one that changed longest ago goes.
    pub fn trim(&self, known: &[Launch]) {
        let paths = fs::read_dir(&self.dir).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|end| end == "json")).collect();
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
    // Shells whose environments differ a little each see the same edit.
    let is_repeat = |last: &Event| *last == Event { time: last.time, ..event.clone() } && event.time <= last.time + 1;
    // So does the daemon of another host, however much later.
    let is_known = |last: &Event| {
        (last.score, last.always_tokens, last.silent_failures)
            == (event.score, event.always_tokens, event.silent_failures)
            && (event.score_delta, event.always_delta) != (0, 0)
    };
    if events.last().is_some_and(|last| is_repeat(last) || is_known(last)) {
        return;
    }
    // A day's switching between models is one event, so that it can't push out the edits.
    if event.cause == Cause::Model
        && let Some(last) = events.pop_if(|last| last.cause == Cause::Model && event.time < last.time + DAY)
    {
        event.model_changed |= last.model_changed;
        event.claude_code_version = event.claude_code_version.or(last.claude_code_version);
        event.score_delta += last.score_delta;
        event.always_delta += last.always_delta;
        // What the other model's window broke is mended by going back.
        event.broke.retain(|fault| !last.mended.contains(fault));
        event.mended.retain(|fault| !last.broke.contains(fault));
        if (event.score_delta, event.always_delta) == (0, 0) && event.broke.is_empty() && event.mended.is_empty() {
            return;
        }
    }
    events.push(event);
}

fn unexplained(current: &Snapshot, cause: Cause, (score, always_tokens): (usize, usize)) -> Event {
    let summary = &current.summary;
    Event {
        project: summary.project.clone(),
        time: now(),
        cause,
        score: summary.totals.score,
        score_delta: delta(score, summary.totals.score),
        always_tokens: summary.totals.always_tokens,
        always_delta: delta(always_tokens, summary.totals.always_tokens),
        cost: summary.cost,
        files: Vec::new(),
        more_files: 0,
        plugins: Vec::new(),
        claude_code_version: None,
        model_changed: false,
        silent_failures: Some(summary.silent_failures),
        broke: Vec::new(),
        mended: Vec::new(),
    }
}

fn numbers(snapshot: &Snapshot) -> (usize, usize) {
    (snapshot.summary.totals.score, snapshot.summary.totals.always_tokens)
}

/// `None` when nothing changed that a user would call a change.
pub fn between(earlier: &Snapshot, current: &Snapshot) -> Option<Event> {
    let moved = numbers(earlier) != numbers(current);
    let (mut files, mut plugins) = (current.changes_since(earlier, &Disk), current.plugin_changes_since(earlier));
    if !current.is_counted_like(earlier) {
        files.retain(|file| file.change != Change::Affected);
        plugins.retain(|plugin| plugin.change != PluginEvent::Affected);
    }
    let (broke, mended) = (breakages(current, earlier), breakages(earlier, current));
    let is_explained = !files.is_empty() || !plugins.is_empty();
    let cause = if current.is_counted_like(earlier) || is_explained { Cause::Edit } else { Cause::Model };
    let more_files = files.len().saturating_sub(MAX_FILES_PER_EVENT);
    files.truncate(MAX_FILES_PER_EVENT);
    let version = &current.summary.claude_code_version;
    let claude_code_version = (*version != earlier.summary.claude_code_version).then(|| version.clone());
    let event = unexplained(current, cause, numbers(earlier));
    let is_news = moved || is_explained || !broke.is_empty() || !mended.is_empty();
    is_news.then_some(Event {
        files,
        more_files,
        plugins,
        claude_code_version,
        model_changed: !current.has_model_like(earlier),
        broke,
        mended,
        ..event
    })
}

fn breakages(snapshot: &Snapshot, other: &Snapshot) -> Vec<Breakage> {
    let first = snapshot.broken_beyond(other).into_iter().take(MAX_FILES_PER_EVENT);
    first.map(|fault| Breakage { rule: fault.rule.clone(), location: fault.location.clone() }).collect()
}

/// With no earlier snapshot, the last event still gives the size of a change, though not its files.
pub fn following(last: Option<&Event>, current: &Snapshot) -> Option<Event> {
    let Some(last) = last else { return Some(unexplained(current, Cause::FirstSeen, numbers(current))) };
    let before = (last.score, last.always_tokens);
    let has_moved = before != numbers(current)
        || last.silent_failures.is_some_and(|count| count != current.summary.silent_failures);
    has_moved.then(|| unexplained(current, Cause::Edit, before))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::test_project::TestProject;

    fn event(time: u64, cause: Cause, before: usize, after: usize) -> Event {
        Event { time, ..unexplained(&TestProject::new().with_tokens(after), cause, (0, before)) }
    }

    #[test]
    fn an_edit_names_its_file_and_no_change_is_no_event() {
        let project = TestProject::new();
        let (earlier, current) = (project.with_tokens(10), project.with_tokens(30));
        let event = between(&earlier, &current).unwrap();
        assert_eq!((event.cause, event.always_delta), (Cause::Edit, 20));
        assert_eq!((event.files[0].path.file_name(), event.files[0].change), (Some("CLAUDE.md"), Change::Edited));
        assert_eq!(between(&current, &current), None);
    }

    #[test]
    fn another_way_of_counting_is_put_down_to_the_model() {
        let mut project = TestProject::new();
        let earlier = project.with_tokens(100);
        project.preferences.model_flag = Some("claude-haiku-4-5".into());
        let event = between(&earlier, &project.with_tokens(100)).unwrap();
        assert_eq!((event.cause, event.files.len()), (Cause::Model, 0));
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
