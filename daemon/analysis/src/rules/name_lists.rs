//! Pieces of messages that many rules use: lists of names, and advice on how to write something.

use ctxc_common::messages;
use ctxc_common::text::Text;

const MAX_SHOWN: usize = 12;

/// Lists up to a dozen names, and then says how many more there are.
pub(crate) fn name_list<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> Text {
    let more = names.len().saturating_sub(MAX_SHOWN);
    let shown = names.take(MAX_SHOWN).collect::<Vec<_>>().join(", ");
    if more == 0 { shown.into() } else { and_more(shown, more) }
}

/// Names a character that can't be seen, or told from another.
pub(crate) fn code_point(character: char) -> String {
    format!("U+{:04X}", u32::from(character))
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
