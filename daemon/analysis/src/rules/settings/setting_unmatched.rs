//! `setting-unmatched`: settings that name a style, an agent, a folder or a skill to no effect.

use ctxc_project::load::Viewpoint;
use ctxc_project::load::settings::Setting;
use ctxc_project::model::agent::stem;
use ctxc_proto::entry::Kind;

use crate::fix::repair::Repair;
use crate::prose::excerpts::quotable;
use crate::rules::name_lists::write;
use crate::rules::prelude::*;
use crate::rules::repairs::RepairCollector;

static RENAME: FixKind = FixKind { name: "setting-name", phase: Phase::Spelling, joined_title: None };

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("setting-unmatched"),
    title,
    class: Class::Silent,
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "`outputStyle` or `agent` names none that exists, `autoMemoryDirectory` is relative, or `skillOverrides` names a plugin's skill. `ctxc check` reports a name only if the project has something that it nearly matches.",
    why: "Claude Code carries on as if the setting weren't there.",
    remedy: "Name a style by its `name` field, and an agent by its own. Start the memory folder with `~/` or `/`. A plugin's skills can be switched off only with the whole plugin.",
    applies: Applies::AT_LAUNCH,
    needs: &[],
    check,
};

messages! {
    title() { en: "Setting has no effect", ko: "설정이 적용되지 않음", ja: "設定が効いていない", zh: "设置不生效" }
    names_nothing(key, name) {
        en: "`{key}` is \"{name}\", and nothing has that name, so it is ignored.",
        ko: "`{key}` 값이 \"{name}\"인데 그런 이름이 없어 무시됩니다.",
        ja: "`{key}` は「{name}」ですが、その名前のものがないため無視されます。",
        zh: "`{key}` 的值是“{name}”，但不存在该名称，因此被忽略。",
    }
    add_or_remove() {
        en: "Add one with that `name`, or remove the setting.",
        ko: "해당 `name`으로 추가하거나 설정을 삭제하세요.",
        ja: "その `name` のものを追加するか、設定を削除してください。",
        zh: "添加一个使用该 `name` 的文件，或删除此设置。",
    }
    relative() {
        en: "A relative `autoMemoryDirectory` is ignored, so memory stays in its usual folder.",
        ko: "상대 경로인 `autoMemoryDirectory`는 무시되어 메모리는 기본 폴더에 남습니다.",
        ja: "相対パスの `autoMemoryDirectory` は無視され、メモリは通常のフォルダーのままです。",
        zh: "相对路径的 `autoMemoryDirectory` 会被忽略，记忆仍保存在默认文件夹。",
    }
    make_absolute() {
        en: "Start the path with `~/` or `/`.",
        ko: "경로를 `~/` 또는 `/`로 시작하세요.",
        ja: "パスを `~/` か `/` で始めてください。",
        zh: "请让路径以 `~/` 或 `/` 开头。",
    }
    in_plugin(name) {
        en: "`skillOverrides` has no effect on {name}, which is a plugin's.",
        ko: "{name} 스킬은 플러그인의 것이어서 `skillOverrides`가 적용되지 않습니다.",
        ja: "{name} はプラグインのスキルのため、`skillOverrides` は効きません。",
        zh: "{name} 属于插件，`skillOverrides` 对其无效。",
    }
    disable_plugin(id) {
        en: "Remove the entry. To be rid of the skill, set `{id}` to false under `enabledPlugins`.",
        ko: "항목을 삭제하세요. 스킬을 없애려면 `enabledPlugins`에서 `{id}` 값을 false로 설정하세요.",
        ja: "この項目を削除してください。スキルを外すには `enabledPlugins` で `{id}` を false にします。",
        zh: "删除此项。如要去掉该技能，请在 `enabledPlugins` 中将 `{id}` 设为 false。",
    }
}

/// A setting whose value is the name of nothing.
struct UnmatchedName<'a> {
    key: &'static str,
    setting: Setting<'a, &'a str>,
    /// The name that was meant, if one nearly matches.
    meant: Option<&'a str>,
    /// The doubt about writing that name.
    doubt: &'static str,
}

fn check(subject: &Subject) -> Verdict {
    let mut repairs = RepairCollector::new(subject, &RENAME);
    for UnmatchedName { key, setting, meant, doubt } in style(subject).into_iter().chain(session_agent(subject)) {
        let advice = match meant {
            Some(meant) => write(format!(r#""{key}": "{meant}""#)),
            // The name may be that of each teammate's own file, or of a plugin's.
            None if subject.loaded.site.viewpoint == Viewpoint::Team => continue,
            None => add_or_remove(),
        };
        let finding = Finding::new(setting.place(), names_nothing(key, quotable(setting.value)), advice).about(key);
        let meant = meant.map(str::to_owned);
        repairs.add(finding, move |spot| {
            let meant = meant.as_deref()?;
            Some(Repair::respelling(&spot.string()?, meant, [spot.rewritten(meant)?]).doubt(doubt))
        });
    }
    for finding in memory_dir(subject).into_iter().chain(plugin_overrides(subject)) {
        repairs.add_without_repair(finding);
    }
    repairs.verdict()
}

fn style<'a>(subject: &Subject<'a>) -> Option<UnmatchedName<'a>> {
    let loaded = subject.loaded;
    let setting = loaded.settings.output_style()?;
    let is_builtin = loaded.claude.names.builtin_styles.iter().any(|name| name.eq_ignore_ascii_case(setting.value));
    if loaded.style.is_some() || setting.value.is_empty() || is_builtin {
        return None;
    }
    let meant = loaded.left_out.iter().find(|left_out| left_out.kind == Kind::OutputStyle).map(|style| &*style.name);
    Some(UnmatchedName { key: "outputStyle", setting, meant, doubt: "Every session starts to get this style." })
}

fn session_agent<'a>(subject: &Subject<'a>) -> Option<UnmatchedName<'a>> {
    let loaded = subject.loaded;
    let setting = loaded.settings.agent()?;
    let name = setting.value;
    if loaded.session_agent.is_some() || name.is_empty() {
        return None;
    }
    if name.split_once(':').is_some_and(|(plugin, _)| loaded.unread_plugins().contains(&plugin)) {
        return None;
    }
    let mut agents = loaded.agents.iter().filter(|agent| agent.is_loaded());
    let meant =
        agents.find(|agent| agent.name.eq_ignore_ascii_case(name) || stem(agent.path()).eq_ignore_ascii_case(name));
    let doubt = "Every session starts to run as this agent, with its prompt and its tools.";
    Some(UnmatchedName { key: "agent", setting, meant: meant.map(|agent| &*agent.name), doubt })
}

fn memory_dir(subject: &Subject) -> Option<Finding> {
    let dir = subject.loaded.settings.memory_dir()?;
    // What is absolute on another system isn't wrong.
    if dir.value.is_empty() || dir.value.starts_with(['~', '/']) || dir.value.contains(':') {
        return None;
    }
    Some(Finding::new(dir.place(), relative(), make_absolute()).about("autoMemoryDirectory"))
}

/// `skillOverrides` has no effect on a plugin's skill.
fn plugin_overrides(subject: &Subject) -> Vec<Finding> {
    let mut findings = Vec::new();
    for skill in &subject.loaded.skills.all {
        if let Some(plugin) = &skill.plugin
            && let Some(entry) = subject.loaded.settings.skill_override(&skill.name)
            && entry.value != "on"
        {
            findings.push(
                Finding::new(entry.place(), in_plugin(&skill.name), disable_plugin(&plugin.id)).about(&skill.name),
            );
        }
    }
    findings
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let style = file(".claude/output-styles/brisk.md", "---\nname: Brisk Replies\n---\nBe brisk.");
    let of_plugin = installed_plugin(r#"{"name": "p"}"#)
        + &file(&format!("{PLUGIN}/skills/a/SKILL.md"), "---\ndescription: A\n---\n");
    let examples = [
        clean(
            settings(r#"{"outputStyle": "Brisk Replies", "agent": "Explore", "autoMemoryDirectory": "~/notes"}"#)
                + &style,
        ),
        clean(settings(r#"{"outputStyle": "explanatory", "skillOverrides": {"elsewhere": "off"}}"#)),
        faulty(
            settings(r#"{"outputStyle": "brisk"}"#) + &style,
            [
                r#"settings.json:1 `outputStyle` is "brisk", and nothing has that name, so it is ignored. Write `"outputStyle": "Brisk Replies"`."#,
            ],
        ).fixed(".claude/settings.json", r#"{"outputStyle": "Brisk Replies"}"#),
        faulty(settings(r#"{"agent": "Lead"}"#) + &agent("lead", "description: A", ""), ["settings.json:1"])
            .fixed(".claude/settings.json", r#"{"agent": "lead"}"#),
        faulty(settings(r#"{"agent": "lead"}"#), ["settings.json:1 `agent` is \"lead\""]),
        faulty(settings(r#"{"autoMemoryDirectory": ".claude/notes"}"#), ["settings.json:1 A relative"]),
        faulty(
            settings(r#"{"skillOverrides": {"p:a": "off"}}"#) + &of_plugin,
            ["settings.json:1 `skillOverrides` has no effect on p:a"],
        ),
    ];
    verify(&RULE, examples);
}
