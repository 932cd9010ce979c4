//! The numbers in the titles of sections, and the names that are made from titles.

use ctxc_common::pattern;

/// Returns the number that starts "3. Jobs", "2.1 Jobs" or "Step 2: Jobs", with the marks around it.
pub(crate) fn leading_number(title: &str) -> Option<&str> {
    let number = pattern!(
        r"\A[^\p{L}\d]*(?:(?i:step|phase) \d+\b|\d{1,2}(?:[.-]\d{1,2})+\b|\d{1,2} ?[.):·、]|[一二三四五六七八九十]+、)[ .):·—-]*"
    );
    Some(number.find(title)?.as_str())
}

/// Returns a title's words in lower case, with hyphens between them and without a number in front.
pub(crate) fn slug(title: &str) -> Option<String> {
    let title = title.to_lowercase();
    let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let words: Vec<_> = words.skip_while(|word| word.parse::<u32>().is_ok()).collect();
    if words.is_empty() { None } else { Some(words.join("-")) }
}

/// Returns the slug with a hyphen at its end, so that one is a prefix of another only in whole words.
pub(crate) fn slug_prefix(title: &str) -> Option<String> {
    Some(slug(title)? + "-")
}

/// Returns a file or folder name for a title. A remark in parentheses is left out.
pub(crate) fn short_slug(title: &str) -> Option<String> {
    const MAX_WORDS: usize = 5;
    const MAX_CHARACTERS: usize = 48;
    let slug = slug(title.split(['(', '（', '—']).next()?).or_else(|| slug(title))?;
    let words: Vec<_> = slug.split('-').take(MAX_WORDS).collect();
    Some(words.join("-").chars().take(MAX_CHARACTERS).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_in_a_series_is_told_from_one_in_a_name() {
        let titles = [
            "3. Jobs",
            "📦 2.1 Jobs",
            "3 · Jobs",
            "Step 2: Jobs",
            "二、页面",
            "3D views",
            "5-Domain API",
            "2026-07-18 Notes",
        ];
        assert_eq!(
            titles.map(leading_number),
            [Some("3. "), Some("📦 2.1 "), Some("3 · "), Some("Step 2: "), Some("二、"), None, None, None]
        );
    }

    #[test]
    fn a_file_name_is_short_and_a_key_is_whole() {
        let title = "2. Storage layer (`cmd/store/`)";
        assert_eq!([short_slug(title).unwrap(), slug(title).unwrap()], ["storage-layer", "storage-layer-cmd-store"]);
    }
}
