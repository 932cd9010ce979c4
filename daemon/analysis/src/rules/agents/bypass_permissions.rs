//! An agent runs with every permission check off.

use crate::rules::audited::check_agents;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("bypass-permissions"),
    title,
    class: Class::Flag(&[]),
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "An agent has `permissionMode: bypassPermissions`.",
    why: "It acts without approval, even in `.git` and `.claude`, for everyone who has the file.",
    remedy: "Remove the field, and allow the commands that it needs in `permissions.allow`.",
    applies: Applies::IN_AUDITS_AND_AT_LAUNCH,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Agent bypasses permissions",
        ko: "에이전트가 권한 확인을 건너뜀",
        ja: "エージェントが権限確認を回避します",
        zh: "智能体绕过权限检查",
    }
    found(name) {
        en: "{name} asks to run with every permission check off.",
        ko: "{name} 에이전트는 모든 권한 확인을 끈 채 실행되도록 설정되어 있습니다.",
        ja: "{name} はすべての権限確認を無効にして実行するよう設定されています。",
        zh: "{name} 被设置为在关闭所有权限检查的情况下运行。",
    }
    remove() {
        en: "Remove `bypassPermissions`: it acts without approval, even in .git and .claude",
        ko: "`bypassPermissions`를 지우세요. .git과 .claude 안에서도 승인 없이 동작합니다",
        ja: "`bypassPermissions` を削除してください。.git や .claude の中でも承認なしに動作します",
        zh: "移除 `bypassPermissions`：它无需批准即可操作，包括 .git 和 .claude",
    }
}

fn check(subject: &Subject) -> Verdict {
    check_agents(subject, |agent| {
        if agent.frontmatter().scalar("permissionMode")? != "bypassPermissions" {
            return None;
        }
        Some(Finding::new(agent.at_field("permissionMode"), found(&agent.name), remove()))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(agent("a", "permissionMode: acceptEdits", "Never use bypassPermissions.")),
        clean(agent("a", "permission_mode: bypassPermissions", "")),
        faulty(
            agent("a", "description: A\npermissionMode: \"bypassPermissions\"", ""),
            ["agents/a.md:4 a asks to run"],
        ),
    ];
    verify(&RULE, examples);
}
