//! Moving skills and other whole files, with their links and those that lead to them.

use std::collections::BTreeSet;

use camino::Utf8PathBuf;
use ctxc_project::fs::Found;
use ctxc_syntax::text::splice::spliced;
use rustc_hash::FxHashMap;

use crate::fix::links::mentions::repointings;
use crate::fix::{Editor, FileEdit};

pub(crate) struct FileMove {
    pub from: Utf8PathBuf,
    pub to: Utf8PathBuf,
}

/// Returns the edits that make these moves. `change` takes and returns each moved text without its byte order mark.
pub(crate) fn edits(
    editor: &Editor,
    moves: &[&FileMove],
    change: impl Fn(&str) -> Option<String>,
) -> Option<Vec<FileEdit>> {
    let new_places: FxHashMap<_, _> = moves.iter().map(|FileMove { from, to }| (&**from, &**to)).collect();
    let root = editor.loaded.root();
    let mut edits = Vec::new();
    let mut removals = Vec::new();
    for FileMove { from, to } in moves {
        if !editor.is_free(to) {
            return None;
        }
        let text = editor.text(from)?;
        let changed = change(text.body())?;
        let repointed = spliced(&changed, &repointings(&changed, from, root, &new_places));
        let moved = editor.links.relinked(&repointed, from, to);
        edits.push(FileEdit::Create { path: to.clone(), text: text.with_body(&moved), source: Some(from.clone()) });
        removals.push(FileEdit::Delete { path: from.clone(), text });
    }
    // The new files come first, so that some file holds each text at every moment.
    edits.append(&mut removals);
    let others: BTreeSet<_> = moves.iter().flat_map(|moved| editor.files_naming(&moved.from)).collect();
    for other in others.into_iter().filter(|other| !new_places.contains_key(other)) {
        let file = Found::real_file(other);
        edits.push(editor.rewrite(&file, |text| Some(spliced(text, &repointings(text, other, root, &new_places))))?);
    }
    Some(edits)
}
