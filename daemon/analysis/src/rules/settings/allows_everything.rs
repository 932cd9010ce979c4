use ctxc_project::load::definition::{Definition, Written};
use ctxc_project::load::wiring::permissions::Permission;
use ctxc_proto::context::Scope;

use crate::rules::prelude::*;

pub(super) const EVERY_COMMAND: [&str; 5] = ["Bash", "Bash(*)", "Bash(**)", "PowerShell", "PowerShell(*)"];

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
    let shared = subject.loaded.settings.files().filter(|(scope, _)| *scope == Scope::Project);
    shared.flat_map(|(_, top)| [of_mode(top), of_commands(top, &subject.loaded.wiring.permissions)]).flatten().collect()
}

fn of_mode(top: Definition) -> Option<Finding> {
    let mode =
        top.part(top.get("permissions")?).written("defaultMode").filter(|mode| mode.text == "bypassPermissions")?;
    Some(Finding::new(mode.place, bypasses(), remove_mode()).about("defaultMode"))
}

fn of_commands(top: Definition, permissions: &[Permission]) -> Option<Finding> {
    if top.get("sandbox").and_then(|sandbox| sandbox.get("enabled")?.as_bool()) == Some(true) {
        return None;
    }
    let shared = || permissions.iter().filter(|permission| permission.scope == Scope::Project);
    let mut allowed = shared().filter(|permission| permission.list == "allow").map(|permission| &permission.rule);
    let Written { text, place } = allowed.find(|rule| EVERY_COMMAND.contains(&&*rule.text))?;
    let has_limits = shared().any(|Permission { list, rule, .. }| *list != "allow" && rule.text.starts_with("Bash("));
    let finding = Finding::new(place.clone(), every_command(text), name_commands()).about("allow");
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
