//! Names in a message: lists of them, and near misses.

use ctxc_common::messages;
use ctxc_common::text::Text;
use ctxc_project::claude::wiring::Wiring;
use ctxc_syntax::text::source::excerpt;

/// The normalised Levenshtein likeness from which one name is taken for another, mistyped.
pub(crate) const LIKELY_TYPO: f64 = 0.75;
const MIN_TYPO_LENGTH: usize = 4;
const MAX_QUOTED: usize = 100;
const SHOWN: usize = 12;

/// Up to a dozen, then how many more there are.
pub(crate) fn name_list<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> Text {
    let more = names.len().saturating_sub(SHOWN);
    let shown = names.take(SHOWN).collect::<Vec<_>>().join(", ");
    if more == 0 { shown.into() } else { and_more(shown, more) }
}

/// For a character that can't be seen, or told from another.
pub(crate) fn code_point(character: char) -> String {
    format!("U+{:04X}", u32::from(character))
}

/// A part of a setting, short and without what may be a secret.
pub(crate) fn quotable(text: &str) -> String {
    excerpt(text, MAX_QUOTED)
}

/// In lower case, and without `-` and `_`.
pub(crate) fn letters(key: &str) -> String {
    let mut letters = key.to_ascii_lowercase();
    letters.retain(|c| !matches!(c, '-' | '_'));
    letters
}

/// Spelt as tools are, and close to none that is or was one. `EditWrite` and `WriteFile` are close to `Write`.
pub(crate) fn may_be_newer_tool(name: &str, known: &Wiring) -> bool {
    let is_made_of_known = |first: &str| {
        name.strip_prefix(first).is_some_and(|rest| known.is_tool(rest) || matches!(rest, "File" | "Files" | "Tool"))
    };
    name.len() >= MIN_TYPO_LENGTH
        && ctxc_common::pattern!("^(?:[A-Z]+[a-z0-9]*)+$").is_match(name)
        && near_miss(name, known.tool_names().chain(known.former_tools.iter())).is_none()
        && !known.tool_names().any(is_made_of_known)
}

/// The known name that another misses by its case, its dashes or one letter.
pub(crate) fn near_miss<'k>(name: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    let name = letters(name);
    let distance = |known: &str| {
        let known = letters(known);
        let may_be_typo =
            name.len() >= MIN_TYPO_LENGTH && name.len().abs_diff(known.len()) <= 1 && name.get(..1) == known.get(..1);
        if may_be_typo { strsim::osa_distance(&name, &known) } else { 2 * usize::from(name != known) }
    };
    known.map(|known| (distance(known), known)).filter(|(distance, _)| *distance <= 1).min().map(|(_, known)| known)
}

messages! {
    pub write(form) { en: "Write `{form}`.", ko: "`{form}` 형태로 쓰세요.", ja: "`{form}` と書いてください。", zh: "请写成 `{form}`。" }
    and_more(names, more) {
        en: "{names} and {more} more",
        ko: "{names} 외 {more}개",
        ja: "{names} ほか {more} 件",
        zh: "{names} 及另外 {more} 个",
    }
}
