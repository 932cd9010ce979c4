//! `plugin-not-loaded`: plugins and marketplaces that Claude Code drops whole.

use ctxc_project::model::plugin::{DropCause, Dropped, Plugin};
use ctxc_project::model::refusal::Refusal;
use ctxc_proto::entry::Scope;

use crate::rules::prelude::*;
use crate::rules::settings::refusal;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("plugin-not-loaded"),
    title,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "Claude Code drops a plugin that you have enabled or that the project publishes. Its manifest, its hooks or its marketplace has a bad value, a plugin that it needs is missing, or it isn't installed or listed.",
    why: "All its skills, commands, agents and hooks are gone with it.",
    remedy: "Correct the value that the finding names. If the plugin is someone else's, update it, install it again or disable it.",
    applies: Applies::AT_LAUNCH,
    needs: &[],
    check,
};

messages! {
    title() { en: "Plugin does not load", ko: "플러그인이 로드되지 않음", ja: "プラグインが読み込まれない", zh: "插件不会加载" }
    found(name, cause) {
        en: "Claude Code drops all of {name}: {cause}.",
        ko: "Claude Code가 {name} 전체를 제외합니다: {cause}.",
        ja: "Claude Code は {name} 全体を読み込みません: {cause}。",
        zh: "Claude Code 会丢弃整个 {name}：{cause}。",
    }
    in_marketplace(cause) {
        en: "Claude Code refuses this part of the marketplace: {cause}.",
        ko: "Claude Code가 마켓플레이스의 이 부분을 거부합니다: {cause}.",
        ja: "Claude Code はマーケットプレイスのこの部分を受け付けません: {cause}。",
        zh: "Claude Code 会拒绝市场的这一部分：{cause}。",
    }
    update_or_tell(mend) {
        en: "Update the plugin, or tell its author: {mend}",
        ko: "플러그인을 업데이트하거나 작성자에게 알리세요: {mend}",
        ja: "プラグインを更新するか、作者に伝えてください: {mend}",
        zh: "更新该插件，或告知其作者：{mend}",
    }
    install(id) {
        en: "Run `/plugin install {id}`, or take it out of `enabledPlugins`.",
        ko: "`/plugin install {id}`를 실행하거나 `enabledPlugins`에서 삭제하세요.",
        ja: "`/plugin install {id}` を実行するか、`enabledPlugins` から削除してください。",
        zh: "运行 `/plugin install {id}`，或将其从 `enabledPlugins` 中移除。",
    }
    add_again() {
        en: "Remove the marketplace. Add it again from github.com/anthropics, or under another `name`.",
        ko: "마켓플레이스를 삭제한 뒤 github.com/anthropics에서, 또는 다른 `name`으로 다시 추가하세요.",
        ja: "マーケットプレイスを削除し、github.com/anthropics から、または別の `name` で追加し直してください。",
        zh: "移除该市场，然后从 github.com/anthropics 或用另一个 `name` 重新添加。",
    }
    correct_source() {
        en: "Correct `source`, which starts from the folder that holds .claude-plugin/.",
        ko: "`source`를 고치세요. 경로는 .claude-plugin/이 있는 폴더에서 시작합니다.",
        ja: "`source` を直してください。パスは .claude-plugin/ があるフォルダーが起点です。",
        zh: "更正 `source`，该路径从 .claude-plugin/ 所在的文件夹算起。",
    }
    remove_strict() {
        en: "Remove `\"strict\": false` from the entry.",
        ko: "항목에서 `\"strict\": false`를 삭제하세요.",
        ja: "エントリから `\"strict\": false` を削除してください。",
        zh: "从条目中删除 `\"strict\": false`。",
    }
    provide(other) {
        en: "Add and enable {other}.",
        ko: "{other} 플러그인을 추가하고 활성화하세요.",
        ja: "{other} を追加して有効にしてください。",
        zh: "添加并启用 {other}。",
    }
    rename_or_disable() {
        en: "Rename it, or disable the other.",
        ko: "이름을 바꾸거나 다른 쪽을 비활성화하세요.",
        ja: "名前を変えるか、もう一方を無効にしてください。",
        zh: "重命名它，或禁用另一个。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let published = &subject.loaded.published;
    let mut findings = Vec::new();
    for Refusal { place, cause } in &published.refusals {
        findings.push(Finding::new(place.clone(), in_marketplace(cause.describe()), refusal::advice(cause)));
    }
    let plugins = published.plugins.iter().map(|own| &own.plugin).chain(&subject.loaded.plugins.enabled);
    findings.extend(plugins.filter_map(|plugin| finding(subject, plugin, plugin.dropped.as_ref()?)));
    let mut verdict = Verdict::from_iter(findings);
    // One fault can drop several plugins, or a plugin and the user's copy of it.
    verdict.drop_repeats();
    verdict
}

fn finding(subject: &Subject, plugin: &Plugin, dropped: &Dropped) -> Option<Finding> {
    let advice = match &dropped.cause {
        // Claude Code asks about both at the first launch.
        DropCause::Untrusted | DropCause::NotInstalled(Scope::Project) => return None,
        DropCause::NotInstalled(_) | DropCause::Delisted => install(&plugin.name.id),
        DropCause::ReservedName => add_again(),
        DropCause::Refused(cause) => edit_advice(subject, dropped, refusal::advice(cause)),
        DropCause::NoFolder => edit_advice(subject, dropped, correct_source()),
        DropCause::TwoDefinitions => edit_advice(subject, dropped, remove_strict()),
        DropCause::Needs(other) => provide(other),
        DropCause::NameTaken(_) => rename_or_disable(),
    };
    Some(Finding::new(dropped.place.clone(), found(&plugin.name.id, dropped.describe()), advice).about(&plugin.name.id))
}

/// An edit to a file that Claude Code has downloaded doesn't last, so the plugin's author has to make it.
fn edit_advice(subject: &Subject, dropped: &Dropped, edit: Text) -> Text {
    let downloads = subject.loaded.plugins.dir.as_ref();
    let is_downloaded = downloads.is_some_and(|dir| dropped.place.path.starts_with(&dir.path));
    if is_downloaded { update_or_tell(edit) } else { edit }
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let manifest = |fields: &str| file(".claude-plugin/plugin.json", &format!("{{\"name\": \"p\",\n{fields}}}"));
    let marketplace = |entry: &str| {
        let text = format!(
            "{{\"name\": \"m\", \"owner\": {{\"name\": \"o\"}}, \"plugins\": [\n{{\"name\": \"p\", {entry}}}]}}"
        );
        file(".claude-plugin/marketplace.json", &text)
    };
    let enabling = |path| file(path, r#"{"enabledPlugins": {"p@m": true}}"#);
    let examples = [
        clean(manifest(r#""author": "me", "skills": ".""#) + &marketplace(r#""source": "./""#)),
        clean(marketplace(r#""source": {"source": "github", "repo": "a/b"}"#)),
        clean(enabling(".claude/settings.json")),
        clean(installed_plugin(r#"{"name": "p"}"#)),
        faulty(
            manifest(r#""agents": "./agents/""#),
            [
                ".claude-plugin/plugin.json:2 Claude Code drops all of p: in plugin.json, `agents` has a value that is not \
              allowed. Write `agents` as `[\"./….md\"] | \"./….md\"`.",
            ],
        ),
        faulty(
            manifest(r#""version": "1""#) + &file("hooks/hooks.json", r#"{"hooks": {"PreToolUse": [{}]}}"#),
            ["hooks/hooks.json:1 Claude Code drops all of p: in hooks.json, `hooks.PreToolUse[0].hooks` is missing."],
        ),
        faulty(
            marketplace(r#""source": "./gone""#),
            [".claude-plugin/marketplace.json:2 Claude Code drops all of p@m: its `source`"],
        ),
        faulty(marketplace(r#""author": "me""#), [".claude-plugin/marketplace.json:2 Claude Code refuses this part"]),
        faulty(
            manifest(r#""version": "1""#) + &marketplace(r#""source": "./", "strict": false, "skills": []"#),
            [".claude-plugin/marketplace.json:2 Claude Code drops all of p@m: its entry has `strict: false`"],
        ),
        faulty(
            enabling("/home/.claude/settings.json"),
            ["settings.json:1 Claude Code drops all of p@m: it is enabled, but not"],
        ),
        faulty(
            installed_plugin(r#"{"name": "p", "dependencies": ["q"]}"#),
            [
                "plugins/cache/p/.claude-plugin/plugin.json:1 Claude Code drops all of p@m: it needs q, which is missing.",
            ],
        ),
    ];
    verify(&RULE, examples);
}
