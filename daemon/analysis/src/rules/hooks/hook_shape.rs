//! `hook-shape`: hooks that Claude Code skips for their form.

use ctxc_project::claude::hook_shape;
use ctxc_project::model::hook::MalformedHook;
use ctxc_project::model::refusal::{DeadFile, DeadFileCause, RefusalCause};
use ctxc_syntax::json::edit::{JsonCursor, NewJson};
use ctxc_syntax::json::shape::{Flaw, JsonStep};

use crate::fix::repair::{Repair, STARTS_HOOK, Spot};
use crate::fix::reshape::reshaped_part;
use crate::rules::name_lists::write;
use crate::rules::prelude::*;
use crate::rules::repairs::RepairCollector;
use crate::rules::settings::refusal;

const GROUP: &str = r#"[{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]"#;

static RESHAPE: FixKind = FixKind { name: "hook-shape", phase: Phase::Spelling, joined_title: None };

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("hook-shape"),
    title,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "A hook lacks its `type` or the `hooks` list around it, or has a value of the wrong kind. Or a plugin's hooks file can't be read, has a byte order mark or lacks the outer `hooks` key. Or a plugin's agent has hooks.",
    why: "Claude Code skips it. A malformed `PreToolUse` hook voids all of a settings file instead, which is `settings-ignored`.",
    remedy: "Write `\"hooks\": {\"EVENT\": [{\"matcher\": \"…\", \"hooks\": [{\"type\": \"command\", \"command\": \"…\"}]}]}`.",
    applies: Applies::AT_LAUNCH,
    needs: &[],
    check,
};

messages! {
    title() { en: "Hook is malformed", ko: "훅 형식이 잘못됨", ja: "フックの形式が不正", zh: "钩子格式有误" }
    skipped(cause) {
        en: "This hook never runs: {cause}.",
        ko: "이 훅은 실행되지 않습니다: {cause}.",
        ja: "このフックは実行されません: {cause}。",
        zh: "此钩子永远不会运行：{cause}。",
    }
    all_skipped(cause) {
        en: "No hook in this file runs: {cause}.",
        ko: "이 파일의 훅은 하나도 실행되지 않습니다: {cause}.",
        ja: "このファイルのフックはどれも実行されません: {cause}。",
        zh: "此文件中的钩子都不会运行：{cause}。",
    }
    unwrapped() {
        en: "the events must stand by name in an object under `hooks`",
        ko: "이벤트는 `hooks` 아래 객체에 이름으로 있어야 함",
        ja: "イベントは `hooks` の下のオブジェクトに名前で置く必要があります",
        zh: "事件必须按名称写在 `hooks` 下的对象中",
    }
    has_bom() {
        en: "it starts with a byte order mark",
        ko: "바이트 순서 표시(BOM)로 시작함",
        ja: "先頭にバイトオーダーマークがあります",
        zh: "文件以字节顺序标记开头",
    }
    drop_bom() {
        en: "Save it as UTF-8 without a byte order mark.",
        ko: "BOM 없는 UTF-8로 저장하세요.",
        ja: "BOM なしの UTF-8 で保存してください。",
        zh: "请保存为不带 BOM 的 UTF-8。",
    }
    in_plugins_agent() {
        en: "Claude Code ignores the hooks of a plugin's agent",
        ko: "Claude Code는 플러그인 에이전트의 훅을 무시함",
        ja: "Claude Code はプラグインのエージェントのフックを無視します",
        zh: "Claude Code 会忽略插件智能体的钩子",
    }
    move_to_plugin() {
        en: "Move them to the plugin's hooks/hooks.json.",
        ko: "플러그인의 hooks/hooks.json으로 옮기세요.",
        ja: "プラグインの hooks/hooks.json に移してください。",
        zh: "将其移到插件的 hooks/hooks.json。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let hooks = &subject.loaded.wiring.hooks;
    let mut repairs = RepairCollector::new(subject, &RESHAPE);
    for event in hooks.judged_events().filter(|event| event.matched.is_some()) {
        for malformed in &event.malformed {
            // The way starts with the event, and the finding points at its last step that exists.
            let bad_value = &malformed.bad_value;
            let depth = bad_value.way.len() - 1 - usize::from(matches!(bad_value.flaw, Flaw::Missing(_)));
            repairs.add(hook_finding(&event.name.text, malformed), move |spot| reshape(spot.json?, depth));
        }
    }
    for file in hooks.dead_files.iter().filter(|file| file.owner.is_judged()) {
        let finding = file_finding(file);
        match file.cause {
            DeadFileCause::Refused(RefusalCause::NotJson(_)) => {
                repairs.add(finding, |spot| Some(Repair::to_strict(spot)?.doubt(STARTS_HOOK)));
            }
            DeadFileCause::Unwrapped => repairs.add(finding, wrap),
            _ => repairs.add_without_repair(finding),
        }
    }
    for agent in subject.editable_agents() {
        if agent.plugin.is_some() && agent.frontmatter().get("hooks").is_some() {
            repairs.add_without_repair(Finding::new(
                agent.at_field("hooks"),
                all_skipped(in_plugins_agent()),
                move_to_plugin(),
            ));
        }
    }
    repairs.verdict()
}

fn hook_finding(event: &str, MalformedHook { bad_value, place }: &MalformedHook) -> Finding {
    // Where the nesting is wrong, one key's form is no help.
    let is_nesting =
        bad_value.way.len() <= 2 || matches!(bad_value.way.last(), Some(JsonStep::Key(key)) if key == "hooks");
    let advice = if is_nesting { write(format!(r#""{event}": {GROUP}"#)) } else { refusal::for_bad_value(bad_value) };
    Finding::new(place.clone(), skipped(RefusalCause::bad_value(bad_value).describe()), advice).about(event)
}

fn file_finding(file: &DeadFile) -> Finding {
    let (cause, advice) = match &file.cause {
        DeadFileCause::Refused(cause) => (cause.describe(), refusal::advice(cause)),
        DeadFileCause::Unwrapped => (unwrapped(), write(format!(r#""hooks": {{"PostToolUse": {GROUP}}}"#))),
        DeadFileCause::ByteOrderMark => (has_bom(), drop_bom()),
    };
    Finding::new(file.place.clone(), all_skipped(cause), advice)
}

/// Reshapes the group around a part that lies `depth` levels below its event, or at depth 0 the whole event.
fn reshape(part: JsonCursor, depth: usize) -> Option<Repair> {
    let splice = if depth == 0 {
        reshaped_part(part, hook_shape::event_bad_values)?
    } else {
        let group = std::iter::successors(Some(part), |part| part.parent()).nth(depth - 1)?;
        reshaped_part(group, hook_shape::group_bad_values)?
    };
    Some(Repair::new("Give hooks the shape that Claude Code reads", [splice]).doubt(STARTS_HOOK))
}

/// Repairs a plugin's file that has the events at its top.
fn wrap(spot: Spot) -> Option<Repair> {
    let top = spot.json?;
    if top.parent().is_some() || top.get("hooks").is_some() {
        return None;
    }
    let (events, others): (Vec<_>, Vec<_>) = top.members().partition(|(_, groups)| groups.is_list());
    let are_sound = events.iter().all(|(name, groups)| {
        spot.wiring().matched_by(name).is_some() && hook_shape::event_bad_values(groups.node()).is_empty()
    });
    if events.is_empty() || !are_sound {
        return None;
    }
    let hooks = NewJson::member("hooks", NewJson::object(events));
    let wrapped = top.replaced_by(NewJson::object(others.into_iter().map(NewJson::from).chain([hooks])));
    Some(Repair::new("Put the events under `hooks`", [wrapped]).doubt(STARTS_HOOK))
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let after_tool = |group| hook_group("PostToolUse", group);
    let guard = "hooks:\n  PreToolUse:\n    - matcher: Bash\n      command: ./check.sh";
    let examples = [
        clean(after_tool(
            r#"{"matcher": "Edit", "hooks": [{"type": "command", "command": "true", "timeout": 5.5, "note": 1}]}"#,
        )),
        clean(settings(r#"{"hooks": []}"#)),
        faulty(
            after_tool(r#"{"matcher": "Edit", "type": "command", "command": "true"}"#),
            [
                r#"settings.json:3 This hook never runs: `PostToolUse[0].hooks` is missing. Write `"PostToolUse": [{"matcher""#,
            ],
        ).fixed(
            ".claude/settings.json",
            "{\"hooks\": {\n\"PostToolUse\": [\n{\"matcher\": \"Edit\", \"hooks\": [{\"type\": \"command\", \"command\": \"true\"}]}\n]}}",
        ),
        faulty(
            file(".claude-plugin/plugin.json", r#"{"name": "p"}"#) + &file("hooks/hooks.json", r#"{"Stop": [{"hooks": []}]}"#),
            ["hooks/hooks.json:1 No hook in this file runs"],
        ).fixed("hooks/hooks.json", r#"{"hooks": {"Stop": [{"hooks": []}]}}"#),
        faulty(
            after_tool("{\"hooks\": [\n{\"command\": \"a\"},\n{\"type\": \"command\", \"timeout\": 0}]}"),
            ["settings.json:4 This hook never runs: `PostToolUse[0].hooks[0].type` is missing.", "settings.json:5"],
        ),
        faulty(
            after_tool(r#"{"matcher": ["Edit"], "hooks": []}"#),
            ["settings.json:3 This hook never runs: `PostToolUse[0].matcher`"],
        ),
        faulty(settings(r#"{"hooks": "hooks.json"}"#), ["settings.json:1 No hook in this file runs"]),
        faulty(
            skill("a", guard, ""),
            ["skills/a/SKILL.md:4 No hook in this file runs: `hooks.PreToolUse[0].hooks` is missing."],
        ),
        faulty(
            file(".claude-plugin/plugin.json", r#"{"name": "p"}"#) + &file("agents/a.md", "---\nhooks: {}\n---\n"),
            ["agents/a.md:2 No hook in this file runs: Claude Code ignores the hooks of a plugin's agent."],
        ),
    ];
    verify(&RULE, examples);
}
