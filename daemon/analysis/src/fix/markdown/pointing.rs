//! Words that send the reader up or down their file, as "the table above" does.

use ctxc_common::pattern;

/// Returns the first "above" or "below" that points within the file, with up to three words before it.
pub(crate) fn first_in(text: &str) -> Option<String> {
    let mut places = pattern!(r"(?-u:\b(?:above|below)\b)").find_iter(text);
    let place = places.find(|place| !is_followed_by_its_object(&text[place.end()..]))?;
    let line = text[..place.end()].lines().next_back()?;
    let words: Vec<_> = line.split_whitespace().collect();
    Some(words[words.len().saturating_sub(4)..].join(" "))
}

/// Whether the text after the word says what it refers to, as in "above the fold", "below 80%" and "the steps below:".
fn is_followed_by_its_object(rest: &str) -> bool {
    pattern!(
        r"\A(?::|-\w|(?: +|\r?\n *)",
        r"(?:(?:the|an?|its?|them|their|this|that|each|every|all|any|which|zero)\b|[\d`~$<]))",
    )
    .is_match(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_in_the_file_counts_and_a_comparison_does_not() {
        assert_eq!(first_in("The commands are in the table above.").unwrap(), "in the table above");
        assert_eq!(first_in("Stay below 80%. Fan-out (see\nbelow) is slow.").unwrap(), "below");
        assert_eq!(first_in("The rules below apply.").unwrap(), "The rules below");
        assert_eq!(first_in("As above\r\n\r\n1. Build").unwrap(), "As above");
        assert_eq!(first_in("Take the steps below:\n1. Build"), None);
        for text in ["Keep it above the fold.", "Fail below 80%.", "Never go below `MIN`.", "An above-average load."] {
            assert_eq!(first_in(text), None, "{text}");
        }
    }
}
