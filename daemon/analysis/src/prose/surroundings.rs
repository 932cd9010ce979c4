//! Words by which a passage depends on the text around it.

use ctxc_common::pattern;

/// Whether the line introduces what follows it, or sets a condition on it.
pub(crate) fn introduces_what_follows(line: &str) -> bool {
    pattern!(
        r"(?i)[:：][*_\s]*$",
        r"|\b(?:following|below|these|this section|here|only|if|when|unless|except|no longer|ignore|outdated|obsolete)\b",
        "|以下|次の|下記|場合|如下|仅|如果|다음|아래|경우",
    )
    .is_match(line)
}

/// Whether the text says something like "above" or "this file", or links to one of its own headings.
pub(crate) fn points_within_itself(text: &str) -> bool {
    pattern!(
        r"(?i)\b(?:above|below|previous|preceding|earlier|next section|exceptions?|this (?:file|document|page)|listed)\b",
        r"|\]\(#",
        "|上記|下記|上述|以上|위의|아래|このファイル|[此本该]文件|이 파일",
    )
    .is_match(text)
}
