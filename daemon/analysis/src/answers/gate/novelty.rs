//! Which findings a change has brought. One that only moved, with its lines or its file, isn't new.

use camino::Utf8Path;
use ctxc_project::documents::MAX_BYTES;
use ctxc_project::fs::{FileSystem, Files, Record};
use ctxc_syntax::text::source::decoded;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::{About, Reported};

/// As for git, a file that keeps this share of its lines is the same file.
const SAME_FILE_PERCENT: usize = 50;
/// Each is compared line by line.
const MAX_CANDIDATES: usize = 200;

type Side<'a> = (&'a [Reported<'a>], &'a dyn FileSystem);

/// For each finding of `now`. Each of the base's accounts for one at most.
pub(super) fn are_new<'a>((now, now_fs): Side<'a>, (then, then_fs): Side<'a>) -> Vec<bool> {
    let mut unclaimed = FxHashMap::<_, Vec<_>>::default();
    for old in then {
        unclaimed.entry((old.rule, &old.finding.about, home(old))).or_default().push(old);
    }
    let mut are_new: Vec<_> = now
        .iter()
        .map(|found| {
            let same = unclaimed.get_mut(&(found.rule, &found.finding.about, home(found)));
            same.is_none_or(|same| !claim(same, found, |_| true))
        })
        .collect();

    let mut elsewhere = FxHashMap::<_, Vec<_>>::default();
    let mut left: Vec<_> = unclaimed.into_values().flatten().collect();
    left.sort_by_key(|old| (&old.finding.place.path, old.finding.place.lines.first));
    for old in left {
        elsewhere.entry((old.rule, &old.finding.about)).or_default().push(old);
    }
    let (mut now_texts, mut then_texts) = (Texts::of(now_fs), Texts::of(then_fs));
    for (found, is_new) in now.iter().zip(&mut are_new).filter(|(_, is_new)| **is_new) {
        let Some(candidates) = elsewhere.get_mut(&(found.rule, &found.finding.about)) else { continue };
        *is_new = !claim(candidates, found, |old| has_moved(old, found, &mut then_texts, &mut now_texts));
    }
    are_new
}

fn home<'a>(found: &Reported<'a>) -> Option<&'a Utf8Path> {
    (found.finding.about != About::Project).then_some(&found.finding.place.path)
}

/// Takes the first that fits. A finding that has become graver is new.
fn claim<'a>(
    candidates: &mut Vec<&Reported<'a>>,
    found: &Reported,
    mut fits: impl FnMut(&Reported<'a>) -> bool,
) -> bool {
    let position =
        candidates.iter().take(MAX_CANDIDATES).position(|old| old.severity() <= found.severity() && fits(old));
    position.map(|position| candidates.remove(position)).is_some()
}

fn has_moved<'a>(old: &Reported<'a>, found: &Reported<'a>, then: &mut Texts<'a>, now: &mut Texts<'a>) -> bool {
    let (from, to) = (&old.finding.place, &found.finding.place);
    let is_other_name = now.get(&from.path).is_none() && then.get(&to.path).is_none();
    let (Some(before), Some(after)) = (then.get(&from.path), now.get(&to.path)) else { return false };
    let line = |text: &'_ str, number: usize| {
        text.lines().nth(number - 1).map(|line| line.trim().trim_end_matches(',').to_owned())
    };
    let is_same_line =
        found.finding.about != About::File && line(before, from.lines.first) == line(after, to.lines.first);
    is_same_line || is_other_name && is_alike(before, after)
}

fn is_alike(a: &str, b: &str) -> bool {
    let [a, b] = [a, b]
        .map(|text| text.lines().map(str::trim).filter(|line| !matches!(*line, "" | "---")).collect::<FxHashSet<_>>());
    a.intersection(&b).count() * 100 >= a.len().max(b.len()) * SAME_FILE_PERCENT
}

/// Of files, each read once. That of a folder is its names.
struct Texts<'a> {
    fs: &'a dyn FileSystem,
    by_path: FxHashMap<&'a Utf8Path, Option<String>>,
}

impl<'a> Texts<'a> {
    fn of(fs: &'a dyn FileSystem) -> Self {
        Self { fs, by_path: FxHashMap::default() }
    }

    fn get(&mut self, path: &'a Utf8Path) -> Option<&str> {
        let read = || {
            let found = Files::new(self.fs, (), Record::default()).find(path).ok()?;
            if found.is_dir {
                return Some(self.fs.list(&found.real).ok()?.into_iter().map(|entry| entry.name + "\n").collect());
            }
            Some(decoded(&self.fs.read(&found.real, MAX_BYTES).ok()?))
        };
        self.by_path.entry(path).or_insert_with(read).as_deref()
    }
}
