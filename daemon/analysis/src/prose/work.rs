//! The words that name work: which job each is, and how much thought it takes.

use std::sync::LazyLock;

use ctxc_common::pattern;
use ctxc_syntax::markdown::outline::Span;
use serde::{Deserialize, Serialize};

use self::Difficulty::{Deep, Demanding, Judgement, Mechanical, Routine};
use super::phrases::{Ending, Phrases};

/// How far before a word its negation is looked for.
const LOOK_BACK_BYTES: usize = 30;

/// How much thought a piece of work takes, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Difficulty {
    Mechanical,
    Routine,
    Judgement,
    Demanding,
    Deep,
}

/// A kind of work. The words of one job mean the same to an orchestrator: an auditor is a reviewer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum JobKind {
    Analyse,
    Architect,
    Build,
    Debug,
    Design,
    Document,
    Explore,
    Find,
    Fix,
    Optimise,
    Orchestrate,
    Plan,
    Refactor,
    Release,
    Research,
    Review,
    Run,
    Summarise,
    Test,
    Verify,
    Write,
}

/// Each row gives a difficulty, the job if its words name one, and the words in the form that [`Phrases::new`] takes.
const WORDS: &[(Difficulty, Option<JobKind>, &str)] = &[
    (
        Mechanical,
        None,
        "commit, push, format, sync, rename, bump, count, list, extract, query, queries, index, convert, copy, \
        move, delete, export, upload, download, install*, init, initiali*, set up, setup, scaffold, boilerplate, \
        show, display, print, status, start, stop, restart, serve, save, send, notify, toggle, switch, register, \
        archive, backup, changelog, mechanical*, verbatim, lightweight, trivial, 커밋, 포맷, 동기화, 변환, 설치, \
        목록, 표시, 추출, コミット, 整形, フォーマット, 同期, 変換, インストール, 一覧, 表示, 抽出, 提交, 格式化, \
        同步, 转换, 安装, 列出, 显示, 提取",
    ),
    (
        Mechanical,
        Some(JobKind::Find),
        "find, locat*, look up, lookup, grep, search, fetch, retriev*, 검색, 조회, 検索, 取得, 搜索, 查找, 查询",
    ),
    (Mechanical, Some(JobKind::Run), "run, 실행, 実行, 运行, 执行"),
    (Routine, Some(JobKind::Explore), "explor*, scout, discover*, navigat*, map, gather, collect, 탐색, 探索"),
    (
        Routine,
        Some(JobKind::Verify),
        "check, verif*, validat*, lint, scan, 검증, 점검, 検証, チェック, 验证, 检查, 校验",
    ),
    (Routine, Some(JobKind::Summarise), "summar*, report, digest, 요약, 要約, 总结, 摘要"),
    (
        Routine,
        Some(JobKind::Release),
        "release, deploy*, publish, ship, merge, 배포, 릴리스, デプロイ, リリース, 部署, 发布",
    ),
    (Routine, Some(JobKind::Document), "document, documentation, doc, readme, scribe, 문서, ドキュメント, 文書, 文档"),
    (Routine, Some(JobKind::Build), "creat*, generat*, execut*, add, 생성, 生成, 作成, 创建"),
    (
        Routine,
        None,
        "updat*, manage, management, configur*, track, watch, classif*, categori*, label, translat*, simple, \
        quick, 번역, 관리, 분류, 翻訳, 管理, 分類, 更新, 翻译, 分类",
    ),
    (
        Judgement,
        Some(JobKind::Build),
        "implement*, build, develop, development, coder, coding, programm*, 구현, 개발, 実装, 開発, 实现, 开发",
    ),
    (Judgement, Some(JobKind::Write), "writ*, author, draft, 작성, 執筆, 编写, 撰写"),
    (
        Judgement,
        Some(JobKind::Review),
        "review, critic, critique, inspect, evaluat*, assess*, judge, audit, 리뷰, 검토, 평가, 감사, レビュー, \
        評価, 監査, 审查, 评审, 审核, 评估, 审计",
    ),
    (Judgement, Some(JobKind::Analyse), "analy*, triag*, synthesi*, explain, compar*, 분석, 分析, 解析"),
    (Judgement, Some(JobKind::Research), "research, 조사, 리서치, 調査, リサーチ, 调研, 研究"),
    (Judgement, Some(JobKind::Test), "test, qa, tdd, 테스트, テスト, 测试"),
    (Judgement, Some(JobKind::Fix), "fix, resolv*, repair, remediat*, 수정, 修正, 修复"),
    (
        Judgement,
        Some(JobKind::Refactor),
        "refactor, simplif*, clean up, cleanup, cleaner, restructur*, moderni*, 리팩터, 리팩토링, リファクタ, \
        重构",
    ),
    (Judgement, Some(JobKind::Optimise), "optimi*, tune, profiler, profiling, benchmark, 최적화, 最適化, 优化"),
    (Judgement, None, "expert, specialist, engineer, advis*, consult*, recommend*, improv*, 전문가, 専門家, 专家"),
    (
        Demanding,
        Some(JobKind::Debug),
        "debug*, diagnos*, troubleshoot, investigat*, detective, bug hunter, sleuth, root cause, 디버그, 디버깅, デバッグ, \
        调试, 排查",
    ),
    (Demanding, Some(JobKind::Plan), "plan, 계획, 기획, 計画, 规划"),
    (Demanding, Some(JobKind::Architect), "architecture, architectural, 아키텍처, アーキテクチャ, 架构"),
    (Demanding, Some(JobKind::Design), "design, 설계, 設計, 设计"),
    (
        Demanding,
        None,
        "strateg*, blueprint, roadmap, decompos*, decision, risk, hypothes*, incident, complex, deep, deeply, \
        in depth, rigorous*, critically, autonomous*, distributed, concurrency, scalab*, security, secure, 보안, \
        전략, セキュリティ, 戦略, 安全, 策略",
    ),
    (Deep, Some(JobKind::Architect), "architect, system design, 아키텍트, アーキテクト, 架构师"),
    (
        Deep,
        Some(JobKind::Review),
        "security audit, security review, security analy*, security assess*, 보안 감사, 보안 검토, 보안 리뷰, \
        セキュリティ監査, セキュリティレビュー, 安全审计, 安全审查",
    ),
    (
        Deep,
        Some(JobKind::Orchestrate),
        "orchestrat*, coordinator, coordinates, team lead, tech lead, 오케스트레, オーケストレ, 编排",
    ),
    (
        Deep,
        None,
        "threat model*, vulnerabilit*, owasp, pentest, penetration test, red team, adversarial*, devil's advocate, \
        design decision, trade off, tradeoff, brainstorm, cross cutting, cross system, multi system, \
        entire codebase, whole codebase, ultrathink, multi agent, agent team, 위협 모델, \
        취약점, 脅威モデル, 脆弱性, 威胁建模, 漏洞",
    ),
];
/// Phrases that begin like words of work, but name none.
const LOOKALIKES: &str = "server, designed to, design system, design pattern, written, executive, creative, location";

#[derive(Clone, Copy)]
pub(crate) struct Work {
    pub difficulty: Difficulty,
    pub job: Option<JobKind>,
}

static VOCABULARY: LazyLock<Phrases<Option<Work>>> = LazyLock::new(|| {
    let words = WORDS.iter().map(|&(difficulty, job, words)| (Some(Work { difficulty, job }), words));
    Phrases::new(words.chain([(None, LOOKALIKES)]), Ending::Inflected)
});

/// Returns the work that a text in lower case names, in order of appearance.
pub(crate) fn named_in(lower: &str) -> impl Iterator<Item = (Span, Work)> {
    VOCABULARY.find(lower).into_iter().filter_map(|(span, work)| Some((span, work?)))
}

/// Whether a word names the text's own work. Work that is ruled out is not its own, nor is work that others do first
/// or next, as in "run before a review".
pub(crate) fn is_own_work(lower: &str, word: &Span) -> bool {
    let before = &lower[lower.ceil_char_boundary(word.start.saturating_sub(LOOK_BACK_BYTES))..word.start];
    !pattern!(r"(?:\b(?:not|never|no|without|before|after|from|against)\b|n't)[^.,;:\n—]*$").is_match(before)
}
