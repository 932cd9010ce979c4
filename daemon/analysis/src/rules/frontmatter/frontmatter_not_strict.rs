//! Frontmatter that Claude Code reads only after it has repaired it.

use ctxc_syntax::frontmatter::FrontmatterState;

use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("frontmatter-not-strict"),
    title,
    class: Class::Advice,
    severity: Severity::Info,
    effort: Effort::Small,
    what: "Frontmatter isn't valid YAML, though Claude Code reads it.",
    why: "Other tools reject it, and one more odd line can make Claude Code lose every field.",
    remedy: "Quote the value.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Frontmatter is not strict YAML",
        ko: "프런트매터가 엄격한 YAML이 아님",
        ja: "フロントマターが厳密な YAML ではない",
        zh: "Frontmatter 不是严格的 YAML",
    }
    found() {
        en: "Claude Code reads this line, but strict YAML parsers reject it.",
        ko: "Claude Code는 이 줄을 읽지만 엄격한 YAML 파서는 거부합니다.",
        ja: "Claude Code はこの行を読み取れますが、厳密な YAML パーサーではエラーになります。",
        zh: "Claude Code 能读取此行，但严格的 YAML 解析器会报错。",
    }
    quote() {
        en: "Quote the value.",
        ko: "값을 따옴표로 감싸세요.",
        ja: "値を引用符で囲んでください。",
        zh: "给值加上英文引号。",
    }
}

fn check(subject: &Subject) -> Verdict {
    subject.editable_skills().filter_map(finding).chain(subject.editable_agents().filter_map(finding)).collect()
}

fn finding(file: &impl MarkdownFile) -> Option<Finding> {
    let FrontmatterState::Repaired { line } = file.frontmatter().state else { return None };
    Some(Finding::new(file.at_line(line), found(), quote()))
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(skill("a", "description: \"Use when: x\"", "")),
        clean(skill("a", "description: \"open", "")),
        faulty(agent("a", "description: Use when: x", ""), ["agents/a.md:3 Claude Code reads this line"]),
    ];
    verify(&RULE, examples);
}
