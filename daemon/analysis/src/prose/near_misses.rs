//! Finding the known name that a mistyped one stands for.

use ctxc_common::pattern;
use ctxc_project::claude::wiring::Wiring;

/// The normalised Levenshtein likeness from which one name is taken for another, mistyped.
pub(crate) const LIKELY_TYPO: f64 = 0.75;
const MIN_TYPO_LENGTH: usize = 4;

/// Returns the name in lower case, and without `-` and `_`.
pub(crate) fn letters(key: &str) -> String {
    let mut letters = key.to_ascii_lowercase();
    letters.retain(|c| !matches!(c, '-' | '_'));
    letters
}

/// Whether the name is spelt as tools are, and is close to none that is or was one. `EditWrite` and `WriteFile` count
/// as close to `Write`.
pub(crate) fn may_be_newer_tool(name: &str, known: &Wiring) -> bool {
    name.len() >= MIN_TYPO_LENGTH
        && pattern!("^(?:[A-Z]+[a-z0-9]*)+$").is_match(name)
        && near_miss(name, known.tool_names().chain(known.former_tools.iter())).is_none()
        && !is_made_of_known_tools(name, known)
}

fn is_made_of_known_tools(name: &str, known: &Wiring) -> bool {
    let mut endings = known.tool_names().filter_map(|tool| name.strip_prefix(tool));
    endings.any(|ending| known.is_tool(ending) || matches!(ending, "File" | "Files" | "Tool"))
}

/// Returns the known name that `name` misses by its case, its dashes or one letter.
pub(crate) fn near_miss<'k>(name: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    let name = letters(name);
    let close = known.filter_map(|known| Some((typos_between(&name, &letters(known))?, known)));
    close.min().map(|(_, known)| known)
}

/// Returns 0 for equal names, 1 for names that one slip of the hand sets apart, and otherwise `None`.
fn typos_between(name: &str, known: &str) -> Option<usize> {
    if name == known {
        return Some(0);
    }
    let may_be_typo =
        name.len() >= MIN_TYPO_LENGTH && name.len().abs_diff(known.len()) <= 1 && name.get(..1) == known.get(..1);
    if may_be_typo && strsim::osa_distance(name, known) == 1 { Some(1) } else { None }
}
