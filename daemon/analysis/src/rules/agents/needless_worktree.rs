//! An agent that can't write asks for a worktree.

use super::tools::WRITE_TOOLS;
use crate::rules::audited::{check_agents, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("needless-worktree"),
    title,
    class: Class::Flag(&[]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "An agent has `isolation: worktree`, but no tool that writes.",
    why: "Each spawn makes a checkout that nothing changes.",
    remedy: "Remove the field, unless the agent is meant to read a clean checkout.",
    applies: Applies::IN_AUDITS,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Worktree is not needed",
        ko: "워크트리가 필요 없음",
        ja: "ワークツリーは不要です",
        zh: "不需要工作树",
    }
    remove() {
        en: "Remove `isolation: worktree` unless it is intended: the agent can't write",
        ko: "의도한 것이 아니라면 `isolation: worktree`를 지우세요. 이 에이전트는 쓰기를 할 수 없습니다",
        ja: "意図したものでなければ `isolation: worktree` を削除してください。このエージェントは書き込みができません",
        zh: "若非有意，请移除 `isolation: worktree`：该智能体无法写入",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_agents(subject, |agent| {
        if agent.frontmatter().scalar("isolation")? != "worktree" {
            return None;
        }
        let can_write = !agent.doc.among_its_tools(&WRITE_TOOLS).is_empty();
        if can_write {
            return None;
        }
        Some(note(agent.at_field("isolation"), title(), remove()))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(agent("a", "isolation: worktree", "")),
        clean(agent("a", "isolation: worktree\ntools: Bash(make:*)", "")),
        faulty(agent("a", "isolation: worktree\ntools: Read", ""), ["agents/a.md:3"]),
    ];
    verify(&RULE, examples);
}
