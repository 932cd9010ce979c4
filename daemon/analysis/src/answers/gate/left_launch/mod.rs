//! The text that was always on at the base and no longer is, whoever cut it.
//!
//! Text is compared by sentence, so that a paragraph which was only split, wrapped or added to has not left.

mod likeness;
mod places;
mod saying;

use camino::Utf8Path;
use ctxc_proto::report::{Fate, LeftLaunch};
use rustc_hash::{FxHashMap, FxHashSet};

use self::likeness::Likeness;
use self::places::Text;
use self::saying::Saying;
use super::Side;

/// A shorter text can stand in an unrelated file by chance.
const MIN_TELLING_BYTES: usize = 20;

/// Orders first, and among those what is gone.
pub(super) fn find(now: &Side, base: &Side) -> Vec<LeftLaunch> {
    let (sent_before, sent_now) = (places::sent(base), places::sent(now));
    let still_sent: FxHashSet<_> = sent_now.iter().collect();
    let mut left: Vec<_> =
        sent_before.iter().filter(|text| !still_sent.contains(text)).flat_map(Text::sayings).collect();
    if left.is_empty() {
        return Vec::new();
    }
    let sent: Vec<_> = sent_now.iter().flat_map(Text::sayings).collect();
    let sent_sentences: FxHashSet<_> = sent.iter().flat_map(|saying| &saying.sentences).collect();
    left.retain(|saying| !saying.sentences.iter().all(|sentence| sent_sentences.contains(sentence)));
    if left.is_empty() {
        return Vec::new();
    }

    let (changed, unchanged): (Vec<_>, Vec<_>) =
        places::on_demand(now).into_iter().partition(|text| text.differs_in(base));
    let changed: Vec<_> = changed.iter().flat_map(Text::sayings).collect();
    let unchanged: Vec<_> = unchanged.iter().flat_map(Text::sayings).collect();
    let before: FxHashSet<_> = sent_before.iter().flat_map(Text::sayings).map(|saying| saying.sentences).collect();
    let old_files: FxHashSet<_> = left.iter().map(|saying| &saying.path).collect();
    let in_old_files: Vec<_> =
        old_files.into_iter().filter_map(|path| Text::read(now.fs, path)).flat_map(|text| text.sayings()).collect();
    let search = Search {
        in_old_files: by_sentence(&in_old_files),
        sent: sent_sentences,
        changed: by_sentence(&changed),
        unchanged: by_sentence(&unchanged),
        new_wordings: Likeness::among(sent.iter().chain(&changed).filter(|saying| !before.contains(&saying.sentences))),
    };
    let mut all: Vec<_> = left.into_iter().map(|saying| search.account_for(saying)).collect();
    all.sort_by_key(|text| (!text.is_order, text.now));
    all
}

/// For each sentence, the files that have it.
type Holders<'a> = FxHashMap<&'a String, FxHashSet<&'a Utf8Path>>;

fn by_sentence(sayings: &[Saying]) -> Holders<'_> {
    let mut holders = Holders::default();
    for saying in sayings {
        for sentence in &saying.sentences {
            holders.entry(sentence).or_default().insert(&saying.path);
        }
    }
    holders
}

struct Search<'a> {
    sent: FxHashSet<&'a String>,
    /// Of the files that load on demand, those that the change has written.
    changed: Holders<'a>,
    unchanged: Holders<'a>,
    /// The files that the text stood in, whether or not anything still leads Claude to them.
    in_old_files: Holders<'a>,
    new_wordings: Likeness<'a>,
}

impl Search<'_> {
    fn account_for(&self, old: Saying) -> LeftLaunch {
        let (now, place, new_text) = if let Some(holder) = self.holder_of(&old) {
            (Fate::OnDemand, Some(holder.to_owned()), None)
        } else if let Some(new) = self.new_wordings.nearest_to(&old) {
            (Fate::Reworded, Some(new.path.clone()), Some(new.text.clone()))
        } else if self.is_in_its_file(&old) {
            (Fate::Gone, Some(old.path.clone()), None)
        } else {
            (Fate::Gone, None, None)
        };
        LeftLaunch { path: old.path, line: old.line, text: old.text, is_order: old.is_order, now, place, new_text }
    }

    fn is_in_its_file(&self, old: &Saying) -> bool {
        old.sentences
            .iter()
            .all(|sentence| self.in_old_files.get(sentence).is_some_and(|files| files.contains(&*old.path)))
    }

    /// A file that loads on demand, if those have all of the text that is no longer sent.
    fn holder_of(&self, old: &Saying) -> Option<&Utf8Path> {
        let is_telling = old.text.len() >= MIN_TELLING_BYTES;
        let mut first = None;
        for sentence in old.sentences.iter().filter(|sentence| !self.sent.contains(sentence)) {
            let (changed, unchanged) = (self.changed.get(sentence), self.unchanged.get(sentence));
            let own = changed.into_iter().chain(unchanged).find_map(|files| files.get(&*old.path));
            let other = changed.or(unchanged.filter(|_| is_telling)).and_then(|files| files.iter().min());
            first = first.or(Some(*own.or(other)?));
        }
        first
    }
}
