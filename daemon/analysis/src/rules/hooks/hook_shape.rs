use ctxc_project::claude::hook_shape;
use ctxc_project::load::refusal::Cause;
use ctxc_project::load::wiring::wires::DeadFile;
use ctxc_syntax::json::edit::{New, Part};
use ctxc_syntax::json::shape::{Flaw, Misfit};

use crate::fix::repair::{Repair, Repairs, STARTS_HOOK, Spot};
use crate::fix::reshape::reshaped_part;
use crate::rules::name_lists::write;
use crate::rules::prelude::*;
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
    of_plugins_agent() {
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
    let (wires, known) = (&subject.loaded.wiring.wires, &subject.loaded.claude.wiring);
    let mut repairs = Repairs::new(subject, &RESHAPE);
    for event in wires.events.iter().filter(|event| known.matched_by(&event.name.text).is_some()) {
        for misfit in &event.misfits {
            // The way starts with the event, and the finding points at its last step that exists.
            let depth = misfit.0.way.len() - 1 - usize::from(matches!(misfit.0.flaw, Flaw::Missing(_)));
            repairs.add(of_hook(&event.name.text, misfit), move |spot| reshape(spot.json?, depth));
        }
    }
    for dead in &wires.dead_hooks {
        match dead.0 {
            DeadFile::Refused(Cause::NotJson(_)) => {
                repairs.add(of_file(dead), |spot| Some(Repair::to_strict(spot)?.doubt(STARTS_HOOK)))
            }
            DeadFile::Unwrapped => repairs.add(of_file(dead), wrap),
            _ => repairs.add_as_it_is(of_file(dead)),
        }
    }
    let with_hooks = |agent: &&Agent| agent.plugin.is_some() && agent.frontmatter().get("hooks").is_some();
    for agent in subject.editable_agents().filter(with_hooks) {
        repairs.add_as_it_is(Finding::new(agent.at_field("hooks"), all_skipped(of_plugins_agent()), move_to_plugin()));
    }
    repairs.verdict()
}

fn of_hook(event: &str, (misfit, place): &(Misfit, Place)) -> Finding {
    // Where the nesting is wrong, one key's form is no help.
    let is_nesting = misfit.way.len() <= 2 || misfit.key().ends_with(".hooks");
    let advice = if is_nesting { write(format!(r#""{event}": {GROUP}"#)) } else { refusal::for_misfit(misfit) };
    Finding::new(place.clone(), skipped(Cause::of(misfit).describe()), advice).about(event)
}

fn of_file((why, place): &(DeadFile, Place)) -> Finding {
    let (cause, advice) = match why {
        DeadFile::Refused(cause) => (cause.describe(), refusal::advice(cause)),
        DeadFile::Unwrapped => (unwrapped(), write(format!(r#""hooks": {{"PostToolUse": {GROUP}}}"#))),
        DeadFile::Bom => (has_bom(), drop_bom()),
    };
    Finding::new(place.clone(), all_skipped(cause), advice)
}

/// The group that the part is in, which lies `depth` levels below its event.
fn reshape(part: Part, depth: usize) -> Option<Repair> {
    let group = std::iter::successors(Some(part), |part| part.parent()).nth(depth.saturating_sub(1))?;
    let misfits = if depth == 0 { hook_shape::misfits_of_event } else { hook_shape::misfits_of_group };
    Some(
        Repair::new("Give hooks the shape that Claude Code reads", [reshaped_part(group, misfits)?]).doubt(STARTS_HOOK),
    )
}

/// For a plugin's file that has the events at its top.
fn wrap(spot: Spot) -> Option<Repair> {
    let top = spot.json.filter(|top| top.parent().is_none() && top.get("hooks").is_none())?;
    let (events, others): (Vec<_>, Vec<_>) = top.members().partition(|(_, groups)| groups.is_list());
    let is_sound = |(name, groups): &(&str, Part)| {
        spot.known().matched_by(name).is_some() && hook_shape::misfits_of_event(&groups.value()).is_empty()
    };
    if events.is_empty() || !events.iter().all(is_sound) {
        return None;
    }
    let hooks = New::member("hooks", New::object(events));
    let wrapped = top.replaced_by(New::object(others.into_iter().map(New::from).chain([hooks])));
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
