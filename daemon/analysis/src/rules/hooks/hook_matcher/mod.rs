//! `hook-matcher`: matchers and conditions that keep a hook from running as it was meant to.

mod fix;

use ctxc_project::claude::matcher::MatcherReach;
use ctxc_project::claude::wiring::{KnownNames, Matched};
use ctxc_project::model::hook::{Hook, HookGroup};
use ctxc_project::model::place::PlacedText;

use crate::prose::excerpts::quotable;
use crate::prose::near_misses::near_miss;
use crate::rules::name_lists::write;
use crate::rules::prelude::*;
use crate::rules::repairs::RepairCollector;
use crate::rules::settings::permission_rule;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("hook-matcher"),
    title,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "A hook's `matcher` can't match, such as `bash`, `Bash(git *)` or `tool == \"Bash\"`. Or its `if` is malformed, stands on the group, or is under an event that has no tool. A name that is close to no known tool is only noted, since a newer version may have it.",
    why: "The hook never runs, or runs more often than it was meant to.",
    remedy: "A matcher is tool names with `|` between them, or a regular expression over tool names. To narrow it by a command or path, put one permission rule under the hook's `if`.",
    applies: Applies::AT_LAUNCH,
    needs: &[],
    check,
};

messages! {
    title() { en: "Hook never matches", ko: "훅이 일치하지 않음", ja: "フックが一致しない", zh: "钩子永远不匹配" }
    never(matcher, event) {
        en: "The matcher `{matcher}` never matches under {event}, so its hooks never run.",
        ko: "`{matcher}` 매처는 {event}에서 일치하는 일이 없어 훅이 실행되지 않습니다.",
        ja: "マッチャー `{matcher}` は {event} で一致することがないため、フックは実行されません。",
        zh: "匹配器 `{matcher}` 在 {event} 下永远不会匹配，其钩子不会运行。",
    }
    unknown(matcher) {
        en: "ctxc knows no tool `{matcher}`. Its hooks run only if your Claude Code has one.",
        ko: "ctxc는 `{matcher}` 도구를 모릅니다. 사용 중인 Claude Code에 이 도구가 있을 때만 훅이 실행됩니다.",
        ja: "ctxc は `{matcher}` というツールを知りません。お使いの Claude Code にある場合だけフックが動きます。",
        zh: "ctxc 不认识工具 `{matcher}`。只有你的 Claude Code 有此工具时，钩子才会运行。",
    }
    check_name() { en: "Check the name.", ko: "이름을 확인하세요.", ja: "名前を確認してください。", zh: "请核对名称。" }
    partly(parts) {
        en: "In this matcher, `{parts}` matches no tool.",
        ko: "이 매처의 `{parts}` 부분은 어떤 도구와도 일치하지 않습니다.",
        ja: "このマッチャーの `{parts}` はどのツールにも一致しません。",
        zh: "此匹配器中的 `{parts}` 不匹配任何工具。",
    }
    always(matcher) {
        en: "The matcher `{matcher}` is read as a regular expression, and matches every tool.",
        ko: "`{matcher}` 매처는 정규식으로 해석되어 모든 도구와 일치합니다.",
        ja: "マッチャー `{matcher}` は正規表現として読まれ、すべてのツールに一致します。",
        zh: "匹配器 `{matcher}` 会被当作正则表达式，匹配所有工具。",
    }
    narrow_with_if(matcher, condition) {
        en: "Write `\"matcher\": \"{matcher}\"`. To narrow it, put `\"if\": \"{condition}\"` beside each hook's `type`.",
        ko: "`\"matcher\": \"{matcher}\"` 형태로 쓰세요. 범위를 좁히려면 각 훅의 `type` 옆에 `\"if\": \"{condition}\"` 항목을 넣으세요.",
        ja: "`\"matcher\": \"{matcher}\"` と書いてください。絞り込むには、各フックの `type` の隣に `\"if\": \"{condition}\"` を置きます。",
        zh: "请写成 `\"matcher\": \"{matcher}\"`。如需缩小范围，在每个钩子的 `type` 旁加上 `\"if\": \"{condition}\"`。",
    }
    narrow_each(matcher, condition) {
        en: "Write `\"matcher\": \"{matcher}\"`. An `if` holds one rule, so repeat the hook for each tool or pattern, as with `\"if\": \"{condition}\"` beside its `type`.",
        ko: "`\"matcher\": \"{matcher}\"` 형태로 쓰세요. `if`에는 규칙이 하나만 들어가므로 도구나 패턴마다 훅을 따로 두고, `type` 옆에 `\"if\": \"{condition}\"` 같은 항목을 넣으세요.",
        ja: "`\"matcher\": \"{matcher}\"` と書いてください。`if` に書けるルールは 1 つなので、ツールやパターンごとにフックを分け、`type` の隣に `\"if\": \"{condition}\"` のように置きます。",
        zh: "请写成 `\"matcher\": \"{matcher}\"`。`if` 只能写一条规则，因此每个工具或模式各写一个钩子，并在其 `type` 旁加上类似 `\"if\": \"{condition}\"` 的条件。",
    }
    choose(words) {
        en: "Leave the matcher out, or choose from `{words}`.",
        ko: "매처를 빼거나 `{words}` 중에서 고르세요.",
        ja: "マッチャーを省くか、`{words}` から選んでください。",
        zh: "去掉匹配器，或从 `{words}` 中选择。",
    }
    no_tool(event) {
        en: "{event} has no tool to test, so a hook with `if` never runs there.",
        ko: "{event}에는 검사할 도구가 없어 `if`가 있는 훅은 실행되지 않습니다.",
        ja: "{event} には判定するツールがないため、`if` 付きのフックは実行されません。",
        zh: "{event} 没有可供判断的工具，带 `if` 的钩子不会运行。",
    }
    remove_if() {
        en: "Remove `if`, and test the condition in the command.",
        ko: "`if`를 없애고 조건은 명령 안에서 검사하세요.",
        ja: "`if` を削除し、条件はコマンドの中で判定してください。",
        zh: "删除 `if`，在命令中判断条件。",
    }
    bad_condition(condition, cause) {
        en: "`\"if\": \"{condition}\"` never holds, so the hook never runs: {cause}.",
        ko: "`\"if\": \"{condition}\"` 조건은 성립하지 않아 훅이 실행되지 않습니다: {cause}.",
        ja: "`\"if\": \"{condition}\"` は成立しないため、フックは実行されません: {cause}。",
        zh: "`\"if\": \"{condition}\"` 永远不成立，钩子不会运行：{cause}。",
    }
    stray_if() {
        en: "An `if` beside the matcher is ignored, so these hooks run without the condition.",
        ko: "매처 옆의 `if`는 무시되어 훅이 조건 없이 실행됩니다.",
        ja: "マッチャーの隣の `if` は無視されるため、フックは条件なしで実行されます。",
        zh: "匹配器旁的 `if` 会被忽略，这些钩子会无条件运行。",
    }
    move_if() {
        en: "Move `if` into each hook, beside its `type`.",
        ko: "`if`를 각 훅의 `type` 옆으로 옮기세요.",
        ja: "`if` を各フックの `type` の隣に移してください。",
        zh: "将 `if` 移到每个钩子的 `type` 旁。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let known = &subject.loaded.claude.names;
    let mut repairs = RepairCollector::new(subject, &fix::MATCH);
    for event in subject.loaded.wiring.hooks.judged_events() {
        let name = &event.name.text;
        let Some(matched) = event.matched else { continue };
        for group in event.groups.iter().filter(|group| !group.hooks.is_empty()) {
            match matcher_finding(name, matched, group, known) {
                Some(note) if group.reach == MatcherReach::Unknown => repairs.add_without_repair(note),
                Some(finding) => repairs.add(finding, move |spot| fix::rewrite_matcher(spot, matched)),
                None => {}
            }
            if let Some(place) = group.stray_condition.clone() {
                let finding = Finding::new(place, stray_if(), move_if()).about(name).severity(Severity::Warning);
                repairs.add(finding, move |spot| fix::move_condition(spot, matched));
            }
            for finding in group.hooks.iter().filter_map(|hook| condition_finding(hook, matched)) {
                repairs.add(finding, move |spot| fix::rewrite_condition(spot, matched));
            }
        }
    }
    repairs.verdict()
}

fn matcher_finding(event: &str, matched: Matched, group: &HookGroup, known: &KnownNames) -> Option<Finding> {
    let PlacedText { text, place } = group.matcher.as_ref()?;
    let (message, severity) = match &group.reach {
        MatcherReach::AsMeant => return None,
        MatcherReach::Unknown => {
            let note = Finding::new(place.clone(), unknown(quotable(text)), check_name());
            return Some(note.about(format!("{event} {text}")).severity(Severity::Info));
        }
        MatcherReach::Nothing => (never(quotable(text), event), Severity::Critical),
        MatcherReach::Without(parts) => (partly(quotable(&parts.join("|"))), Severity::Warning),
        MatcherReach::Everything => (always(quotable(text)), Severity::Warning),
    };
    let advice = match matched {
        Matched::OneOf(words) => choose(words.iter().collect::<Vec<_>>().join("|")),
        _ => working_form(text, known),
    };
    Some(Finding::new(place.clone(), message, advice).about(format!("{event} {text}")).severity(severity))
}

/// Suggests a matcher that works, from the tools that the matcher seems to name.
fn working_form(matcher: &str, known: &KnownNames) -> Text {
    let mut tools = Vec::new();
    let outside_arguments = pattern!(r"\([^)]*[ *][^)]*\)|(?:matches|contains).*").replace_all(matcher, "");
    for word in pattern!("[A-Za-z][A-Za-z0-9_-]*").find_iter(&outside_arguments).map(|word| word.as_str()) {
        let tool = match word {
            "MultiEdit" => Some("Edit".to_owned()),
            _ if pattern!("^mcp__.+__.").is_match(word) => Some(word.to_owned()),
            _ if word.starts_with("mcp__") => Some(format!("{}__.*", word.trim_end_matches('_'))),
            _ => near_miss(word, known.tool_names()).map(str::to_owned),
        };
        if let Some(tool) = tool
            && !tools.contains(&tool)
        {
            tools.push(tool);
        }
    }
    let form = if tools.is_empty() { "Edit|Write".to_owned() } else { tools.join("|") };
    let mut rules = pattern!(r"[A-Z][A-Za-z]+\([^()]*[^()*][^()]*\)").find_iter(matcher);
    let condition = match rules.next() {
        Some(rule) => quotable(rule.as_str()),
        None if pattern!("[:=]|matches").is_match(matcher) => {
            format!("{}(…)", form.split('|').next().unwrap_or_default())
        }
        None => return write(format!(r#""matcher": "{form}""#)),
    };
    let one_rule_is_enough = !form.contains('|') && rules.next().is_none();
    if one_rule_is_enough { narrow_with_if(form, condition) } else { narrow_each(form, condition) }
}

fn condition_finding(hook: &Hook, matched: Matched) -> Option<Finding> {
    let PlacedText { text, place } = hook.condition.as_ref()?;
    let event = &hook.event;
    let (message, advice) = match matched {
        Matched::Tool => {
            let mistake = hook.condition_mistake.as_ref()?;
            (bad_condition(quotable(text), permission_rule::cause(mistake)), permission_rule::advice(mistake))
        }
        _ => (no_tool(event), remove_if()),
    };
    Some(Finding::new(place.clone(), message, advice).about(format!("{event} {text}")))
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let matching = |event, matcher: &str| {
        hook_group(
            event,
            &format!(r#"{{"matcher": "{matcher}", "hooks": [{{"type": "command", "command": "true"}}]}}"#),
        )
    };
    let only_if = |event, condition: &str| {
        hook_group(event, &format!(r#"{{"hooks": [{{"type": "command", "command": "true", "if": "{condition}"}}]}}"#))
    };
    let working = |matcher: &str, conditions: &[&str]| {
        let hook = |condition| format!(r#"{{"type": "command", "command": "true", "if": "{condition}"}}"#);
        let hooks = conditions.iter().map(hook).collect::<Vec<_>>().join(", ");
        format!("{{\"hooks\": {{\n\"PreToolUse\": [\n{{{matcher}\"hooks\": [{hooks}]}}\n]}}}}")
    };
    let examples = [
        clean(matching("PreToolUse", "Edit|Write")),
        clean(matching("Stop", "anything")),
        clean(matching("SessionStart", "start.*")),
        clean(only_if("PostToolUse", "Write(*.ts)")),
        faulty(
            matching("PostToolUse", "edit|write"),
            [
                r#"settings.json:3 The matcher `edit|write` never matches under PostToolUse, so its hooks never run. Write `"matcher": "Edit|Write"`."#,
            ],
        ),
        faulty(
            matching("PreToolUse", "Read|Bash(git push *)"),
            [
                r#"settings.json:3 In this matcher, `Bash(git push *)` matches no tool. Write `"matcher": "Read|Bash"`. An `if` holds one rule, so repeat the hook for each tool or pattern, as with `"if": "Bash(git push *)"`"#,
            ],
        ),
        faulty(
            matching("PreToolUse", "Bash(a *)"),
            [
                r#"settings.json:3 The matcher `Bash(a *)` never matches under PreToolUse, so its hooks never run. Write `"matcher": "Bash"`. To narrow it, put `"if": "Bash(a *)"` beside each hook's"#,
            ],
        ),
        faulty(
            matching("PreToolUse", "Bash(a *)|Bash(b *)"),
            [
                r#"settings.json:3 The matcher `Bash(a *)|Bash(b *)` never matches under PreToolUse, so its hooks never run. Write `"matcher": "Bash"`. An `if` holds one rule"#,
            ],
        ).fixed(".claude/settings.json", working(r#""matcher": "Bash", "#, &["Bash(a *)", "Bash(b *)"])),
        faulty(
            matching("SessionStart", "init"),
            ["settings.json:3 The matcher `init` never matches under SessionStart"],
        ),
        faulty(matching("PreToolUse", "ObserverReport"), ["settings.json:3 ctxc knows no tool"]).rated(Severity::Info),
        faulty(only_if("Stop", "Read(*.ts)"), ["settings.json:3 Stop has no tool to test"]),
        faulty(
            only_if("PreToolUse", "Bash(a *)|Bash(b *)"),
            [r#"settings.json:3 `"if": "Bash(a *)|Bash(b *)"` never holds"#],
        ).fixed(".claude/settings.json", working("", &["Bash(a *)", "Bash(b *)"])),
        faulty(
            hook_group("PreToolUse", r#"{"if": "Bash", "hooks": [{"type": "command", "command": "true"}]}"#),
            ["settings.json:3 An `if` beside"],
        ).fixed(".claude/settings.json", working("", &["Bash"])),
    ];
    verify(&RULE, examples);
}
