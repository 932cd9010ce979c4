//! Moving skills and other whole files, with their links and those that lead to them.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_project::fs::Found;
use ctxc_syntax::text::splice::spliced;
use rustc_hash::FxHashMap;

use crate::fix::links::mentions::repointings;
use crate::fix::links::relinked;
use crate::fix::{Edit, Editor};

pub(crate) struct Move {
    pub from: Utf8PathBuf,
    pub to: Utf8PathBuf,
}

/// `change` gets and gives each moved text without its byte order mark.
pub(crate) fn edits(editor: &Editor, moves: &[&Move], change: impl Fn(&str) -> Option<String>) -> Option<Vec<Edit>> {
    let new_places: FxHashMap<_, _> = moves.iter().map(|Move { from, to }| (&**from, &**to)).collect();
    let mended =
        |path: &Utf8Path, text: &str| spliced(text, &repointings(text, path, editor.loaded.root(), &new_places));
    // New files first, so that the text is never in no file.
    let (mut edits, mut removals) = (Vec::new(), Vec::new());
    for Move { from, to } in moves {
        if !editor.is_free(to) {
            return None;
        }
        let text = editor.text(from)?;
        let moved = relinked(editor, &mended(from, &change(text.body())?), from, to);
        edits.push(Edit::Create { path: to.clone(), text: text.with_body(&moved), source: Some(from.clone()) });
        removals.push(Edit::Delete { path: from.clone(), text });
    }
    edits.append(&mut removals);
    let others: BTreeSet<_> = moves.iter().flat_map(|one| editor.naming(&one.from)).collect();
    for other in others.into_iter().filter(|other| !new_places.contains_key(other)) {
        edits.push(editor.rewrite(&Found::real_file(other), |text| Some(mended(other, text)))?);
    }
    Some(edits)
}
