//! Which findings a change has brought. One that only moved, with its lines or its file, isn't new.

use camino::Utf8Path;
use ctxc_project::fs::{FileSystem, Files, MAX_BYTES, Record};
use ctxc_syntax::text::source::decoded;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::{About, Reported};

/// As for git, a file that keeps this share of its lines is the same file.
const SAME_FILE_PERCENT: usize = 50;
/// How many old findings are tried for a new one, since each is compared line by line.
const MAX_CANDIDATES: usize = 200;

/// The findings of the work tree or of one revision, and its files.
#[derive(Clone, Copy)]
pub(super) struct JudgedFiles<'a> {
    pub findings: &'a [Reported<'a>],
    pub fs: &'a dyn FileSystem,
}

/// Returns for each finding of `now` whether it is new. Each finding of `base` accounts for one at most.
pub(super) fn are_new<'a>(now: JudgedFiles<'a>, base: JudgedFiles<'a>) -> Vec<bool> {
    let mut unclaimed = FxHashMap::<_, Vec<_>>::default();
    for old in base.findings {
        unclaimed.entry((old.rule, &old.finding.about, blamed_file(old))).or_default().push(old);
    }
    let mut are_new = Vec::with_capacity(now.findings.len());
    for found in now.findings {
        let in_same_file = unclaimed.get_mut(&(found.rule, &found.finding.about, blamed_file(found)));
        are_new.push(in_same_file.is_none_or(|candidates| !claim(candidates, found, |_| true)));
    }

    let mut elsewhere = FxHashMap::<_, Vec<_>>::default();
    let mut left: Vec<_> = unclaimed.into_values().flatten().collect();
    left.sort_by_key(|old| (&old.finding.place.path, old.finding.place.lines.first));
    for old in left {
        elsewhere.entry((old.rule, &old.finding.about)).or_default().push(old);
    }
    let mut now_texts = TextsByPath::new(now.fs);
    let mut base_texts = TextsByPath::new(base.fs);
    for (found, is_new) in now.findings.iter().zip(&mut are_new) {
        if *is_new && let Some(candidates) = elsewhere.get_mut(&(found.rule, &found.finding.about)) {
            *is_new = !claim(candidates, found, |old| has_moved(old, found, &mut base_texts, &mut now_texts));
        }
    }
    are_new
}

/// Returns the file that a finding is about, or `None` if it is about the whole project.
fn blamed_file<'a>(found: &Reported<'a>) -> Option<&'a Utf8Path> {
    if found.finding.about == About::Project { None } else { Some(&found.finding.place.path) }
}

/// Removes the first candidate that fits, and returns whether there was one. A finding that has become graver is new.
fn claim<'a>(
    candidates: &mut Vec<&Reported<'a>>,
    found: &Reported,
    mut fits: impl FnMut(&Reported<'a>) -> bool,
) -> bool {
    let mut tried = candidates.iter().take(MAX_CANDIDATES);
    let Some(position) = tried.position(|old| old.severity() <= found.severity() && fits(old)) else { return false };
    candidates.remove(position);
    true
}

fn has_moved<'a>(
    old: &Reported<'a>,
    found: &Reported<'a>,
    base: &mut TextsByPath<'a>,
    now: &mut TextsByPath<'a>,
) -> bool {
    let from = &old.finding.place;
    let to = &found.finding.place;
    let may_be_renamed = now.get(&from.path).is_none() && base.get(&to.path).is_none();
    let Some(before) = base.get(&from.path) else { return false };
    let Some(after) = now.get(&to.path) else { return false };
    let is_same_line =
        found.finding.about != About::File && bare_line(before, from.lines.first) == bare_line(after, to.lines.first);
    is_same_line || may_be_renamed && is_alike(before, after)
}

/// Returns a line without its indent, and without the comma that a JSON value has only before another.
fn bare_line(text: &str, number: usize) -> Option<&str> {
    Some(text.lines().nth(number - 1)?.trim().trim_end_matches(','))
}

fn is_alike(before: &str, after: &str) -> bool {
    let before = distinct_lines(before);
    let after = distinct_lines(after);
    before.intersection(&after).count() * 100 >= before.len().max(after.len()) * SAME_FILE_PERCENT
}

fn distinct_lines(text: &str) -> FxHashSet<&str> {
    text.lines().map(str::trim).filter(|line| !matches!(*line, "" | "---")).collect()
}

/// The texts of files, each read once.
struct TextsByPath<'a> {
    fs: &'a dyn FileSystem,
    by_path: FxHashMap<&'a Utf8Path, Option<String>>,
}

impl<'a> TextsByPath<'a> {
    fn new(fs: &'a dyn FileSystem) -> Self {
        Self { fs, by_path: FxHashMap::default() }
    }

    fn get(&mut self, path: &'a Utf8Path) -> Option<&str> {
        self.by_path.entry(path).or_insert_with(|| read(self.fs, path)).as_deref()
    }
}

/// Returns a file's text, or the names in a folder, one to a line.
fn read(fs: &dyn FileSystem, path: &Utf8Path) -> Option<String> {
    let found = Files::new(fs, (), Record::default()).find(path).ok()?;
    if found.is_dir {
        return Some(fs.list(&found.real).ok()?.into_iter().map(|entry| entry.name + "\n").collect());
    }
    Some(decoded(&fs.read(&found.real, MAX_BYTES).ok()?))
}
