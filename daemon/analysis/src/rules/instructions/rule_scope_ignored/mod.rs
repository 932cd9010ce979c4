//! A rule file tries to be scoped, but is always on.

mod fix;

use ctxc_project::model::rule_scope::{is_meant_to_be_always_on, scope_key};
use ctxc_proto::entry::Kind;
use ctxc_syntax::frontmatter::FrontmatterKey;

use crate::rules::frontmatter::field_ignored;
use crate::rules::frontmatter::misread::Unreadable;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("rule-scope-ignored"),
    title,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "A rule tries to be scoped, with `globs`, `applyTo`, `path` or frontmatter that is broken or misplaced, but is always on.",
    why: "Only `paths`, in readable frontmatter on line 1, scopes a rule. The whole rule is sent with every request.",
    remedy: "Name the field `paths` and quote each pattern. `ctxc optimize` does.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Rule scope is ignored",
        ko: "규칙 범위가 무시됨",
        ja: "ルールの適用範囲が無視される",
        zh: "规则范围被忽略",
    }
    found(cause) {
        en: "This rule is meant to be scoped, but is always on: {cause}.",
        ko: "범위를 지정하려 한 규칙이지만 상시 로드됩니다: {cause}.",
        ja: "このルールは適用範囲を絞る意図で書かれていますが、常時読み込まれます: {cause}。",
        zh: "此规则本应限定范围，却始终加载：{cause}。",
    }
    key_is_ignored(key) {
        en: "Claude Code ignores `{key}`",
        ko: "Claude Code가 `{key}` 필드를 무시함",
        ja: "Claude Code は `{key}` を無視します",
        zh: "Claude Code 会忽略 `{key}`",
    }
}

fn check(subject: &Subject) -> Verdict {
    subject.editable_instructions().filter_map(|file| finding_with_fix(subject, file)).collect()
}

fn finding_with_fix(subject: &Subject, file: &Instruction) -> Option<Finding> {
    let saving = Saving::File(subject.counted.count(file.doc.tokens));
    Some(finding(file)?.saves(saving).with_fixes(fix::for_key(file, ignored_key(file)?)))
}

pub(super) fn finding(file: &Instruction) -> Option<Finding> {
    let key = ignored_key(file)?;
    let (cause, advice) = match Unreadable::from_frontmatter(file.frontmatter()) {
        Some(unreadable) => (unreadable.cause, unreadable.advice),
        None => (key_is_ignored(&key.name), field_ignored::rename(&key.name, "paths")),
    };
    Some(Finding::new(file.at_line(key.line), found(cause), advice))
}

/// Whether the file is always on, is in no import chain, and doesn't try to be scoped.
pub(super) fn is_plainly_always_on(file: &Instruction) -> bool {
    file.is_always_on() && file.imported_by.is_empty() && ignored_key(file).is_none()
}

/// Returns the key by which an always-on rule file tries to be scoped.
pub(super) fn ignored_key(file: &Instruction) -> Option<&FrontmatterKey> {
    let is_plain_rule_file = file.kind == Kind::RuleFile && file.is_always_on() && file.imported_by.is_empty();
    if is_plain_rule_file && !is_meant_to_be_always_on(file) { scope_key(file) } else { None }
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let with = |fields: &str| rule_file("a", &format!("---\n{fields}\n---\nText."));
    let examples = [
        clean(with("paths: src/**")),
        clean(with("globs: \"**/*\"")),
        clean(with("globs: src/**\nalwaysApply: true")),
        clean(claude_md("---\nglobs: src/**\n---\nText.")),
        faulty(
            with("title: A\napplyTo: src/**"),
            ["rules/a.md:3 This rule is meant to be scoped, but is always on: Claude Code ignores `applyTo`."],
        )
        .fixed(".claude/rules/a.md", "---\ntitle: A\npaths: src/**\n---\nText."),
        faulty(with("paths:\n  - **/*.ts"), ["rules/a.md:2"])
            .fixed(".claude/rules/a.md", "---\npaths:\n  - \"**/*.ts\"\n---\nText."),
        faulty(with("paths: \"*.ts\", '*.js'"), ["rules/a.md:2"])
            .fixed(".claude/rules/a.md", "---\npaths: [\"*.ts\", '*.js']\n---\nText."),
        faulty(rule_file("a", &format!("\n{}", scoped("Text."))), ["rules/a.md:3"])
            .fixed(".claude/rules/a.md", scoped("Text.")),
    ];
    verify(&RULE, examples);
}
