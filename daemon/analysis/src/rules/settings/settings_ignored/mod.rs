//! `settings-ignored`: settings files that Claude Code ignores whole.

mod fix;

use ctxc_project::load::settings::IgnoredSettings;
use ctxc_project::model::refusal::{Refusal, RefusalCause};

use super::refusal;
use crate::rules::files::file_unreadable;
use crate::rules::name_lists::name_list;
use crate::rules::prelude::*;
use crate::rules::repairs::RepairCollector;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("settings-ignored"),
    title,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "A settings file isn't strict JSON, can't be read, or has one of the bad values that void it, such as `\"false\"` for `false` or a malformed `PreToolUse` hook.",
    why: "Claude Code ignores all of it, hooks and deny rules included.",
    remedy: "Correct the value that the finding names, and remove comments and trailing commas.",
    applies: Applies::AT_LAUNCH,
    needs: &[],
    check,
};

messages! {
    title() { en: "Settings are ignored", ko: "설정이 무시됨", ja: "設定が無視される", zh: "设置被忽略" }
    not_json() {
        en: "This is not strict JSON, so Claude Code ignores the whole file.",
        ko: "엄격한 JSON 형식이 아니어서 Claude Code가 파일 전체를 무시합니다.",
        ja: "厳密な JSON ではないため、Claude Code はファイル全体を無視します。",
        zh: "这不是严格的 JSON，因此 Claude Code 会忽略整个文件。",
    }
    voided(cause, lost) {
        en: "Claude Code ignores the whole file: {cause}. Lost with it: {lost}.",
        ko: "Claude Code가 파일 전체를 무시합니다: {cause}. 함께 무시되는 설정: {lost}.",
        ja: "Claude Code はファイル全体を無視します: {cause}。一緒に失われる設定: {lost}。",
        zh: "Claude Code 会忽略整个文件：{cause}。随之失效的设置：{lost}。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let mut repairs = RepairCollector::new(subject, &fix::REVIVE);
    for ignored in &subject.loaded.settings.ignored {
        repairs.add(finding(ignored), fix::repair);
    }
    repairs.verdict()
}

fn finding(IgnoredSettings { refusal: Refusal { place, cause }, lost }: &IgnoredSettings) -> Finding {
    let message = match cause {
        RefusalCause::Unreadable(fault) => return file_unreadable::finding(&place.path, *fault),
        RefusalCause::NotJson(_) => not_json(),
        RefusalCause::BadValues { .. } => voided(cause.describe(), name_list(lost.iter().map(String::as_str))),
    };
    Finding { names: lost.clone(), ..Finding::new(place.clone(), message, refusal::advice(cause)) }
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(settings("")),
        clean(settings(r#"{"unknown": [1, null]}"#)),
        faulty(settings("{\n  \"model\": \"opus\",\n}"), ["settings.json:3 This is not strict JSON"])
            .fixed(".claude/settings.json", "{\n  \"model\": \"opus\"\n}"),
        faulty(
            settings(r#"{"verbose": "false", "permissions": {"deny": "Bash"}, "model": null}"#),
            ["settings.json:1"],
        )
        .fixed(".claude/settings.json", r#"{"verbose": false, "permissions": {"deny": ["Bash"]}}"#),
        faulty(settings(r#"{"PreToolUse": [{"command": "true"}]}"#), ["settings.json:1"]).fixed(
            ".claude/settings.json",
            r#"{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "true"}]}]}}"#,
        ),
        faulty(
            settings(
                "{\"model\": \"opus\",\n\"verbose\": \"yes\",\n\"permissions\": {\"deny\": [\"A\", \"B\"]},\n\"tui\": 1}",
            ),
            ["settings.json:2 Claude Code ignores the whole file: `verbose` has a value that is not allowed. \
              Lost with it: permissions.deny (2), model, verbose, tui. Write `verbose` as `true | false`. Also correct tui:4."],
        ),
        faulty(
            settings("{\n\u{a0}\"model\": \"opus\"}"),
            ["settings.json:2 This is not strict JSON, so Claude Code ignores the whole file. Replace U+00A0"],
        ),
        faulty(
            settings("{\0}\0"),
            ["settings.json:1 This is not strict JSON, so Claude Code ignores the whole file. It is saved as UTF-16."],
        ),
        faulty(file(".claude/settings.local.json", "// mine\n{}"), ["settings.local.json:1"]),
        faulty(file(".claude/settings.json/inside", ""), ["settings.json:1 Nothing here is loaded"]),
    ];
    verify(&RULE, examples);
}
