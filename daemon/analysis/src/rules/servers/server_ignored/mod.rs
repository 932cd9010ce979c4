mod fix;

use ctxc_project::load::refusal::Cause;
use ctxc_project::load::wiring::servers::Setup;
use ctxc_project::load::wiring::wires::DeadFile;

use crate::fix::repair::Repairs;
use crate::rules::name_lists::write;
use crate::rules::prelude::*;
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
    let (wires, mut repairs) = (&subject.loaded.wiring.wires, Repairs::new(subject, &fix::RESHAPE));
    wires.dead_servers.iter().for_each(|dead| repairs.add(of_file(dead), fix::of_file));
    let mut switched_off = Vec::new();
    for (setup, place) in &wires.servers {
        let (Some(finding), name) = (of_server(subject, setup, place), setup.name.clone()) else { continue };
        if setup.is_meant_to_be_off {
            switched_off.extend(fix::can_be_rejected(subject, place).then_some(name));
            repairs.add_as_it_is(finding);
        } else {
            repairs.add(finding, move |spot| fix::of_server(spot, &name));
        }
    }
    repairs.verdict().with_fixes(fix::rejecting(switched_off))
}

fn of_file((why, place): &(DeadFile, Place)) -> Finding {
    let (cause, advice) = match why {
        DeadFile::Refused(cause) => (cause.describe(), refusal::advice(cause)),
        _ => (unwrapped(), write(r#"{"mcpServers": {"NAME": {"command": "…"}}}"#)),
    };
    Finding::new(place.clone(), all_skipped(cause), advice)
}

fn of_server(
    subject: &Subject,
    Setup { name, misfit, is_meant_to_be_off, .. }: &Setup,
    place: &Place,
) -> Option<Finding> {
    let finding = match misfit {
        _ if subject.loaded.settings.rejects_server(name) => return None,
        Some(misfit) if !is_meant_to_be_off => {
            Finding::new(place.clone(), skipped(name, Cause::of(misfit).describe()), refusal::for_misfit(misfit))
        }
        None if *is_meant_to_be_off => {
            Finding::new(place.clone(), still_starts(name), switch_off()).severity(Severity::Warning)
        }
        _ => return None,
    };
    Some(finding.about(name))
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
