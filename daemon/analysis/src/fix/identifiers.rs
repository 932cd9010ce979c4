//! Where the project's source has the identifiers that its instructions give. That shows which code a text is about.

use std::collections::BTreeSet;
use std::rc::Rc;

use ctxc_common::pattern;
use rustc_hash::FxHashMap;

/// The identifiers of several words in the text's code spans, such as `chargeCard` and `MAX_RETRIES`.
///
/// An identifier of a single word could stand in any file.
pub(crate) fn given_in(text: &str) -> BTreeSet<&str> {
    let spans = pattern!(r"`[^`\n]+`").find_iter(text).map(|span| span.as_str()).filter(|span| !span.contains('/'));
    spans.flat_map(words).filter(|word| pattern!(r"[a-z][A-Z]|[A-Za-z]_[A-Za-z]").is_match(word)).collect()
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The files that have each identifier.
pub(crate) struct IdentifierIndex(FxHashMap<String, Vec<Rc<str>>>);

impl IdentifierIndex {
    pub fn looking_for<'i>(identifiers: impl Iterator<Item = &'i str>) -> Self {
        Self(identifiers.map(|identifier| (identifier.to_owned(), Vec::new())).collect())
    }

    /// Notes which of the identifiers the source of this file has.
    pub fn add(&mut self, file: &str, source: &str) {
        let file = Rc::<str>::from(file);
        for word in words(source) {
            if let Some(files) = self.0.get_mut(word)
                && files.last() != Some(&file)
            {
                files.push(file.clone());
            }
        }
    }

    pub fn files_having(&self, identifier: &str) -> &[Rc<str>] {
        self.0.get(identifier).map_or(&[], Vec::as_slice)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_identifiers_of_several_words_in_code_spans_count() {
        let text = "`card.chargeNow(id)` retries MAX_TRIES times, `MAX_WAIT=3` apart. See `api/pay_later.py`.";
        assert_eq!(given_in(text), BTreeSet::from(["MAX_WAIT", "chargeNow"]));
    }

    #[test]
    fn a_file_has_an_identifier_only_as_a_whole_word() {
        let mut index = IdentifierIndex::looking_for(["chargeNow"].into_iter());
        index.add("a.ts", "chargeNow(); // 請求はchargeNowで");
        index.add("b.ts", "rechargeNow(); chargeNow_v2();");
        assert_eq!(index.files_having("chargeNow"), ["a.ts".into()]);
    }
}
