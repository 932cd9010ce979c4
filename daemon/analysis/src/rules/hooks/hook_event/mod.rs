//! `hook-event`: hooks under a name that is no event, or of a type that their event skips.

mod fix;

use ctxc_project::model::hook::HookStatus;
use rustc_hash::FxHashMap;

use crate::prose::near_misses::{LIKELY_TYPO, letters};
use crate::rules::name_lists::write;
use crate::rules::prelude::*;
use crate::rules::repairs::RepairCollector;

/// Words in a made-up event, each with the real event that comes nearest.
const HINTS: [(&str, &str); 9] = [
    ("prompt", "UserPromptSubmit"),
    ("compact", "PreCompact"),
    ("start", "SessionStart"),
    ("end", "SessionEnd"),
    ("stop", "Stop"),
    ("pre", "PreToolUse"),
    ("before", "PreToolUse"),
    ("post", "PostToolUse"),
    ("after", "PostToolUse"),
];

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("hook-event"),
    title,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "A hook stands under a name that is no event, such as `postToolUse` or `PreCommit`, or has a type that its event skips. In frontmatter, a script under a name such as `pre` is only noted, since another program may run it.",
    why: "It never runs.",
    remedy: "Use the event that the finding names. Names are case-sensitive.",
    applies: Applies::AT_LAUNCH,
    needs: &[],
    check,
};

messages! {
    title() { en: "Hook has no event", ko: "훅의 이벤트가 없음", ja: "フックのイベントが存在しない", zh: "钩子没有对应事件" }
    unknown(name) {
        en: "`{name}` is no event, so its hooks never run.",
        ko: "`{name}` 이벤트는 존재하지 않아 훅이 실행되지 않습니다.",
        ja: "`{name}` というイベントはないため、そのフックは実行されません。",
        zh: "`{name}` 不是事件，其钩子永远不会运行。",
    }
    use_nearest(event) {
        en: "Use a real event. The nearest is `{event}`.",
        ko: "실제 이벤트를 사용하세요. 가장 가까운 것은 `{event}`입니다.",
        ja: "実在するイベントを使ってください。最も近いのは `{event}` です。",
        zh: "请使用真实的事件，最接近的是 `{event}`。",
    }
    use_real() {
        en: "Use a real event, such as `PreToolUse`, `PostToolUse`, `SessionStart` or `Stop`.",
        ko: "`PreToolUse`, `PostToolUse`, `SessionStart`, `Stop` 같은 실제 이벤트를 사용하세요.",
        ja: "`PreToolUse`、`PostToolUse`、`SessionStart`、`Stop` など実在するイベントを使ってください。",
        zh: "请使用真实的事件，如 `PreToolUse`、`PostToolUse`、`SessionStart` 或 `Stop`。",
    }
    unwrap_events() {
        en: "Remove the inner `hooks` key, so that the events stand directly under the outer one.",
        ko: "안쪽 `hooks` 키를 없애 이벤트가 바깥쪽 키 바로 아래에 오게 하세요.",
        ja: "内側の `hooks` キーを外し、イベントを外側のキーの直下に置いてください。",
        zh: "去掉内层的 `hooks` 键，让事件直接位于外层键之下。",
    }
    skipped(event, kind) {
        en: "{event} never runs a hook of type `{kind}`.",
        ko: "{event} 이벤트는 `{kind}` 유형의 훅을 실행하지 않습니다.",
        ja: "{event} は `{kind}` タイプのフックを実行しません。",
        zh: "{event} 不会运行 `{kind}` 类型的钩子。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let known = &subject.loaded.claude.names;
    let mut repairs = RepairCollector::new(subject, &fix::RENAME);
    // Hundreds of agents can share one mistake.
    let mut advice_by_name = FxHashMap::default();
    for event in subject.loaded.wiring.hooks.judged_events() {
        let name = &event.name.text;
        if event.matched.is_none() {
            let advice = advice_by_name.entry(name).or_insert_with(|| advice(name, known.events()));
            let finding = Finding::new(event.name.place.clone(), unknown(name), advice.clone()).about(name);
            let is_another_programs = event.is_text && event.name.place.path.extension() == Some("md");
            let name = name.clone();
            repairs.add(finding.only_noted_if(is_another_programs), move |spot| fix::repair(spot, &name));
        }
        for hook in event.hooks().filter(|hook| hook.status == HookStatus::SkippedType) {
            let message = skipped(name, &hook.kind.text);
            repairs.add_without_repair(
                Finding::new(hook.kind.place.clone(), message, write(r#""type": "command""#)).about(name),
            );
        }
    }
    repairs.verdict()
}

fn advice(name: &str, events: impl Iterator<Item = &'static str>) -> Text {
    let name = letters(name);
    if name == "hooks" {
        return unwrap_events();
    }
    let scored = events.map(|event| (strsim::normalized_levenshtein(&name, &letters(event)), event));
    if let Some((likeness, event)) = scored.max_by(|a, b| a.0.total_cmp(&b.0))
        && likeness >= LIKELY_TYPO
    {
        return write(event);
    }
    match HINTS.iter().find(|(word, _)| name.contains(word)) {
        Some((_, event)) => use_nearest(*event),
        None => use_real(),
    }
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let command = r#"{"hooks": [{"type": "command", "command": "true"}]}"#;
    let http = r#"{"hooks": [{"type": "http", "url": "https://example.com"}]}"#;
    let in_skill = skill("a", "description: A\nhooks:\n  Stop: []\n  Stpo:\n    - hooks: []", "");
    let examples = [
        clean(hook_group("PostToolUse", command)),
        clean(hook_group("Stop", http)),
        clean(settings(r#"{"hooks": {"_comment": "Ours.", "PreCommit": []}}"#)),
        faulty(
            hook_group("post_tool_use", command),
            ["settings.json:2 `post_tool_use` is no event, so its hooks never run. Write `PostToolUse`."],
        )
        .fixed(".claude/settings.json", format!("{{\"hooks\": {{\n\"PostToolUse\": [\n{command}\n]}}}}")),
        faulty(
            hook_group("PreCommit", command),
            [
                "settings.json:2 `PreCommit` is no event, so its hooks never run. Use a real event. The nearest is `PreToolUse`.",
            ],
        ),
        faulty(hook_group("SessionStart", http), ["settings.json:3 SessionStart never runs a hook of type `http`."]),
        faulty(in_skill, ["skills/a/SKILL.md:5 `Stpo` is no event"]),
        faulty(skill("a", &format!("hooks:\n  stop: [{command}]"), ""), ["skills/a/SKILL.md:3"])
            .fixed(".claude/skills/a/SKILL.md", format!("---\nhooks:\n  Stop: [{command}]\n---\n")),
    ];
    verify(&RULE, examples);
}
