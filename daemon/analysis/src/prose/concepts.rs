//! A name or a description as what it means, so that different words for one thing compare as equal.

use std::sync::LazyLock;

use ctxc_syntax::markdown::outline::Span;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::phrases::{Ending, Phrases};
use super::terms::{Term, all_terms, stem_hash};
use super::work::{self, JobKind};

/// Words for one subject. The first word of each list stands for all of it.
const SYNONYMS: &[&str] = &[
    "frontend, front end, ui, user interface, client side, 프론트엔드, フロントエンド, 前端",
    "backend, back end, server side, 백엔드, バックエンド, 后端",
    "database, db, 데이터베이스, データベース, 数据库",
    "security, secure, vulnerability, vulnerabilities, vuln, owasp, 보안, 취약점, セキュリティ, 脆弱性, 安全, 漏洞",
    "performance, perf, performant, bottleneck, latency, slow, speed, 성능, パフォーマンス, 性能",
    "bug, error, defect, failure, crash, exception, 버그, 오류, バグ, エラー, 错误, 缺陷",
    "quality, 품질, 品質, 质量",
    "accessibility, accessible, a11y, wcag, 접근성, アクセシビリティ, 无障碍",
    "i18n, l10n, internationalization, localization",
    "infrastructure, infra, devops, 인프라, インフラ, 基础设施",
    "monitoring, observability",
    "authentication, auth, login",
    "codebase, code base, repository, repositories, repo",
    "pr, pull request, merge request, diff",
    "spec, specification, requirement",
    "dependency, dependencies, deps",
    "ux, user experience, usability",
    "e2e, end to end",
    "ml, machine learning",
    "ai, llm",
    "postgres, postgresql",
    "kubernetes, k8s",
    "golang, go",
    "javascript, js",
    "typescript, ts",
    "cpp, c++",
    "csharp, c#",
    "fsharp, f#",
    "dotnet, .net",
    "nextjs, next.js",
    "nestjs, nest.js",
    "nodejs, node.js",
];
/// Words that narrow no agent down, even in its name.
const GENERIC: &str = "agent subagent assistant expert specialist engineer pro master senior elite principal general \
    guru wizard helper bot code software application app system technical solution task work the and of for \
    코드 전문가 コード 専門家 代码 专家";
/// Praise, and other words that any description may have.
const FILLER: &str = "modern robust best practice professional dedicated highly excel specific relevant existing \
    thorough detailed structured clear actionable proper high deep deeply complex powered knowledge like make get give \
    take include cover perform conduct act designed mentioned engage issue problem challenge";

static SUBJECTS: LazyLock<Phrases<Concept>> = LazyLock::new(|| {
    let mut lists = Vec::new();
    for &list in SYNONYMS {
        let first_word = list.split(',').next().unwrap_or(list);
        lists.push((Concept::subject(first_word), list));
    }
    Phrases::new(lists, Ending::Plural)
});
static GENERIC_STEMS: LazyLock<FxHashSet<u64>> = LazyLock::new(|| GENERIC.split(' ').map(stem_hash).collect());
static FILLER_STEMS: LazyLock<FxHashSet<u64>> = LazyLock::new(|| FILLER.split(' ').map(stem_hash).collect());

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Concept {
    Job(JobKind),
    /// Any other thing that an agent can be about, as the hash of a stem.
    Subject(u64),
}

impl Concept {
    /// Returns the subject that a word stands for. A word that has synonyms must be the first of its list.
    pub fn subject(word: &str) -> Self {
        Self::Subject(stem_hash(word))
    }

    pub fn job(self) -> Option<JobKind> {
        match self {
            Self::Job(job) => Some(job),
            Self::Subject(_) => None,
        }
    }

    /// Whether the job is about this concept anyway: an error detective is a debugger.
    pub fn is_implied_by(self, job: JobKind) -> bool {
        let subject = match job {
            JobKind::Debug => "bug",
            JobKind::Optimise => "performance",
            JobKind::Review | JobKind::Refactor | JobKind::Test => "quality",
            JobKind::Explore | JobKind::Find => "codebase",
            _ => return self == Self::Job(job),
        };
        self == Self::Job(job) || self == Self::subject(subject)
    }
}

pub(crate) struct ConceptMention {
    pub concept: Concept,
    /// The words for the concept, as they are written.
    pub word: String,
}

/// Returns the concepts of a name in lower case, in order of appearance.
pub(crate) fn in_name(lower: &str) -> Vec<ConceptMention> {
    mentions(lower, |_| true)
}

/// Returns the concepts of a description in lower case, in order of appearance. Stop words and filler have none.
pub(crate) fn in_description(lower: &str) -> Vec<ConceptMention> {
    mentions(lower, |term| term.is_key() && !FILLER_STEMS.contains(&term.stem))
}

/// A word that no table has is a subject of its own, if `is_telling` holds for it.
fn mentions(lower: &str, is_telling: fn(&Term) -> bool) -> Vec<ConceptMention> {
    let mut mentions = Vec::new();
    let mut read_to = 0;
    for (span, concept) in known_phrases(lower) {
        if read_to < span.start {
            mentions.extend(other_subjects(&lower[read_to..span.start], is_telling));
        }
        read_to = read_to.max(span.end);
        if let Some(concept) = concept {
            mentions.push(ConceptMention { concept, word: lower[span].to_owned() });
        }
    }
    mentions.extend(other_subjects(&lower[read_to..], is_telling));
    mentions
}

/// Returns the subjects and jobs that the tables have, in order. Both count where they overlap, as in "security audit".
fn known_phrases(lower: &str) -> Vec<(Span, Option<Concept>)> {
    let mut phrases = Vec::new();
    for (span, subject) in SUBJECTS.find(lower) {
        phrases.push((span, Some(subject)));
    }
    for (span, work) in work::named_in(lower) {
        let Some(job) = work.job else { continue };
        // Work that others do has no concept, but its span keeps the word from being taken for a subject.
        let concept = if work::is_own_work(lower, &span) { Some(Concept::Job(job)) } else { None };
        phrases.push((span, concept));
    }
    phrases.sort_by_key(|(span, _)| span.start);
    phrases
}

fn other_subjects(lower: &str, is_telling: fn(&Term) -> bool) -> impl Iterator<Item = ConceptMention> {
    all_terms(lower)
        .filter(move |term| is_telling(term) && !GENERIC_STEMS.contains(&term.stem))
        .map(|term| ConceptMention { concept: Concept::Subject(term.stem), word: term.word })
}
