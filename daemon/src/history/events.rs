//! Describes the step from one state of a project to the next as an event.

use ctxc_analysis::{Disk, Snapshot};
use ctxc_proto::history::{Breakage, Cause, Change, Event, PluginEvent, delta};
use ctxc_proto::summary::Summary;

use crate::store::clock::now;

const MAX_FILES_PER_EVENT: usize = 10;

/// The two numbers whose change an event reports.
#[derive(Clone, Copy, PartialEq)]
struct EventNumbers {
    score: usize,
    always_tokens: usize,
}

impl EventNumbers {
    fn from_summary(summary: &Summary) -> Self {
        Self { score: summary.totals.score, always_tokens: summary.totals.always_tokens }
    }
}

/// The event that leads from one snapshot to the other, or `None` if a user would see no change.
pub fn between(earlier: &Snapshot, current: &Snapshot) -> Option<Event> {
    let is_counted_alike = current.is_counted_like(earlier);
    let mut files = current.changes_since(earlier, &Disk);
    let mut plugins = current.plugin_changes_since(earlier);
    if !is_counted_alike {
        // Another way of counting affects every file, and so explains none.
        files.retain(|file| file.change != Change::Affected);
        plugins.retain(|plugin| plugin.change != PluginEvent::Affected);
    }
    let is_explained = !files.is_empty() || !plugins.is_empty();
    let broke = breakages(current, earlier);
    let mended = breakages(earlier, current);
    let before = EventNumbers::from_summary(&earlier.summary);
    let has_moved = before != EventNumbers::from_summary(&current.summary);
    if !has_moved && !is_explained && broke.is_empty() && mended.is_empty() {
        return None;
    }

    let cause = if is_counted_alike || is_explained { Cause::Edit } else { Cause::Model };
    let more_files = files.len().saturating_sub(MAX_FILES_PER_EVENT);
    files.truncate(MAX_FILES_PER_EVENT);
    let mut event = Event { files, more_files, plugins, broke, mended, ..unexplained(&current.summary, cause, before) };
    event.model_changed = !current.has_model_like(earlier);
    if current.summary.claude_code_version != earlier.summary.claude_code_version {
        event.claude_code_version = Some(current.summary.claude_code_version.clone());
    }
    Some(event)
}

/// The event for a project with no earlier snapshot. Its last event still gives the size of a change, though not the
/// files.
pub fn following(last: Option<&Event>, current: &Summary) -> Option<Event> {
    let numbers = EventNumbers::from_summary(current);
    let Some(last) = last else { return Some(unexplained(current, Cause::FirstSeen, numbers)) };
    let before = EventNumbers { score: last.score, always_tokens: last.always_tokens };
    if before == numbers && last.silent_failures.is_none_or(|count| count == current.silent_failures) {
        return None;
    }
    Some(unexplained(current, Cause::Edit, before))
}

/// An event that has only its numbers, and names no file, plugin or failure.
fn unexplained(current: &Summary, cause: Cause, before: EventNumbers) -> Event {
    Event {
        project: current.project.clone(),
        time: now(),
        cause,
        score: current.totals.score,
        score_delta: delta(before.score, current.totals.score),
        always_tokens: current.totals.always_tokens,
        always_delta: delta(before.always_tokens, current.totals.always_tokens),
        cost: current.cost,
        files: Vec::new(),
        more_files: 0,
        plugins: Vec::new(),
        claude_code_version: None,
        model_changed: false,
        silent_failures: Some(current.silent_failures),
        broke: Vec::new(),
        mended: Vec::new(),
    }
}

/// The first few silent failures that `snapshot` has and `other` lacks.
fn breakages(snapshot: &Snapshot, other: &Snapshot) -> Vec<Breakage> {
    let faults = snapshot.broken_beyond(other).into_iter().take(MAX_FILES_PER_EVENT);
    faults.map(|fault| Breakage { rule: fault.rule.clone(), location: fault.location.clone() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::test_project::TestProject;

    #[test]
    fn an_edit_names_its_file_and_no_change_is_no_event() {
        let project = TestProject::new();
        let earlier = project.with_tokens(10);
        let current = project.with_tokens(30);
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
}
