//! `allows-everything`: shared settings that let Claude run any command without asking.

use ctxc_project::claude::permission_rule::PermissionList;
use ctxc_project::load::placed_node::PlacedNode;
use ctxc_project::model::permission::Permission;
use ctxc_proto::entry::Scope;

use super::permission_rule::EVERY_COMMAND;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("allows-everything"),
    title,
    class: Class::Advice,
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "The project's shared settings allow every command, outside a sandbox, or set `defaultMode` to `bypassPermissions`. It is a warning if they also deny some.",
    why: "For everyone who trusts the folder, whatever text Claude reads can run any command without a question. Newer versions of Claude Code ignore `bypassPermissions` in a project; older ones obey it.",
    remedy: "Allow the commands that the project needs, such as `Bash(npm test *)`, and leave the rest to each person's `.claude/settings.local.json`.",
    applies: Applies::AT_LAUNCH.and_after_each_edit(),
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Shared settings allow everything",
        ko: "공유 설정이 모든 것을 허용함",
        ja: "共有設定がすべてを許可している",
        zh: "共享设置允许一切操作",
    }
    every_command(rule) {
        en: "`{rule}` lets Claude run any command without asking, for everyone who has the project.",
        ko: "`{rule}` 규칙 때문에 프로젝트를 받은 모든 사람의 Claude가 묻지 않고 어떤 명령이든 실행합니다.",
        ja: "`{rule}` により、プロジェクトを持つ全員の環境で Claude が確認なしに任意のコマンドを実行できます。",
        zh: "`{rule}` 使所有拥有此项目的人的 Claude 都能不经询问运行任何命令。",
    }
    name_commands() {
        en: "Allow only the commands that are needed, as in `Bash(npm test *)`, or move this to .claude/settings.local.json.",
        ko: "`Bash(npm test *)`처럼 필요한 명령만 허용하거나 .claude/settings.local.json으로 옮기세요.",
        ja: "`Bash(npm test *)` のように必要なコマンドだけを許可するか、.claude/settings.local.json に移してください。",
        zh: "只允许需要的命令，如 `Bash(npm test *)`，或将其移到 .claude/settings.local.json。",
    }
    bypasses() {
        en: "This asks to switch off every permission check for everyone. Older versions of Claude Code obey, and newer ones ignore it.",
        ko: "모든 사람의 권한 확인을 전부 끄도록 요청합니다. 이전 버전의 Claude Code는 따르고, 최신 버전은 무시합니다.",
        ja: "全員の権限確認をすべて無効にする設定です。古い Claude Code は従い、新しいものは無視します。",
        zh: "此设置要求为所有人关闭全部权限检查。旧版 Claude Code 会照做，新版则会忽略。",
    }
    remove_mode() {
        en: "Remove it. Whoever wants it can set it in ~/.claude/settings.json.",
        ko: "삭제하세요. 필요한 사람은 ~/.claude/settings.json에 설정할 수 있습니다.",
        ja: "削除してください。必要な人は ~/.claude/settings.json で設定できます。",
        zh: "请删除它。需要的人可以在 ~/.claude/settings.json 中自行设置。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let mut findings = Vec::new();
    for (_, top) in subject.loaded.settings.files().filter(|(scope, _)| *scope == Scope::Project) {
        findings.extend(mode_finding(top));
        if !has_sandbox(top) {
            findings.extend(command_finding(&subject.loaded.wiring.permissions));
        }
    }
    findings.into_iter().collect()
}

fn mode_finding(top: PlacedNode) -> Option<Finding> {
    let mode = top.child("permissions")?.text("defaultMode")?;
    if mode.text != "bypassPermissions" {
        return None;
    }
    Some(Finding::new(mode.place, bypasses(), remove_mode()).about("defaultMode"))
}

fn has_sandbox(top: PlacedNode) -> bool {
    top.get("sandbox").and_then(|sandbox| sandbox.get("enabled")?.as_bool()) == Some(true)
}

fn command_finding(permissions: &[Permission]) -> Option<Finding> {
    let shared = permissions.iter().filter(|permission| permission.owner.scope == Scope::Project);
    let (allowed, limited): (Vec<_>, Vec<_>) = shared.partition(|permission| permission.list == PermissionList::Allow);
    let rule = &allowed.into_iter().find(|permission| EVERY_COMMAND.contains(&&*permission.rule.text))?.rule;
    let finding = Finding::new(rule.place.clone(), every_command(&rule.text), name_commands()).about("allow");
    let has_limits = limited.iter().any(|permission| permission.rule.text.starts_with("Bash("));
    Some(if has_limits { finding.severity(Severity::Warning) } else { finding })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let open = "{\"permissions\": {\"allow\": [\"Read\",\n\"Bash(*)\"]}}";
    let limited = r#"{"permissions": {"allow": ["Bash"], "ask": ["Bash(rm *)"]}}"#;
    let examples = [
        clean(settings(r#"{"permissions": {"allow": ["Bash(npm test *)", "Edit"], "defaultMode": "acceptEdits"}}"#)),
        clean(settings(r#"{"permissions": {"allow": ["Bash"]}, "sandbox": {"enabled": true}}"#)),
        clean(file(".claude/settings.local.json", open)),
        faulty(settings(open), ["settings.json:2 `Bash(*)` lets Claude run any command"]),
        faulty(settings(open) + &file(".claude/settings.local.json", limited), ["settings.json:2"])
            .rated(Severity::Critical),
        faulty(settings(limited), ["settings.json:1"]).rated(Severity::Warning),
        faulty(
            settings(r#"{"permissions": {"defaultMode": "bypassPermissions"}}"#),
            ["settings.json:1 This asks to switch off"],
        ),
    ];
    verify(&RULE, examples);
}
