//! `server-ignored`: MCP servers that Claude Code skips, or starts though they are marked as off.

mod fix;

use ctxc_project::model::refusal::{DeadFile, DeadFileCause, RefusalCause};
use ctxc_project::model::server::{Server, ServerDefinition, ServerStatus};

use crate::rules::name_lists::write;
use crate::rules::prelude::*;
use crate::rules::repairs::RepairCollector;
use crate::rules::settings::refusal;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("server-ignored"),
    title,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "A `.mcp.json` isn't strict JSON or has its servers under another key than `mcpServers`. Or a server lacks its `command`, has a `url` but no `type`, or has a value of the wrong kind. Or it says `disabled`, which Claude Code doesn't know.",
    why: "The server's tools are missing from every session, or one that was switched off starts.",
    remedy: "Write `{\"mcpServers\": {\"NAME\": {\"command\": \"…\", \"args\": [\"…\"]}}}`, or `{\"type\": \"http\", \"url\": \"…\"}` for a remote server.",
    applies: Applies::AT_LAUNCH,
    needs: &[],
    check,
};

messages! {
    title() { en: "MCP server is ignored", ko: "MCP 서버가 무시됨", ja: "MCP サーバーが無視される", zh: "MCP 服务器被忽略" }
    all_skipped(cause) {
        en: "No server in this file starts: {cause}.",
        ko: "이 파일의 서버는 하나도 시작되지 않습니다: {cause}.",
        ja: "このファイルのサーバーはどれも起動しません: {cause}。",
        zh: "此文件中的服务器都不会启动：{cause}。",
    }
    unwrapped() {
        en: "they must stand by name in an object under `mcpServers`",
        ko: "서버는 `mcpServers` 아래 객체에 이름으로 있어야 함",
        ja: "サーバーは `mcpServers` の下のオブジェクトに名前で置く必要があります",
        zh: "服务器必须按名称写在 `mcpServers` 下的对象中",
    }
    skipped(name, cause) {
        en: "The MCP server {name} is skipped: {cause}.",
        ko: "MCP 서버 {name}을(를) 건너뜁니다: {cause}.",
        ja: "MCP サーバー {name} はスキップされます: {cause}。",
        zh: "MCP 服务器 {name} 会被跳过：{cause}。",
    }
    still_starts(name) {
        en: "The MCP server {name} is marked as off, but Claude Code ignores that and starts it.",
        ko: "MCP 서버 {name}은(는) 꺼진 것으로 표시되어 있지만 Claude Code는 이를 무시하고 시작합니다.",
        ja: "MCP サーバー {name} は無効と書かれていますが、Claude Code はそれを無視して起動します。",
        zh: "MCP 服务器 {name} 被标记为关闭，但 Claude Code 会忽略该标记并启动它。",
    }
    switch_off() {
        en: "Remove the server, or name it under `disabledMcpjsonServers` in the settings.",
        ko: "서버를 삭제하거나 설정의 `disabledMcpjsonServers`에 이름을 넣으세요.",
        ja: "サーバーを削除するか、設定の `disabledMcpjsonServers` に名前を書いてください。",
        zh: "删除该服务器，或在设置的 `disabledMcpjsonServers` 中写上其名称。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let servers = &subject.loaded.wiring.servers;
    let mut repairs = RepairCollector::new(subject, &fix::RESHAPE);
    for file in servers.dead_files.iter().filter(|file| file.owner.is_judged()) {
        repairs.add(file_finding(file), fix::reshape_file);
    }
    let mut to_reject = Vec::new();
    for server in servers.judged().filter(|server| server.status != ServerStatus::Rejected) {
        let Some(finding) = server_finding(server) else { continue };
        let key = server.definition.key.clone();
        if !server.definition.is_meant_to_be_off {
            repairs.add(finding, move |spot| fix::reshape_server(spot, &key));
            continue;
        }
        repairs.add_without_repair(finding);
        if fix::can_be_rejected(subject, &server.place) {
            to_reject.push(key);
        }
    }
    repairs.verdict().with_fixes(fix::reject(to_reject))
}

fn file_finding(file: &DeadFile) -> Finding {
    let (cause, advice) = match &file.cause {
        DeadFileCause::Refused(cause) => (cause.describe(), refusal::advice(cause)),
        _ => (unwrapped(), write(r#"{"mcpServers": {"NAME": {"command": "…"}}}"#)),
    };
    Finding::new(file.place.clone(), all_skipped(cause), advice)
}

fn server_finding(server: &Server) -> Option<Finding> {
    let ServerDefinition { key, bad_value, is_meant_to_be_off, .. } = &server.definition;
    let finding = match bad_value {
        Some(bad_value) if !is_meant_to_be_off => {
            let message = skipped(key, RefusalCause::bad_value(bad_value).describe());
            Finding::new(server.place.clone(), message, refusal::for_bad_value(bad_value))
        }
        None if *is_meant_to_be_off => {
            Finding::new(server.place.clone(), still_starts(key), switch_off()).severity(Severity::Warning)
        }
        _ => return None,
    };
    Some(finding.about(key))
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let with = |definition: &str| format!("{{\"mcpServers\": {{\n\"s\": {definition}}}}}");
    let examples = [
        clean(server(r#"{"command": "npx", "args": ["shop"], "env": {"A": "1"}, "autoApprove": []}"#)),
        clean(server(r#"{"type": "streamable-http", "url": "${SHOP_URL}"}"#)),
        clean(file(".mcp.json", r#"{"$schema": "https://example.com", "mcpServers": {}}"#)),
        clean(
            file(".mcp.json", r#"{"s": {"command": "a"}}"#) + &file(".claude-plugin/plugin.json", r#"{"name": "p"}"#),
        ),
        faulty(server(r#"{"command": "a",}"#), [".mcp.json:2 No server in this file starts: it is not strict JSON."])
            .fixed(".mcp.json", with(r#"{"command": "a"}"#)),
        faulty(
            file(".mcp.json", "{\n\"servers\": {\"s\": {}}}"),
            [".mcp.json:2 No server in this file starts: they must stand"],
        ),
        faulty(file(".mcp.json", r#"{"servers": {"s": {"command": "a"}}}"#), [".mcp.json:1"])
            .fixed(".mcp.json", r#"{"mcpServers": {"s": {"command": "a"}}}"#),
        faulty(file(".mcp.json", r#"{"s": {"command": "a"}}"#), [".mcp.json:1"])
            .fixed(".mcp.json", r#"{"mcpServers": {"s": {"command": "a"}}}"#),
        faulty(
            server(r#"{"url": "https://example.com"}"#),
            [r#".mcp.json:2 The MCP server s is skipped: `type` is missing. Write `type` as `"http"`."#],
        )
        .fixed(".mcp.json", with(r#"{"type": "http", "url": "https://example.com"}"#)),
        faulty(server(r#"{"args": ["a"]}"#), [".mcp.json:2 The MCP server s is skipped: `command` is missing."]),
        faulty(
            server("{\"command\": \"a\",\n\"env\": {\"PORT\": 80}}"),
            [".mcp.json:3 The MCP server s is skipped: `env.PORT`"],
        )
        .fixed(".mcp.json", with("{\"command\": \"a\",\n\"env\": {\"PORT\": \"80\"}}")),
        faulty(server(r#"{"command": "a", "disabled": true}"#), [".mcp.json:2 The MCP server s is marked as off"])
            .fixed(".claude/settings.json", "{\n  \"disabledMcpjsonServers\": [\"s\"]\n}\n"),
    ];
    verify(&RULE, examples);
}
