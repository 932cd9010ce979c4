//! The words by which a text says that something is gone.

use ctxc_common::pattern;

/// Whether the text, which must be in lower case, says that something was removed, renamed or given up.
///
/// A word doesn't count as a part of a path or an identifier, as in `src/legacy/` or `is_deleted`.
pub fn says_something_is_gone(text: &str) -> bool {
    let gone = pattern!(
        r"(?:^|[^a-z0-9/\\.`_-]|(?:^|[^a-z0-9])_+)",
        r"(?:removed|deleted|retired|renamed|replace[sd]|supersede[sd]|former(?:ly)?|no longer|not exist|[a-z]*n't exist",
        r"|(?:is|are) gone|obsolete|deprecated|legacy)",
        r"(?:$|[^a-z0-9/\\.`_-]|(?:\.|_+)(?:$|[^a-z0-9]))",
        "|폐기|존재하지 않|廃止|存在しな|废弃|不存在",
    );
    gone.is_match(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_counts_with_any_punctuation() {
        for text in [" was removed.", "(deprecated)", "_obsolete_", " doesn't exist", "（deleted）", "は廃止"] {
            assert!(says_something_is_gone(text), "{text}");
        }
    }

    #[test]
    fn a_part_of_a_path_or_a_name_does_not_count() {
        for text in ["src/legacy/", "legacy.ts", "`legacy`", "is_deleted", "deleted_at", "--deprecated", "performer"] {
            assert!(!says_something_is_gone(text), "{text}");
        }
    }
}
