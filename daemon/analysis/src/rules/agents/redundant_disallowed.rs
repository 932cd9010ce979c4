//! An agent disallows a tool that it isn't granted anyway.

use super::tools;
use crate::rules::audited::{check_agents, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("redundant-disallowed"),
    title,
    class: Class::Flag(&[]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "An agent's `disallowedTools` names a tool that its `tools` doesn't grant anyway.",
    why: "It reads as a limit, but changes nothing.",
    remedy: "Remove the name, or the field.",
    applies: Applies::IN_AUDITS,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Disallowed tool is not granted anyway",
        ko: "금지한 도구가 애초에 허용되지 않음",
        ja: "禁止したツールはもともと許可されていません",
        zh: "禁用的工具本就未被授予",
    }
    redundant(tools) {
        en: "Disallowed, but not in `tools` anyway: {tools}",
        ko: "금지했지만 애초에 `tools`에 없습니다: {tools}",
        ja: "禁止されていますが、もともと `tools` にありません: {tools}",
        zh: "已禁用，但本就不在 `tools` 中：{tools}",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_agents(subject, |agent| {
        let listed = tools::listed(agent)?;
        let mut disallowed = agent.doc.disallowed_tools();
        disallowed.retain(|tool| !listed.iter().any(|name| tool.starts_with(name)));
        if disallowed.is_empty() || agent.doc.has_wildcard() {
            return None;
        }
        Some(note(agent.at_field("disallowedTools"), title(), redundant(disallowed.join(", "))))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(agent("a", "disallowedTools: Write", "")),
        clean(agent("a", "tools: \"*\"\ndisallowedTools: Write", "")),
        clean(agent("a", "tools: Bash\ndisallowedTools: Bash(rm:*)", "")),
        faulty(agent("a", "tools: Read\ndisallowedTools: Write", ""), ["agents/a.md:4"]),
    ];
    verify(&RULE, examples);
}
