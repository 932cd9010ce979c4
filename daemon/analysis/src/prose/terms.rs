//! The key terms of a description, by which an orchestrator tells agents apart.

use std::sync::LazyLock;

use ctxc_common::pattern;
use ctxc_project::documents::facts::Fact;
use ctxc_syntax::markdown::prose::{Prose, ReadAs};
use ctxc_syntax::text::writing_system::{is_cjk, is_han, is_kana};
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

const STOP_WORDS: &str = "a about across after all also an and any are as at be been before being both but by can could do \
    does each either etc even every for from has have how if in including into is it its just like may more most must new no \
    not of on one only or other our out over own per should so some such than that the their them then there these they this \
    those through to under up upon via was we well were what when whenever where whether which while who will with within \
    without would you your e g i s";
/// Words that any description may use to say "call me".
const BOILERPLATE: &str = "agent subagent use used using user proactively automatically immediately need needs help helps task \
    tasks project involves invoke invoked call spawn trigger specialist specialized specializes specializing expert expertise \
    handle handles provide provides ensure ensures work working returns ask asks request want claude example context \
    comprehensive advanced based owns focus focused responsible 사용 에이전트 사용자 경우 使用 エージェント ユーザー 場合 用户 代理 用于";
/// Particles and verb endings, the longest first.
const KOREAN_ENDINGS: &str = "합니다 한다 하는 하고 에서 으로 을 를 이 가 은 는 의 에 와 과 할";

static STEMMER: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::English));
static IGNORED_WORDS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| STOP_WORDS.split(' ').chain(BOILERPLATE.split(' ')).collect());
static IGNORED_STEMS: LazyLock<FxHashSet<u64>> =
    LazyLock::new(|| IGNORED_WORDS.iter().copied().map(stem_hash).collect());

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Term {
    /// The hash of the word's stem, which its other forms share.
    pub stem: u64,
    /// The word as it is first written.
    pub word: String,
}

impl Term {
    fn new(word: &str) -> Self {
        Self { stem: stem_hash(word), word: word.to_owned() }
    }

    /// Whether the term says anything of the task, unlike a stop word or boilerplate.
    pub fn is_key(&self) -> bool {
        !IGNORED_STEMS.contains(&self.stem)
    }
}

/// The key terms of the description.
#[derive(Serialize, Deserialize)]
pub(crate) struct Terms(pub Vec<Term>);

impl Fact for Terms {
    const KINDS: &[ReadAs] = &[ReadAs::Skill, ReadAs::Agent];

    fn read(prose: &Prose) -> Self {
        Self(key_terms(&prose.field("description")))
    }
}

/// Returns a description without its sample dialogues, what it rules out, and who calls it.
pub(crate) fn own_words(lower_description: &str) -> String {
    let asides = pattern!(
        r"(?s)<example.*|\bexamples?:.*",
        r"|\b(?:not for|do not use|don't use|never use|skip for|(?:spawned|invoked|called) by)\b(?:[^.\n]|\.[a-z])*",
    );
    asides.replace_all(lower_description, " ").replace("\\n", " ")
}

/// Returns the byte offset of the first full stop, or the length of a description that has none.
pub(crate) fn first_sentence_end(description: &str) -> usize {
    pattern!(r"\.(?:\s|$)|。").find(description.trim_end()).map_or(description.len(), |stop| stop.start())
}

/// Returns each key term once, in order of appearance.
pub(crate) fn key_terms(lower_description: &str) -> Vec<Term> {
    let text = own_words(lower_description);
    let mut seen_words = FxHashSet::default();
    let mut seen_stems = FxHashSet::default();
    let mut terms = Vec::new();
    for word in words(&text) {
        // Stemming is the costly step, so it is spared where the word itself shows that it adds nothing.
        if IGNORED_WORDS.contains(word) || !seen_words.insert(word) {
            continue;
        }
        let term = Term::new(word);
        if term.is_key() && seen_stems.insert(term.stem) {
            terms.push(term);
        }
    }
    terms
}

/// Returns a term for every word of a text in lower case, key or not.
pub(crate) fn all_terms(lower: &str) -> impl Iterator<Item = Term> {
    words(lower).into_iter().map(Term::new)
}

pub(crate) fn stem_hash(word: &str) -> u64 {
    xxh3_64(STEMMER.stem(word).as_bytes())
}

fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for chunk in text.split(|c: char| !c.is_alphanumeric()) {
        if chunk.chars().any(is_cjk) {
            push_cjk_words(chunk, &mut words);
        } else if chunk.len() > 1 && chunk.chars().any(char::is_alphabetic) {
            words.push(chunk);
        }
    }
    words
}

/// Splits text that has no spaces between its words, by where the script changes.
fn push_cjk_words<'a>(chunk: &'a str, words: &mut Vec<&'a str>) {
    for run in pattern!(r"[a-z0-9]{2,}|[가-힣]{2,}|[ァ-ー]{2,}|[一-鿿]{2,}").find_iter(chunk) {
        let run = run.as_str();
        if run.starts_with(is_han) {
            // Nothing marks where a Chinese word ends, so every two neighbours count as one.
            for ((start, _), (at, second)) in run.char_indices().zip(run.char_indices().skip(1)) {
                words.push(&run[start..at + second.len_utf8()]);
            }
        } else if run.starts_with(is_kana) || run.is_ascii() {
            words.push(run);
        } else {
            words.push(without_korean_ending(run));
        }
    }
}

/// Returns a word without its particle or verb ending, as long as two syllables remain.
fn without_korean_ending(word: &str) -> &str {
    for ending in KOREAN_ENDINGS.split(' ') {
        if let Some(stem) = word.strip_suffix(ending)
            && stem.chars().count() >= 2
        {
            return stem;
        }
    }
    word
}

#[test]
fn key_terms_come_once_each_and_without_endings() {
    let terms = key_terms("use the tests to test 코드를 검토합니다 결과 数据库 レビュー. not for docs");
    let words: Vec<_> = terms.iter().map(|term| &*term.word).collect();
    assert_eq!(words, ["tests", "코드", "검토", "결과", "数据", "据库", "レビュー"]);
}
