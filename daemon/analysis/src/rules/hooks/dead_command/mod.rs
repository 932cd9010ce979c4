//! `dead-command`: hooks, servers and status lines whose script can't run.

mod fix;

use crate::probes::dead_commands::{CommandCaller, DeadCommand, ScriptObstacle};
use crate::rules::name_lists::{code_point, write};
use crate::rules::prelude::*;
use crate::rules::repairs::RepairCollector;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("dead-command"),
    title,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "The script of a hook, an MCP server or the status line is missing, isn't executable, was saved with CRLF, is called with a no-break or wide space, or is named by a variable that isn't set there. Only a script that is sure to be run counts, and none that git ignores. A shell line over 8 KiB is not judged.",
    why: "The hook guards nothing, and the server never starts. Claude Code carries on without them.",
    remedy: "Do what the finding says. For a script that only some people have, test for it first: `[ -x ./a.sh ] && ./a.sh`.",
    applies: Applies::AT_LAUNCH,
    needs: &[],
    check,
};

messages! {
    title() { en: "Command cannot run", ko: "명령을 실행할 수 없음", ja: "コマンドを実行できない", zh: "命令无法运行" }
    hook_fails(event, cause) {
        en: "This {event} hook fails: {cause}.",
        ko: "이 {event} 훅은 실패합니다: {cause}.",
        ja: "この {event} フックは失敗します: {cause}。",
        zh: "此 {event} 钩子会失败：{cause}。",
    }
    server_fails(name, cause) {
        en: "The MCP server {name} does not start: {cause}.",
        ko: "MCP 서버 {name}이(가) 시작되지 않습니다: {cause}.",
        ja: "MCP サーバー {name} は起動しません: {cause}。",
        zh: "MCP 服务器 {name} 无法启动：{cause}。",
    }
    status_line_fails(cause) {
        en: "The status line stays empty: {cause}.",
        ko: "상태 표시줄이 비어 있게 됩니다: {cause}.",
        ja: "ステータスラインは空のままです: {cause}。",
        zh: "状态栏将保持空白：{cause}。",
    }
    missing(script) {
        en: "{script} does not exist",
        ko: "{script} 파일이 없음",
        ja: "{script} が存在しません",
        zh: "{script} 不存在",
    }
    add_it() {
        en: "Correct the path, add the script, or remove the entry.",
        ko: "경로를 고치거나, 스크립트를 추가하거나, 항목을 삭제하세요.",
        ja: "パスを直すか、スクリプトを追加するか、この項目を削除してください。",
        zh: "更正路径、添加脚本或删除此项。",
    }
    not_executable(script) {
        en: "{script} is not executable",
        ko: "{script} 파일에 실행 권한이 없음",
        ja: "{script} に実行権限がありません",
        zh: "{script} 不可执行",
    }
    make_executable(script) {
        en: "Run `chmod +x` on {script} and commit that; on Windows, `git update-index --chmod=+x`.",
        ko: "{script} 파일에 `chmod +x`를 실행하고 커밋하세요. Windows에서는 `git update-index --chmod=+x`를 쓰세요.",
        ja: "{script} に `chmod +x` を実行してコミットしてください。Windows では `git update-index --chmod=+x` を使います。",
        zh: "对 {script} 运行 `chmod +x` 并提交；在 Windows 上使用 `git update-index --chmod=+x`。",
    }
    crlf(script) {
        en: "{script} has CRLF line ends",
        ko: "{script} 파일의 줄 끝이 CRLF임",
        ja: "{script} の改行が CRLF です",
        zh: "{script} 使用 CRLF 换行",
    }
    use_lf() {
        en: "Save it with LF line ends, and keep it so with `eol=lf` in .gitattributes.",
        ko: "줄 끝을 LF로 저장하고 .gitattributes에 `eol=lf`를 지정하세요.",
        ja: "改行を LF にして保存し、.gitattributes に `eol=lf` を指定してください。",
        zh: "请以 LF 换行保存，并在 .gitattributes 中设置 `eol=lf`。",
    }
    from_project(script) {
        en: "{script} is looked for in the project that Claude works in",
        ko: "{script} 파일을 Claude가 작업 중인 프로젝트에서 찾음",
        ja: "{script} は Claude が作業中のプロジェクト内で探されます",
        zh: "{script} 会在 Claude 当前工作的项目中查找",
    }
    unexpanded(variable) {
        en: "`{variable}` is not filled in here",
        ko: "여기서는 `{variable}` 값이 채워지지 않음",
        ja: "ここでは `{variable}` は展開されません",
        zh: "此处不会展开 `{variable}`",
    }
    write_for(instead, variable) {
        en: "Write `{instead}` in place of `{variable}`.",
        ko: "`{variable}` 대신 `{instead}` 형태로 쓰세요.",
        ja: "`{variable}` の代わりに `{instead}` と書いてください。",
        zh: "请将 `{variable}` 改为 `{instead}`。",
    }
    has_arguments() {
        en: "all of `command` is taken as the program's name",
        ko: "`command` 전체가 프로그램 이름으로 해석됨",
        ja: "`command` 全体がプログラム名として扱われます",
        zh: "整个 `command` 会被当作程序名",
    }
    odd_space(code, script) {
        en: "a shell does not take {code} for a space, so the call of {script} is misread",
        ko: "셸은 {code} 문자를 공백으로 보지 않아 {script} 호출을 잘못 읽음",
        ja: "シェルは {code} を空白と見なさないため、{script} の呼び出しを読み違えます",
        zh: "shell 不把 {code} 当作空格，因此会误读对 {script} 的调用",
    }
    use_plain_space() {
        en: "Type a plain space in its place.",
        ko: "일반 공백으로 바꾸세요.",
        ja: "半角スペースに置き換えてください。",
        zh: "请改用普通的半角空格。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let mut repairs = RepairCollector::new(subject, &fix::COMMAND);
    for dead in &subject.judged.probes.dead_commands {
        let finding = finding(dead).with_fixes(fix::convert_line_ends(dead));
        let dead = dead.clone();
        repairs.add(finding, move |spot| fix::rewrite_command(spot, &dead));
    }
    repairs.verdict()
}

fn finding(DeadCommand { place, caller, script, obstacle, .. }: &DeadCommand) -> Finding {
    let (cause, advice) = match obstacle {
        ScriptObstacle::Missing => (missing(script), add_it()),
        ScriptObstacle::NotExecutable => (not_executable(script), make_executable(script)),
        ScriptObstacle::Crlf => (crlf(script), use_lf()),
        ScriptObstacle::InOwnFolder(path) => (from_project(path), write(format!("${{CLAUDE_PLUGIN_ROOT}}/{path}"))),
        ScriptObstacle::Unexpanded { variable, instead } => (unexpanded(variable), write_for(*instead, variable)),
        ScriptObstacle::HasArguments => (has_arguments(), write(format!(r#""command": "{script}", "args": […]"#))),
        ScriptObstacle::OddSpace(space) => (odd_space(code_point(*space), script), use_plain_space()),
    };
    let (message, name) = match caller {
        CommandCaller::Hook { event } => (hook_fails(event, cause), &**event),
        CommandCaller::Server { name } => (server_fails(name, cause), &**name),
        CommandCaller::StatusLine => (status_line_fails(cause), "statusLine"),
    };
    let finding = Finding::new(place.clone(), message, advice).about(format!("{name} {script}"));
    if matches!(caller, CommandCaller::StatusLine) { finding.severity(Severity::Warning) } else { finding }
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let group = |command: &str| format!(r#"{{"hooks": [{{"type": "command", "command": {command:?}}}]}}"#);
    let running = |command| hook_group("Stop", &group(command));
    let script = file("tools/a.sh", "true");
    let in_skill = |command: &str| {
        skill("a", &format!("hooks:\n  Stop:\n    - {}", group(command)), "") + &file(".claude/skills/a/a.py", "")
    };
    let with_space = |command, space| running(command).replace('_', space);
    let fixed = |command| format!("{{\"hooks\": {{\n\"Stop\": [\n{}\n]}}}}", group(command));
    let examples = [
        clean(running("sh \"$CLAUDE_PROJECT_DIR\"/tools/a.sh") + &script),
        clean(running("~/dotfiles/a.sh") + &file(".zshrc", "")),
        clean(running("[ -x ./mine.sh ] && ./mine.sh")),
        clean(running("node dist/a.js") + &file(".gitignore", "dist/")),
        clean(file(
            "/home/.claude/settings.json",
            &format!(r#"{{"hooks": {{"Stop": [{}]}}}}"#, group("./each-projects.sh")),
        )),
        clean(in_skill("python3 ${CLAUDE_PLUGIN_ROOT}/a.py")),
        clean(server(r#"{"command": "${PYTHON:-python3}", "args": ["-m", "shop"]}"#)),
        clean(server(r#"{"command": "sh", "args": ["-c", "sh ${CLAUDE_PROJECT_DIR}/tools/a.sh"]}"#) + &script),
        faulty(
            running("python3 $CLAUDE_PROJECT_DIR/a.py"),
            ["settings.json:3 This Stop hook fails: a.py does not exist."],
        ),
        clean(with_space("sh my_tool.sh", "\u{3000}") + &file("my\u{3000}tool.sh", "")),
        clean(with_space("echo Fini_! && sh tools/a.sh --title a_b", "\u{a0}") + &script),
        faulty(
            with_space("sh_tools/a.sh", "\u{a0}") + &script,
            ["settings.json:3 This Stop hook fails: a shell does not take U+00A0 for a space, so the call of tools/a.sh"],
        ),
        faulty(with_space("cat |_sh tools/a.sh", "\u{a0}") + &script, ["settings.json:3 This Stop hook fails: a shell"]),
        faulty(with_space("sh_$PWD/tools/a.sh", "\u{3000}") + &script, ["settings.json:3 This Stop hook fails: a shell"]),
        faulty(running("~/a.sh"), ["settings.json:3 This Stop hook fails: ~/a.sh does not exist."]),
        faulty(
            running("tools/a.sh") + &script,
            ["settings.json:3 This Stop hook fails: tools/a.sh is not executable."],
        ),
        faulty(running("./a.py -q") + &file("a.py", "#!/usr/bin/env python3"), ["settings.json:3"])
            .fixed(".claude/settings.json", fixed("python3 ./a.py -q")),
        faulty(running("sh a.sh") + &file("a.sh", "set -e\r\nexit 0\r"), ["settings.json:3 This Stop hook fails: a.sh has CRLF"])
            .fixed("a.sh", "set -e\nexit 0"),
        faulty(
            running("sh ${CLAUDE_PLUGIN_ROOT}/tools/a.sh") + &script,
            ["settings.json:3 This Stop hook fails: `${CLAUDE_PLUGIN_ROOT}` is not"],
        ).fixed(".claude/settings.json", fixed("sh ${CLAUDE_PROJECT_DIR}/tools/a.sh")),
        faulty(
            in_skill("python3 ./a.py"),
            [
                "skills/a/SKILL.md:4 This Stop hook fails: a.py is looked for in the project that Claude works in. Write `${CLAUDE_PLUGIN_ROOT}/a.py`.",
            ],
        ).fixed(
            ".claude/skills/a/SKILL.md",
            format!("---\nhooks:\n  Stop:\n    - {}\n---\n", group(r#"python3 "${CLAUDE_PLUGIN_ROOT}"/a.py"#)),
        ),
        faulty(
            file(".claude/skills/a/SKILL.md", &format!("---\nname: a\rhooks:\r  Stop:\r    - {}\r---\r", group("sh a.sh"))),
            ["skills/a/SKILL.md:2 This Stop hook fails: a.sh does not exist."],
        ),
        faulty(
            server(r#"{"command": "node", "args": ["a.js"]}"#),
            [".mcp.json:2 The MCP server s does not start: a.js does not exist."],
        ),
        faulty(
            server(r#"{"command": "npx -y shop"}"#),
            [".mcp.json:2 The MCP server s does not start: all of `command`"],
        ).fixed(".mcp.json", "{\"mcpServers\": {\n\"s\": {\"command\": \"npx\", \"args\": [\"-y\", \"shop\"]}}}"),
        faulty(
            server(r#"{"command": "${CLAUDE_PROJECT_DIR}/tools/a.sh"}"#) + &script,
            [".mcp.json:2 The MCP server s does not start: `${CLAUDE_PROJECT_DIR}`"],
        ),
        faulty(
            file("/home/.claude.json", r#"{"mcpServers": {"s": {"command": "/bin/gone"}}}"#),
            ["/home/.claude.json:1"],
        ),
        faulty(
            settings(r#"{"statusLine": {"type": "command", "command": "./line.sh"}}"#),
            ["settings.json:1 The status line stays empty"],
        ),
    ];
    verify(&RULE, examples);
}
