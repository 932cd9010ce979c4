//! The text that was always on at the base and no longer is, whoever cut it.
//!
//! Text is compared by sentence, so that a paragraph which was only split, wrapped or added to has not left.

mod comparable;
mod likeness;
mod texts;

use std::rc::Rc;

use camino::Utf8Path;
use ctxc_proto::report::{Fate, LeftLaunch};
use rustc_hash::{FxHashMap, FxHashSet};

use self::comparable::ComparableStatement;
use self::likeness::Likeness;
use self::texts::ContextText;
use super::Side;

/// A shorter text can stand in an unrelated file by chance.
const MIN_TELLING_BYTES: usize = 20;

/// Returns the statements that left the launch: orders first, and among those what is gone.
pub(super) fn find(now: &Side, base: &Side) -> Vec<LeftLaunch> {
    let sent_before = texts::sent(base);
    let sent_now = texts::sent(now);
    let still_sent: FxHashSet<_> = sent_now.iter().collect();
    let mut parsed = ParsedTexts::default();
    let mut left = parsed.statements(sent_before.iter().filter(|text| !still_sent.contains(text)));
    if left.is_empty() {
        return Vec::new();
    }
    let sent = parsed.statements(&sent_now);
    let sent_sentences: FxHashSet<_> = sent.iter().flat_map(|statement| &statement.sentences).collect();
    left.retain(|statement| !statement.sentences.iter().all(|sentence| sent_sentences.contains(sentence)));
    if left.is_empty() {
        return Vec::new();
    }

    let (changed_texts, unchanged_texts): (Vec<_>, Vec<_>) =
        texts::on_demand(now).into_iter().partition(|text| text.differs_in(base));
    let old_paths: FxHashSet<_> = left.iter().map(|statement| &statement.path).collect();
    let old_files: Vec<_> = old_paths.into_iter().filter_map(|path| ContextText::read(now.fs, path)).collect();
    let changed = parsed.statements(&changed_texts);
    let unchanged = parsed.statements(&unchanged_texts);
    let in_old_files = parsed.statements(&old_files);
    let before = parsed.statements(&sent_before);

    let old_wordings: FxHashSet<_> = before.iter().map(|statement| &statement.sentences).collect();
    let new_wordings = sent.iter().chain(&changed).filter(|statement| !old_wordings.contains(&statement.sentences));
    let search = FateSearch {
        in_old_files: by_sentence(&in_old_files),
        sent: sent_sentences,
        changed: by_sentence(&changed),
        unchanged: by_sentence(&unchanged),
        new_wordings: Likeness::among(new_wordings.map(Rc::as_ref)),
    };
    let mut all: Vec<_> = left.iter().map(|statement| search.account_for(statement)).collect();
    all.sort_by_key(|text| (!text.is_order, text.now));
    all
}

/// Parses each text once. Most texts are the same on both sides, and a text that is sent is on demand too.
#[derive(Default)]
struct ParsedTexts<'a>(FxHashMap<&'a ContextText, Vec<Rc<ComparableStatement>>>);

impl<'a> ParsedTexts<'a> {
    fn statements(&mut self, texts: impl IntoIterator<Item = &'a ContextText>) -> Vec<Rc<ComparableStatement>> {
        let mut all = Vec::new();
        for text in texts {
            let statements = self.0.entry(text).or_insert_with(|| text.statements().into_iter().map(Rc::new).collect());
            all.extend_from_slice(statements);
        }
        all
    }
}

/// For each sentence, the files that have it.
type Holders<'a> = FxHashMap<&'a String, FxHashSet<&'a Utf8Path>>;

fn by_sentence(statements: &[Rc<ComparableStatement>]) -> Holders<'_> {
    let mut holders = Holders::default();
    for statement in statements {
        for sentence in &statement.sentences {
            holders.entry(sentence).or_default().insert(&statement.path);
        }
    }
    holders
}

struct FateSearch<'a> {
    sent: FxHashSet<&'a String>,
    /// The sentences of the files that load on demand and that the change has written.
    changed: Holders<'a>,
    unchanged: Holders<'a>,
    /// The files that the text stood in, whether or not anything still leads Claude to them.
    in_old_files: Holders<'a>,
    new_wordings: Likeness<'a>,
}

impl FateSearch<'_> {
    fn account_for(&self, old: &ComparableStatement) -> LeftLaunch {
        let (now, place, new_text) = if let Some(holder) = self.holder_on_demand(old) {
            (Fate::OnDemand, Some(holder.to_owned()), None)
        } else if let Some(new) = self.new_wordings.nearest_to(old) {
            (Fate::Reworded, Some(new.path.clone()), Some(new.text.clone()))
        } else if self.is_in_its_file(old) {
            (Fate::Gone, Some(old.path.clone()), None)
        } else {
            (Fate::Gone, None, None)
        };
        LeftLaunch {
            path: old.path.clone(),
            line: old.line,
            text: old.text.clone(),
            is_order: old.is_order,
            now,
            place,
            new_text,
        }
    }

    fn is_in_its_file(&self, old: &ComparableStatement) -> bool {
        old.sentences
            .iter()
            .all(|sentence| self.in_old_files.get(sentence).is_some_and(|files| files.contains(&*old.path)))
    }

    /// Returns a file that loads on demand and has the text, if such files have all of it that is no longer sent.
    fn holder_on_demand(&self, old: &ComparableStatement) -> Option<&Utf8Path> {
        let is_telling = old.text.len() >= MIN_TELLING_BYTES;
        let mut first = None;
        for sentence in old.sentences.iter().filter(|sentence| !self.sent.contains(sentence)) {
            let changed = self.changed.get(sentence);
            let unchanged = self.unchanged.get(sentence);
            let own_file = changed.into_iter().chain(unchanged).find_map(|files| files.get(&*old.path));
            let other_files = if is_telling { changed.or(unchanged) } else { changed };
            let holder = own_file.or_else(|| other_files?.iter().min())?;
            first.get_or_insert(*holder);
        }
        first
    }
}
