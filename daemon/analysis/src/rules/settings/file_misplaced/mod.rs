//! `file-misplaced`: configuration in a file that Claude Code never reads.

mod fix;

use crate::probes::strays::{Stray, StrayContent};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("file-misplaced"),
    title,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "Hooks, servers or settings are in a file that Claude Code never reads, such as `.claude/hooks.json`, `.claude/mcp.json` or `~/.claude/settings.local.json`, or there is a `.claudeignore`. It is only noted if the same servers or events are also where they work.",
    why: "Nothing in it takes effect. A `.claudeignore` keeps no file from being read.",
    remedy: "Move it where the finding says. If another program reads the file, switch this rule off for it.",
    applies: Applies::AT_LAUNCH,
    needs: &[],
    check,
};

messages! {
    title() { en: "File is never read", ko: "파일이 읽히지 않음", ja: "ファイルが読まれない", zh: "文件不会被读取" }
    hooks() {
        en: "Claude Code never reads this file, so the hooks in it don't run from here.",
        ko: "Claude Code는 이 파일을 읽지 않으므로 여기 있는 훅은 실행되지 않습니다.",
        ja: "Claude Code はこのファイルを読まないため、ここのフックは実行されません。",
        zh: "Claude Code 不会读取此文件，其中的钩子不会运行。",
    }
    servers() {
        en: "Claude Code never reads this file, so the servers in it don't start from here.",
        ko: "Claude Code는 이 파일을 읽지 않으므로 여기 있는 서버는 시작되지 않습니다.",
        ja: "Claude Code はこのファイルを読まないため、ここのサーバーは起動しません。",
        zh: "Claude Code 不会读取此文件，其中的服务器不会启动。",
    }
    settings() {
        en: "Claude Code does not read this file for this project, so its settings do nothing.",
        ko: "Claude Code는 이 프로젝트에서 이 파일을 읽지 않으므로 설정이 적용되지 않습니다.",
        ja: "Claude Code はこのプロジェクトでこのファイルを読まないため、設定は効きません。",
        zh: "Claude Code 不会为此项目读取该文件，其中的设置不起作用。",
    }
    ignore_file() {
        en: "Claude Code has no .claudeignore, so it can read every file named here.",
        ko: "Claude Code에는 .claudeignore 기능이 없어 여기 적힌 파일도 모두 읽을 수 있습니다.",
        ja: "Claude Code に .claudeignore の機能はなく、ここに書かれたファイルもすべて読めます。",
        zh: "Claude Code 不支持 .claudeignore，这里列出的文件它都能读取。",
    }
    move_to(file) {
        en: "Move its content to {file}.",
        ko: "내용을 {file} 파일로 옮기세요.",
        ja: "内容を {file} に移してください。",
        zh: "将其内容移到 {file}。",
    }
    deny_reading(file) {
        en: "In {file}, write what must not be read as `\"permissions\": {{\"deny\": [\"Read(.env)\"]}}`, and remove this file.",
        ko: "읽으면 안 되는 파일은 {file}에 `\"permissions\": {{\"deny\": [\"Read(.env)\"]}}` 형태로 적고, 이 파일은 삭제하세요.",
        ja: "読ませたくないものは {file} に `\"permissions\": {{\"deny\": [\"Read(.env)\"]}}` の形で書き、このファイルは削除してください。",
        zh: "请在 {file} 中以 `\"permissions\": {{\"deny\": [\"Read(.env)\"]}}` 的形式写出禁止读取的内容，并删除此文件。",
    }
}

fn check(subject: &Subject) -> Verdict {
    subject.judged.probes.strays.iter().filter_map(|stray| finding(subject, stray)).collect()
}

/// A file that only repeats what is read elsewhere gets a note, and no fix.
fn finding(subject: &Subject, stray: &Stray) -> Option<Finding> {
    let Stray { place, content, belongs_in, .. } = stray;
    let wiring = &subject.loaded.wiring;
    let (message, severity) = match content {
        StrayContent::Hooks(events) if !events.is_empty() && events.iter().all(|name| has_event(subject, name)) => {
            (hooks(), Severity::Info)
        }
        StrayContent::Hooks(_) => (hooks(), Severity::Critical),
        StrayContent::Servers(keys) if keys.iter().all(|key| wiring.servers.has_key(key)) => {
            (servers(), Severity::Info)
        }
        StrayContent::Servers(_) => (servers(), Severity::Critical),
        StrayContent::Settings => (settings(), Severity::Warning),
        // A hook can enforce the patterns.
        StrayContent::IgnorePatterns if wiring.hooks.running().any(|hook| hook.label.contains("ignore")) => {
            return None;
        }
        StrayContent::IgnorePatterns => {
            let finding = Finding::new(place.clone(), ignore_file(), deny_reading(*belongs_in));
            return Some(finding.severity(Severity::Warning).with_fixes([fix::move_content(stray)]));
        }
    };
    let finding = Finding::new(place.clone(), message, move_to(*belongs_in)).severity(severity);
    Some(if severity == Severity::Info { finding } else { finding.with_fixes([fix::move_content(stray)]) })
}

fn has_event(subject: &Subject, name: &str) -> bool {
    subject.loaded.wiring.hooks.judged_events().any(|event| event.name.text == name)
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let hooks = r#"{"hooks": {"Stop": [{}]}}"#;
    let servers = r#"{"mcpServers": {"s": {"command": "a"}}}"#;
    let enforcing = hook_group("PreToolUse", r#"{"hooks": [{"type": "command", "command": "claude-ignore"}]}"#);
    let examples = [
        clean(file(".claude/config.json", r#"{"theme": "dark"}"#) + &file(".claudeignore", "# Nothing yet.")),
        clean(file("mcp.json", servers) + &file(".mcp.json", "{}")),
        clean(file(".claudeignore", ".env") + &enforcing),
        clean(file("/home/.claude/settings.local.json", r#"{"permissions": {"allow": ["Bash(ls)"], "deny": []}}"#)),
        faulty(
            file(".claude/hooks.json", hooks),
            [
                "hooks.json:1 Claude Code never reads this file, so the hooks in it don't run from here. Move its content to .claude/settings.json.",
            ],
        ),
        faulty(file(".claude/mcp.json", servers), ["mcp.json:1 Claude Code never reads this file, so the servers"])
            .fixed(".mcp.json", servers),
        faulty(
            file(".claude/hooks.json", r#"{"Stop": [{"hooks": []}]}"#) + &settings(r#"{"model": "opus"}"#),
            ["hooks.json:1"],
        )
        .fixed(".claude/settings.json", r#"{"model": "opus", "hooks": {"Stop": [{"hooks": []}]}}"#),
        faulty(file(".claudeignore", ".env"), [".claudeignore:1 Claude Code has no .claudeignore"]).fixed(
            ".claude/settings.json",
            "{\n  \"permissions\": {\n    \"deny\": [\n      \"Read(**/.env)\"\n    ]\n  }\n}\n",
        ),
        faulty(file("/home/.claude/settings.local.json", r#"{"model": "opus"}"#), ["settings.local.json:1"]),
        faulty(file(".claude-plugin/plugin.json", r#"{"name": "p"}"#) + &file("hooks.json", hooks), ["hooks.json:1"]),
    ];
    verify(&RULE, examples);
}
