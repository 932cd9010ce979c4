//! The scored check that rule files load only with the files that they are about.

mod fix;

use super::launch::is_shared_at_launch;
use super::rule_scope_ignored;
use crate::engine::nothing::no_rule_files;
use crate::prose::orders::imports::OrderedImports;
use crate::rules::prelude::*;

/// Always-on rule files may take this many tokens before one of them should have a scope.
const MAX_TOKENS: usize = 4000;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("rule-scoping"),
    title,
    class: Class::Check(14),
    severity: Severity::Warning,
    effort: Effort::Medium,
    what: "Warns when always-on rules exceed 4,000 tokens and no rule is scoped, or when a rule's scope is ignored.",
    why: "A rule with `paths` loads only once a matching file is read.",
    remedy: "Add `paths: [\"src/**/*.ts\"]`, with your own patterns, to the frontmatter of rules about certain files. `ctxc optimize --only rule-scoping` offers to where a rule's heading or opening line names its files, and `ctxc move RULE --paths GLOB` does it for any.",
    applies: Applies::AT_LAUNCH.unless(&[Yield::InFile(&rule_scope_ignored::RULE)]),
    needs: &[Need::fact::<OrderedImports>()],
    check,
};

messages! {
    title() {
        en: "Conditional rule loading",
        ko: "조건부 규칙 로드",
        ja: "ルールの条件付き読み込み",
        zh: "规则按条件加载",
    }
    reason(scoped, tokens) {
        en: "scoped rules: {scoped}; always-on rules take {tokens} tokens",
        ko: "범위 지정 규칙: {scoped}개, 상시 로드 규칙: {tokens}토큰",
        ja: "適用範囲付きルール: {scoped} 件、常時読み込みルール: {tokens} トークン",
        zh: "限定范围的规则：{scoped} 条；常驻规则占 {tokens} 个 token",
    }
    scopes_ignored(count) {
        en: "rules whose scope is ignored: {count}",
        ko: "범위가 무시되는 규칙: {count}개",
        ja: "適用範囲が無視されるルール: {count} 件",
        zh: "范围被忽略的规则：{count} 条",
    }
    found(tokens) {
        en: "Rules take {tokens} tokens in every request, and none is scoped.",
        ko: "규칙이 요청마다 {tokens}토큰을 차지하며, 범위를 지정한 규칙이 하나도 없습니다.",
        ja: "ルールがリクエストごとに {tokens} トークンを消費しており、適用範囲を絞ったものがありません。",
        zh: "规则在每次请求中占用 {tokens} 个 token，且均未限定范围。",
    }
    add_paths() {
        en: "Add `paths` to the frontmatter of rules about certain files.",
        ko: "특정 파일에 관한 규칙의 프런트매터에 `paths`를 추가하세요.",
        ja: "特定のファイル向けのルールには、フロントマターに `paths` を追加してください。",
        zh: "在针对特定文件的规则的 frontmatter 中添加 `paths`。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let files = subject.rule_files();
    if files.is_empty() {
        return Verdict::not_applicable(no_rule_files());
    }
    let always_on: Vec<_> = files.iter().copied().filter(|file| file.is_always_on()).collect();
    let scoped_count = files.len() - always_on.len();
    let tokens: usize = always_on.iter().map(|file| file.doc.tokens.current).sum();

    let mut findings: Vec<_> = always_on.iter().filter_map(|file| rule_scope_ignored::finding(file)).collect();
    let reason = if findings.is_empty() { reason(scoped_count, tokens) } else { scopes_ignored(findings.len()) };
    if scoped_count == 0
        && tokens > MAX_TOKENS
        && let Some(largest) = always_on.iter().max_by_key(|file| file.doc.tokens.current)
    {
        findings.push(Finding::new(largest.at_start(), found(tokens), add_paths()).about_project());
    }
    let outcome = if findings.is_empty() { Outcome::Pass } else { Outcome::Warn };
    // The offers save tokens whether or not the check passes.
    let offers = always_on.into_iter().filter(|file| is_shared_at_launch(file, subject)).filter_map(fix::offer);
    Verdict::new(outcome, reason, findings).with_fixes(offers)
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let sources = file("api/a.py", "") + &file("web/a.ts", "");
    let with_order = format!("# Routes (`api/`)\n- Names must be plural.\n\n{}", tokens(50));
    let examples = [
        not_applicable(claude_md(&tokens(5000))),
        clean(rule_files(2, &tokens(2000))),
        clean(rule_files(1, &tokens(5000)) + &rule_file("a", &scoped("Text."))),
        clean(rule_file("python-style", "For `**/*.py`.") + &sources)
            .fixed(".claude/rules/python-style.md", "---\npaths: [\"**/*.py\"]\n---\n\nFor `**/*.py`."),
        clean(claude_md("One.\n@.claude/rules/api.md\nTwo.") + &rule_file("api", &with_order) + &sources)
            .fixed(".claude/rules/api.md", format!("---\npaths: [\"api/**\"]\n---\n\n{with_order}"))
            .fixed("CLAUDE.md", "One.\nTwo."),
        clean(claude_md("See @.claude/rules/a.md.") + &rule_file("a", "---\nglobs: api/**\n---\nText."))
            .fixed(".claude/rules/a.md", "---\nglobs: api/**\npaths: [\"api/**\"]\n---\nText.")
            .fixed("CLAUDE.md", "See `.claude/rules/a.md`."),
        faulty(rule_files(1, &tokens(4001)), ["rules/r0.md:1 Rules take 4,001 tokens in every request"]).warns(),
        faulty(rule_file("a", "---\nglobs: src/**\n---\nText."), ["rules/a.md:2 This rule is meant to be scoped"])
            .warns(),
    ];
    verify(&RULE, examples);
}
