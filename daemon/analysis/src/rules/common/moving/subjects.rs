//! What the words of a title say about the files that its text is for.

use std::collections::BTreeSet;

use ctxc_common::pattern;

/// Files that go by other names than the word for them.
pub(super) struct Subject {
    words: &'static str,
    pub folders: &'static [&'static str],
    pub files: &'static [&'static str],
}

const fn language(words: &'static str, files: &'static [&'static str]) -> Subject {
    Subject { words, folders: &[], files }
}

const fn part(words: &'static str, folders: &'static [&'static str]) -> Subject {
    Subject { words, folders, files: &[] }
}

const VIEWS: &[&str] = &["*.css", "*.scss", "*.tsx", "*.jsx", "*.vue", "*.svelte"];
pub(super) const CODE: &[&str] = &[
    "*.ts", "*.tsx", "*.js", "*.jsx", "*.mjs", "*.vue", "*.svelte", "*.py", "*.rs", "*.go", "*.java", "*.kt",
    "*.swift", "*.cs", "*.c", "*.cpp", "*.h", "*.rb", "*.php", "*.dart", "*.ex", "*.scala", "*.lua", "*.sol", "*.gd",
    "*.sql", "*.prisma", "*.css",
];

const SUBJECTS: &[Subject] = &[
    language("typescript ts", &["*.ts", "*.tsx"]),
    language("javascript js", &["*.js", "*.jsx", "*.mjs"]),
    language("react jsx tsx nextjs reactjs", &["*.tsx", "*.jsx"]),
    language("vue vuejs", &["*.vue", "*.ts", "*.js"]),
    language("svelte", &["*.svelte", "*.ts", "*.js"]),
    language("python", &["*.py"]),
    language("rust", &["*.rs"]),
    language("go golang", &["*.go"]),
    language("java", &["*.java"]),
    language("kotlin", &["*.kt", "*.kts"]),
    language("swift swiftui", &["*.swift"]),
    language("csharp dotnet", &["*.cs"]),
    language("cpp", &["*.cpp", "*.cc", "*.h", "*.hpp"]),
    language("ruby", &["*.rb"]),
    language("php", &["*.php"]),
    language("dart flutter", &["*.dart"]),
    language("elixir", &["*.ex", "*.exs"]),
    language("sql", &["*.sql"]),
    language("terraform", &["*.tf"]),
    language("protobuf", &["*.proto"]),
    language("markdown", &["*.md"]),
    language("dockerfile", &["Dockerfile*"]),
    language("css scss styling tailwind 스타일링 スタイリング 样式", VIEWS),
    Subject {
        words: "test testing テスト 테스트 测试",
        folders: &["tests", "test", "__tests__", "spec", "e2e"],
        files: &["__tests__/**", "*.test.*", "*.spec.*", "*_test.*", "test_*.py"],
    },
    part("frontend フロントエンド 프론트엔드 前端", &["frontend", "web", "client"]),
    part("backend バックエンド 백엔드 后端", &["backend", "server", "api"]),
    Subject { words: "component コンポーネント 컴포넌트 组件", folders: &["components"], files: VIEWS },
    language("ui accessibility a11y theme theming アクセシビリティ 접근성 无障碍", VIEWS),
];

/// Those that can name a subject, in lower case.
pub(super) fn telling_words(title: &str) -> BTreeSet<String> {
    let filler = pattern!(
        r"^(?:[0-9]+|an?|the|and|of|for|in|with|our|how|to|md|index|readme|rules?|conventions?|guide(?:line)?s?|standards?|patterns?|styles?",
        r"|coding|code|design|architecture|layer|development|best|practices|notes|details|reference|specific|strategy|principles|requirements",
        r"|規約|規則|ルール|ガイド(?:ライン)?|方針|設計|규칙|규약|가이드|컨벤션|규범|规范|规则|指南|约定|架构|アーキテクチャ|아키텍처|contributing|overview)$",
    );
    let title = title.to_lowercase().replace(".js", "js");
    let words = pattern!(r"[a-z0-9]+|[\p{Katakana}ー]+|[\p{L}&&[^a-z\p{Katakana}]]+").find_iter(&title);
    words.map(|word| word.as_str()).filter(|word| !filler.is_match(word)).map(str::to_owned).collect()
}

pub(super) fn subject_of(word: &str) -> Option<&'static Subject> {
    let is_word = |known: &str| match known.is_ascii() {
        true => word == known || known.len() > 2 && word.strip_suffix('s') == Some(known),
        // Chinese puts no space between the subject and "rules".
        false => word.starts_with(known),
    };
    SUBJECTS.iter().find(|subject| subject.words.split(' ').any(is_word))
}

/// It is for code wherever that lies, and for nothing else.
pub(super) fn is_about_all_code(title: &str) -> bool {
    pattern!(
        r"(?i-u:\b(?:cod(?:e|ing)[- ]?(?:style|standards?|conventions?|guidelines?|quality|rules)|naming|error[- ]handling|logging|i18n",
        r"|database|prisma|drizzle|state[- ]management)\b)|コーディング|命名|코딩|코드 ?스타일|编码规范|代码规范|代码风格",
    )
    .is_match(&title.replace('_', " "))
}

/// Many projects have such a folder, but a text with its name is for code all over the project.
pub(super) fn is_common_folder(word: &str) -> bool {
    pattern!("^(?:src|source|lib|app|application|core|common|shared|main|project|package|config|data|type|feature|error|security|service|key|db|supabase|auth|log|integration)s?$")
        .is_match(word)
}

/// Claude needs such a text before it has read any file: it says how to work, or what to run.
pub(crate) fn is_about_working(title: &str) -> bool {
    pattern!(
        r"(?i-u:\b(?:git|commits?|branch\w*|prs?|pull|workflows?|process|commands?|scripts?|run(?:ning)?|build(?:ing)?|setup|install\w*|deploy\w*|releas\w*",
        r"|quick ?\w*|getting|tdd|reviews?|debug\w*|plan(?:ning)?|communication|interaction|behaviou?r|agents?|claude|general|global|always|security|principles|protocol|pipeline|checklist|step [0-9])\b)",
        "|コマンド|ワークフロー|セキュリティ|명령|워크플로|커맨드|보안|命令|工作流|安全|원칙|原則|原则",
    )
    .is_match(&title.replace('_', " "))
}

/// Claude can't know when to read such a text: it says how to behave in every task.
pub(crate) fn is_for_every_task(title: &str) -> bool {
    pattern!(r"(?i-u)\b(?:interaction|communication|behaviou?r|persona|soul|identity|tdd|general|global|always)\b")
        .is_match(&title.replace('_', " "))
}

/// The word for a task that comes up now and then.
pub(crate) fn occasional_task(title: &str) -> Option<String> {
    let tasks = pattern!(
        r"\b(?:releas(?:es?|ing)|deploy(?:ment|ing)?|publishing|migrations?|troubleshooting|debugging|onboarding|setup|runbook|incidents?|changelog",
        r"|pull[- ]requests?|upgrad(?:es?|ing)|threat[- ]model(?:l?ing)?)\b",
        "|배포|릴리스|마이그레이션|디버깅|リリース|デプロイ|デバッグ|发布|部署|迁移|调试",
    );
    tasks.find(&title.to_lowercase()).map(|task| task.as_str().to_owned())
}

pub(super) fn names_rules(title: &str) -> bool {
    pattern!(
        r"(?i-u:rule|standard|convention|style|guideline|instruction|polic|principle|practice|pattern|gotcha|pitfall|constraint|interaction)",
        "|規約|規則|ルール|方針|注意|규칙|규약|원칙|주의|规范|规则|原则|约定",
    )
    .is_match(title)
}

/// As "Environment and testing" does. A word for one of them says nothing of the other.
pub(super) fn joins_subjects(title: &str) -> bool {
    pattern!(r"(?i-u:\band\b)|[&+,/・、と与和및]").is_match(title)
}

/// Such a text helps Claude to find the files, so it can't wait for one of them.
pub(super) fn is_a_map(title: &str) -> bool {
    pattern!(
        r"(?i-u:\b(?:overview|readme|contributing|documentation|structure|layout|organi[sz]ation|map|stack|director(?:y|ies)|(?:key|important) files)\b)",
        "|概要|構成|構造|개요|구조|概述|概览|结构",
    )
    .is_match(&title.replace('_', " "))
}
