//! The key terms of a description, by which an orchestrator tells agents apart.

use std::sync::LazyLock;

use ctxc_syntax::text::writing_system::{is_cjk, is_han, is_kana};
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use crate::rules::prelude::*;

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

static STEMMER: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::English));
static IGNORED: LazyLock<FxHashSet<u64>> =
    LazyLock::new(|| STOP_WORDS.split(' ').chain(BOILERPLATE.split(' ')).map(stem_hash).collect());

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Term {
    pub stem: u64,
    /// As first written.
    pub word: String,
}

impl Term {
    pub fn is_key(&self) -> bool {
        !IGNORED.contains(&self.stem)
    }
}

/// Of the description.
#[derive(Serialize, Deserialize)]
pub(crate) struct Terms(pub Vec<Term>);

impl Fact for Terms {
    const OF: &[ReadAs] = &[ReadAs::Skill, ReadAs::Agent];

    fn read(prose: &Prose) -> Self {
        Self(key_terms(&prose.field("description")))
    }
}

/// A description without its sample dialogues, what it rules out, and who calls it.
pub(crate) fn own_words(lower_description: &str) -> String {
    let own =
        pattern!(r"(?s)<example.*|\bexamples?:.*|\b(?:not for|do not use|don't use|never use|skip for|(?:spawned|invoked|called) by)\b(?:[^.\n]|\.[a-z])*")
            .replace_all(lower_description, " ");
    own.replace("\\n", " ")
}

/// In bytes.
pub(crate) fn first_sentence_end(description: &str) -> usize {
    pattern!(r"\.(?:\s|$)|。").find(description.trim_end()).map_or(description.len(), |stop| stop.start())
}

/// In order of appearance, each once.
pub(crate) fn key_terms(lower_description: &str) -> Vec<Term> {
    let mut seen = FxHashSet::default();
    all_terms(&own_words(lower_description)).filter(|term| term.is_key() && seen.insert(term.stem)).collect()
}

pub(crate) fn all_terms(lower: &str) -> impl Iterator<Item = Term> {
    lower.split(|c: char| !c.is_alphanumeric()).flat_map(words).map(|word| Term { stem: stem_hash(&word), word })
}

pub(crate) fn stem_hash(word: &str) -> u64 {
    xxh3_64(STEMMER.stem(word).as_bytes())
}

fn words(chunk: &str) -> Vec<String> {
    if !chunk.chars().any(is_cjk) {
        let is_word = chunk.len() > 1 && chunk.chars().any(char::is_alphabetic);
        return if is_word { vec![chunk.to_owned()] } else { Vec::new() };
    }
    let runs = pattern!(r"[a-z0-9]{2,}|[가-힣]{2,}|[ァ-ー]{2,}|[一-鿿]{2,}").find_iter(chunk).map(|run| run.as_str());
    let split = |run: &str| {
        let characters: Vec<_> = run.chars().collect();
        if is_han(characters[0]) {
            characters.windows(2).map(String::from_iter).collect()
        } else if is_kana(characters[0]) || run.is_ascii() {
            vec![run.to_owned()]
        } else {
            vec![
                pattern!("^(..+?)(?:합니다|한다|하는|하고|에서|으로|[을를이가은는의에와과할])$")
                    .replace_all(run, "$1")
                    .into_owned(),
            ]
        }
    };
    runs.flat_map(split).collect()
}
