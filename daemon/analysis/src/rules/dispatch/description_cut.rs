//! A description of which the model sees only a part, or nothing.

use ctxc_syntax::frontmatter::ValueCut;

use crate::rules::frontmatter::misread::{Unreadable, quoting};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("description-cut"),
    title,
    class: Class::Silent,
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "A description ends early at ` #`, at `---` or at the 1,536-character cap, or is lost with frontmatter that can't be read.",
    why: "The model chooses skills and agents by their descriptions, and the part that says when to use one tends to come last.",
    remedy: "Put the description in double quotes, keep `---` out of it, and shorten it. `ctxc optimize` does the quoting.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[],
    check,
};

messages! {
    title() { en: "Description is cut", ko: "설명이 잘림", ja: "説明が途中で切れる", zh: "描述被截断" }
    ends_at_comment() {
        en: "The description ends at \" #\", which starts a YAML comment.",
        ko: "설명이 YAML 주석의 시작인 \" #\"에서 끝납니다.",
        ja: "説明は、YAML コメントの開始を示す \" #\" で終わってしまいます。",
        zh: "描述在 \" #\" 处结束，因为它是 YAML 注释的开头。",
    }
    quote() {
        en: "Put the description in double quotes.",
        ko: "설명을 큰따옴표로 감싸세요.",
        ja: "説明をダブルクォートで囲んでください。",
        zh: "用英文双引号将描述括起来。",
    }
    ends_at_fence() {
        en: "The frontmatter ends at a \"---\" inside a line, and takes the rest of the description with it.",
        ko: "줄 중간의 \"---\"에서 프런트매터가 끝나 설명의 나머지가 사라집니다.",
        ja: "行の途中の \"---\" でフロントマターが終了し、説明の残りが失われます。",
        zh: "frontmatter 在行内的 \"---\" 处结束，描述的其余部分随之丢失。",
    }
    use_a_dash() {
        en: "Replace the \"---\" with a dash.",
        ko: "\"---\"를 대시 하나로 바꾸세요.",
        ja: "\"---\" をダッシュ 1 つに置き換えてください。",
        zh: "将 \"---\" 替换为破折号。",
    }
    lost(cause) {
        en: "The description is lost, with every other field: {cause}.",
        ko: "설명과 다른 모든 필드가 사라집니다: {cause}.",
        ja: "説明が、ほかのすべてのフィールドとともに失われます: {cause}。",
        zh: "描述连同其他所有字段一起丢失：{cause}。",
    }
    too_long(length, limit) {
        en: "The description has {length} characters, and is cut at {limit}.",
        ko: "설명이 {length}자여서 {limit}자에서 잘립니다.",
        ja: "説明は {length} 文字あり、{limit} 文字で切り詰められます。",
        zh: "描述有 {length} 个字符，会在第 {limit} 个字符处截断。",
    }
    shorten() {
        en: "Keep what it does and when to use it, and move the rest into the body.",
        ko: "하는 일과 사용 시점만 남기고 나머지는 본문으로 옮기세요.",
        ja: "何をするか、いつ使うかだけを残し、残りは本文に移してください。",
        zh: "只保留功能和使用时机，其余内容移到正文。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let claude = subject.loaded.claude;
    let configured_cap = subject.loaded.settings.description_cap(claude);
    let mut findings = Vec::new();
    for skill in subject.editable_skills().filter(|skill| skill.is_found()) {
        // The people who install a plugin have their own settings, so a plugin's skill must fit the default cap.
        let cap = if skill.plugin.is_some() { claude.listing.description_cap } else { configured_cap };
        if let Some(finding) = cut_short(skill).or_else(|| over_cap(skill, cap)) {
            findings.push(finding.with_fixes(quoting(skill)));
        }
    }
    for agent in subject.editable_agents().filter(|agent| agent.is_valid()) {
        if let Some(finding) = cut_short(agent) {
            findings.push(finding.with_fixes(quoting(agent)));
        }
    }
    Verdict::from_iter(findings)
}

/// Finds a description that is written, but that Claude Code's reading of the YAML ends early or loses.
fn cut_short(file: &impl MarkdownFile) -> Option<Finding> {
    let frontmatter = file.frontmatter();
    // Nearly every file leaves here, before any key's name is compared.
    if frontmatter.is_readable() && frontmatter.keys.iter().all(|key| key.cut.is_none()) {
        return None;
    }
    let mut is_described = false;
    for name in ["description", "when_to_use"] {
        let Some(key) = frontmatter.key(name) else { continue };
        match key.cut {
            Some(ValueCut::Fence) => return Some(Finding::new(file.at_line(key.line), ends_at_fence(), use_a_dash())),
            Some(ValueCut::Comment) => return Some(Finding::new(file.at_line(key.line), ends_at_comment(), quote())),
            None => is_described = true,
        }
    }
    if !is_described {
        return None;
    }
    let Unreadable { line, cause, advice } = Unreadable::from_frontmatter(frontmatter)?;
    Some(Finding::new(file.at_line(line), lost(cause), advice))
}

/// Finds a description that the listing cuts at `cap`. `skill-description-length` counts the same findings.
///
/// The length is that of the listed text, which joins `description` and `when_to_use` with ` - `.
pub(crate) fn over_cap(skill: &Skill, cap: usize) -> Option<Finding> {
    if skill.summary_length <= cap {
        return None;
    }
    Some(Finding::new(skill.at_field("description"), too_long(skill.summary_length, cap), shorten()))
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let described = |text: &str| skill("a", &format!("description: {text}"), "");
    let lower_cap = file(".claude/settings.json", r#"{"skillListingMaxDescChars": 4}"#);
    let examples = [
        clean(described("Tests C# code")),
        clean(described("\"Fixes #12\"")),
        clean(described(&"가".repeat(1536))),
        faulty(
            described(&"가".repeat(1537)),
            ["skills/a/SKILL.md:2 The description has 1,537 characters, and is cut at 1,536."],
        ),
        faulty(described("Short") + &lower_cap, ["skills/a/SKILL.md:2"]),
        faulty(described("Plans --- more"), ["skills/a/SKILL.md:2 The frontmatter ends at"]),
        faulty(described("\"open"), ["skills/a/SKILL.md:2 The description is lost"]),
        faulty(agent("a", "description: Fixes #12", ""), ["agents/a.md:3 The description ends at"])
            .fixed(".claude/agents/a.md", "---\nname: a\ndescription: \"Fixes #12\"\n---\n"),
    ];
    verify(&RULE, examples);
}
