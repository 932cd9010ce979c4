//! Signs that a section is also needed with code that would not bring it back. Each is returned as the doubt to show.

use std::collections::BTreeSet;

use super::{Passage, Patterns};
use crate::fix::Editor;
use crate::fix::identifiers::{self, IdentifierIndex};
use crate::fix::layout::is_test;

const SEVERAL_ORDERS: usize = 3;
/// A single identifier is often a library's, as `localStorage` is.
const SEVERAL_IDENTIFIERS: usize = 2;
/// A percentage of the identifiers that both the section and the source have.
const MANY_IDENTIFIERS: usize = 20;

/// Returns the first sign that the section is needed outside `patterns`. A whole file has no such doubt, since its
/// author has set it apart.
pub(super) fn doubt(editor: &Editor, passage: &Passage, patterns: &Patterns) -> Option<String> {
    passage.chapter.as_ref()?;
    let text = passage.own_text();
    let orders = passage.found_orders();
    if orders.len() >= SEVERAL_ORDERS
        && let Some(doubt) = names_other_package(editor, text, patterns)
    {
        return Some(doubt);
    }
    let given = identifiers::given_in(text);
    if given.is_empty() {
        return None;
    }
    let search = IdentifierSearch {
        index: editor.safety.indexes.identifiers(&editor.loaded.instructions),
        is_inside: &patterns.matcher(),
    };
    let ordered = orders.iter().flat_map(|order| identifiers::given_in(&order.quote)).collect();
    search.describes_other_code(&given).or_else(|| search.orders_other_code(&ordered))
}

/// A section on the backend often binds its clients too, as in "Regenerate the web client after a change".
fn names_other_package(editor: &Editor, text: &str, folders: &Patterns) -> Option<String> {
    if !folders.are_folders() {
        return None;
    }
    let named = editor.safety.indexes.layout().packages_named_in(text);
    let other = named
        .into_iter()
        .find(|package| !folders.cover(package) && !folders.iter().any(|folder| folder.starts_with(package)))?;
    Some(format!("It also speaks of `{other}`, where its orders would not load."))
}

/// Looks for identifiers in the source, on both sides of the patterns.
struct IdentifierSearch<'a> {
    index: &'a IdentifierIndex,
    is_inside: &'a dyn Fn(&str) -> bool,
}

impl IdentifierSearch<'_> {
    /// A heading may name a feature's main folder, while the section follows that feature through the whole project.
    fn describes_other_code(&self, given: &BTreeSet<&str>) -> Option<String> {
        let mut found = 0;
        let mut only_outside = Vec::new();
        for identifier in given {
            let files = self.index.files_having(identifier);
            let Some(file) = files.iter().min() else { continue };
            found += 1;
            if !files.iter().any(|file| (self.is_inside)(file)) {
                only_outside.push((identifier, file));
            }
        }
        let (example, file) = only_outside.first()?;
        let count = only_outside.len();
        if count * 100 < found * MANY_IDENTIFIERS {
            return None;
        }
        Some(format!(
            "It is also about code that would not bring it back: {count} of the {found} identifiers that it shares with the source \
            are only there, as `{example}` is in {file}."
        ))
    }

    /// "Always go through `chargeCard`" is for the callers of a folder's code, more than for that folder.
    /// Its tests use its identifiers wherever they lie, and so show nothing.
    fn orders_other_code(&self, ordered: &BTreeSet<&str>) -> Option<String> {
        let mut used_outside = Vec::new();
        for identifier in ordered {
            let files = self.index.files_having(identifier).iter();
            if let Some(file) = files.filter(|file| !(self.is_inside)(file) && !is_test(file)).min() {
                used_outside.push((identifier, file));
            }
        }
        let count = used_outside.len();
        if count < SEVERAL_IDENTIFIERS {
            return None;
        }
        let (example, file) = used_outside[0];
        Some(format!(
            "Its orders may also be for code that would not bring it back: {count} identifiers in them are used there, \
            as `{example}` is in {file}."
        ))
    }
}
