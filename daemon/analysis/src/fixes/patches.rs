//! Fixes that replace parts of one file, of which a file can need thousands.

use std::ops::Range;

use camino::Utf8PathBuf;

use super::{Idea, Workspace};
use crate::fs::Found;
use crate::rules::Rule;

/// A fix holds its whole file twice. Beyond this many for one file, they become one.
pub(super) const MAX_SEPARATE: usize = 8;

pub(super) struct Splice {
    /// In the text without its byte order mark.
    pub range: Range<usize>,
    pub replacement: String,
}

pub(super) struct Patch {
    /// Tells it from the file's other patches.
    pub key: String,
    pub title: String,
    pub splices: Vec<Splice>,
    pub relies_on: Vec<Utf8PathBuf>,
    pub doubts: Vec<String>,
}

/// `splices` don't overlap.
pub(super) fn spliced<'s>(text: &str, splices: impl IntoIterator<Item = &'s Splice>) -> Option<String> {
    let mut splices: Vec<_> = splices.into_iter().collect();
    splices.sort_by_key(|splice| splice.range.start);
    let (mut out, mut done) = (String::with_capacity(text.len()), 0);
    for Splice { range, replacement } in splices {
        out.extend([text.get(done..range.start)?, replacement]);
        done = range.end;
    }
    Some(out + text.get(done..)?)
}

/// `title_for` names a fix of so many patches. Those in doubt are never joined with the others.
pub(super) fn ideas<'a>(
    files: &'a Workspace,
    (rule, kind): (&'static Rule, &'static str),
    file: &'a Found,
    patches: Vec<Patch>,
    title_for: impl Fn(usize) -> String,
) -> Vec<Idea<'a>> {
    let (plain, doubted): (Vec<_>, Vec<_>) = patches.into_iter().partition(|patch| patch.doubts.is_empty());
    let patches = [("all", plain), ("all-in-doubt", doubted)].into_iter().flat_map(|(key, patches)| {
        if patches.len() > MAX_SEPARATE { vec![joined(key, title_for(patches.len()), patches)] } else { patches }
    });
    let idea = |Patch { key, title, splices, relies_on, doubts }| {
        let write_out = move || {
            let mut change = files.rewrite(file, |text| spliced(text, &splices))?;
            change.relies_on.clone_from(&relies_on);
            Some(change)
        };
        Idea { doubts, ..Idea::new(rule, kind, format!("{}:{key}", file.path), title, write_out) }
    };
    patches.map(idea).collect()
}

fn joined(key: &str, title: String, patches: Vec<Patch>) -> Patch {
    let mut all = Patch { key: key.to_owned(), title, splices: Vec::new(), relies_on: Vec::new(), doubts: Vec::new() };
    for patch in patches {
        all.splices.extend(patch.splices);
        all.relies_on.extend(patch.relies_on);
        all.doubts.extend(patch.doubts);
    }
    all.relies_on.sort();
    all.relies_on.dedup();
    all
}
