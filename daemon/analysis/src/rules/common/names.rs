//! Names in a message: lists of them, and near misses.

use ctxc_common::messages;
use ctxc_common::text::Text;

/// The normalised Levenshtein likeness from which one name is taken for another, mistyped.
pub(crate) const LIKELY_TYPO: f64 = 0.75;
const SHOWN: usize = 12;

/// Up to a dozen, then how many more there are.
pub(crate) fn name_list<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> Text {
    let more = names.len().saturating_sub(SHOWN);
    let shown = names.take(SHOWN).collect::<Vec<_>>().join(", ");
    if more == 0 { shown.into() } else { and_more(shown, more) }
}

messages! {
    and_more(names, more) {
        en: "{names} and {more} more",
        ko: "{names} 외 {more}개",
        ja: "{names} ほか {more} 件",
        zh: "{names} 及另外 {more} 个",
    }
}
