//! A name or a description as what it means, so that different words for one thing compare as equal.

use std::sync::LazyLock;

use ctxc_syntax::markdown::outline::Span;
use rustc_hash::FxHashSet;

use crate::prose::phrases::{Ending, Phrases};
use crate::prose::terms::{Term, all_terms, stem_hash};
use crate::prose::work::{self, Job};
use crate::rules::prelude::*;

/// Each list goes by its first word.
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

static SUBJECTS: LazyLock<Phrases<u64>> = LazyLock::new(|| {
    let first_word = |list: &str| stem_hash(list.split(',').next().unwrap_or(list));
    Phrases::new(SYNONYMS.iter().map(|&list| (first_word(list), list)), Ending::Plural)
});
static GENERIC_STEMS: LazyLock<FxHashSet<u64>> = LazyLock::new(|| GENERIC.split(' ').map(stem_hash).collect());
static FILLER_STEMS: LazyLock<FxHashSet<u64>> = LazyLock::new(|| FILLER.split(' ').map(stem_hash).collect());

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) enum Concept {
    Job(Job),
    /// By its stem.
    Subject(u64),
}

impl Concept {
    /// By the first word of its synonyms.
    pub fn of_subject(word: &str) -> Self {
        Self::Subject(stem_hash(word))
    }

    pub fn job(self) -> Option<Job> {
        match self {
            Self::Job(job) => Some(job),
            Self::Subject(_) => None,
        }
    }

    /// What a job is about anyway: an error detective is a debugger.
    pub fn goes_without_saying(self, job: Job) -> bool {
        let subject = match job {
            Job::Debug => "bug",
            Job::Optimise => "performance",
            Job::Review | Job::Refactor | Job::Test => "quality",
            Job::Explore | Job::Find => "codebase",
            _ => return self == Self::Job(job),
        };
        self == Self::Job(job) || self == Self::of_subject(subject)
    }
}

pub(super) struct Mention {
    pub concept: Concept,
    /// As written.
    pub word: String,
}

pub(super) fn of_name(lower: &str) -> Vec<Mention> {
    mentions(lower, |_| true)
}

pub(super) fn of_description(lower: &str) -> Vec<Mention> {
    mentions(lower, |term| term.is_key() && !FILLER_STEMS.contains(&term.stem))
}

/// In order of appearance.
fn mentions(lower: &str, tells: fn(&Term) -> bool) -> Vec<Mention> {
    // Work that is not its own is still no subject.
    let jobs = work::named_in(lower)
        .filter(|(_, work)| work.job.is_some())
        .map(|(span, work)| (span.clone(), work.job.filter(|_| work::is_its_own(lower, &span)).map(Concept::Job)));
    let subjects = SUBJECTS.find(lower).into_iter().map(|(span, stem)| (span, Some(Concept::Subject(stem))));
    // Both count where they overlap, as in "security audit".
    let mut known: Vec<(Span, _)> = subjects.chain(jobs).collect();
    known.sort_by_key(|(span, _)| span.start);
    let (mut mentions, mut read) = (Vec::new(), 0);
    for (span, concept) in known.into_iter().chain([(lower.len()..lower.len(), None)]) {
        let between = all_terms(&lower[read..span.start.max(read)]);
        let others = between.filter(|term| tells(term) && !GENERIC_STEMS.contains(&term.stem));
        mentions.extend(others.map(|Term { stem, word }| Mention { concept: Concept::Subject(stem), word }));
        read = read.max(span.end);
        mentions.extend(concept.map(|concept| Mention { concept, word: lower[span].to_owned() }));
    }
    mentions
}
