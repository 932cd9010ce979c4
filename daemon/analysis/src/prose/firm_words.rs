//! The words that tell an order or a preference from a remark.

use ctxc_common::pattern;

/// Whether the text says must, should, never or always, in any of the four languages.
pub(crate) fn has_firm_words(text: &str) -> bool {
    pattern!(
        r"\b(?:must|should|never|always|mustn|shouldn)\b",
        "|반드시|필수|금지|절대|항상|야 한다|야 합니다|야 함|지 마|안 된다|안 됩니다",
        "|必ず|必須|禁止|絶対|常に|決して|べき|なければ|てはいけ|てはなら|ないこと|すること",
        "|必须|务必|应该|应当|始终|总是|永远|绝不|不得|严禁|不要|切勿|一定要|務必|應該",
    )
    .is_match(&text.to_ascii_lowercase())
}
