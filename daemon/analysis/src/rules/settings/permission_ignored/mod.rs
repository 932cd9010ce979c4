mod fix;

use ctxc_project::claude::wiring::Wiring;
use ctxc_project::load::wiring::permissions::Permission;
use rustc_hash::FxHashSet;

use super::allows_everything::EVERY_COMMAND;
use super::permission_rule::{self, Mistake};
use crate::fix::repair::Repairs;
use crate::fix::safety::is_editable;
use crate::rules::name_lists::quotable;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("permission-ignored"),
    title,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "A rule in `deny`, `ask` or `allow` is malformed, names no tool, or can't match: `read(.env)`, a bare path, `Write(path)` for `Edit(path)`, `Read(/etc/**)` for `Read(//etc/**)`. One whose working form stands beside it is fine, and so is a deny or ask rule on a parameter, such as `Bash(description:*production*)`.",
    why: "What was meant to be denied isn't. In `allow` it is a warning, since it only costs a question.",
    remedy: "Write the form that the finding gives.",
    applies: Applies::AT_LAUNCH,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Permission rule does nothing",
        ko: "권한 규칙이 동작하지 않음",
        ja: "権限ルールが効いていない",
        zh: "权限规则不起作用",
    }
    found(rule, list, cause) {
        en: "`{rule}` in `{list}` does nothing: {cause}.",
        ko: "`{list}`의 `{rule}` 규칙은 동작하지 않습니다: {cause}.",
        ja: "`{list}` の `{rule}` は効果がありません: {cause}。",
        zh: "`{list}` 中的 `{rule}` 不起作用：{cause}。",
    }
    name_commands(meant) {
        en: "`{meant}` would allow every command. Name those that are needed, as in `Bash(npm test *)`.",
        ko: "`{meant}` 규칙은 모든 명령을 허용합니다. `Bash(npm test *)`처럼 필요한 명령만 적으세요.",
        ja: "`{meant}` ではすべてのコマンドが許可されます。`Bash(npm test *)` のように必要なものだけを書いてください。",
        zh: "`{meant}` 会允许所有命令。请只写需要的命令，如 `Bash(npm test *)`。",
    }
    one_slash() {
        en: "a path with one slash does not start at the root",
        ko: "슬래시가 하나인 경로는 루트에서 시작하지 않음",
        ja: "スラッシュ 1 つのパスはルートから始まりません",
        zh: "以单个斜杠开头的路径并不从根目录算起",
    }
}

fn check(subject: &Subject) -> Verdict {
    let all = &subject.loaded.wiring.permissions;
    let written: FxHashSet<_> = all.iter().map(|permission| (permission.list, plain(&permission.rule.text))).collect();
    let finding = |permission: &Permission| {
        let Permission { list, rule, is_meant_from_root, .. } = permission;
        let Mistake { cause, advice, meant, .. } =
            mistake(list, &rule.text, *is_meant_from_root, &subject.loaded.claude.wiring)?;
        let advice = match meant {
            Some(meant) if is_harmless(permission, &meant, &written) => return None,
            Some(meant) if *list == "allow" && EVERY_COMMAND.contains(&&*meant) => name_commands(meant),
            _ => advice,
        };
        let shown = quotable(&rule.text);
        let finding =
            Finding::new(rule.place.clone(), found(&shown, *list, cause), advice).about(format!("{list} {shown}"));
        Some(if *list == "allow" { finding.severity(Severity::Warning) } else { finding })
    };
    let mut repairs = Repairs::new(subject, &fix::RESPELL);
    for permission @ &Permission { list, is_meant_from_root, .. } in all {
        if let Some(finding) = finding(permission).filter(|_| is_editable(permission.scope)) {
            repairs.add(finding, move |spot| fix::repair(spot, list, is_meant_from_root));
        }
    }
    repairs.verdict()
}

fn mistake(list: &str, rule: &str, is_meant_from_root: bool, known: &Wiring) -> Option<Mistake> {
    let from_root = || {
        let mistake = Mistake::meaning(rule.replacen("(/", "(//", 1), one_slash());
        (is_meant_from_root && !rule.contains("(//"))
            .then(|| mistake.doubted("It may be for a folder that the project doesn't have yet."))
    };
    permission_rule::in_list(list, rule, known).or_else(from_root)
}

/// Whether what it means holds anyway.
fn is_harmless(
    Permission { list, rule: own, .. }: &Permission,
    meant: &str,
    written: &FxHashSet<(&str, String)>,
) -> bool {
    let tool = meant.split('(').next().unwrap_or(meant);
    let covering =
        [plain(meant), tool.to_owned(), format!("{tool}(*)"), format!("{tool}(**)"), format!("{tool}(**/*)")];
    let needs_no_approval = *list == "allow" && tool == "Read" && !pattern!(r"\((?://|~|\.\.)").is_match(meant);
    needs_no_approval || covering.into_iter().any(|rule| rule != own.text && written.contains(&(list, rule)))
}

fn plain(rule: &str) -> String {
    rule.replacen("(./", "(", 1)
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let with = |list: &str, rules: &str| settings(&format!("{{\"permissions\": {{\"{list}\": [\n{rules}]}}}}"));
    let dead = |rule: &str, finding| faulty(with("deny", &format!("{rule:?}")), [finding]);
    let examples = [
        clean(with(
            "deny",
            r#""Read(./.env)", "Read(/config/**)", "Read(//etc/**)", "Bash(rm -rf /*:*)", "mcp__*", "Task(Explore)", "NewTool""#,
        )),
        clean(with("deny", r#""Write(.env)", "Edit(./.env)", "Read(/tmp/**)""#) + &file(".gitignore", "tmp/")),
        clean(with(
            "allow",
            r#""Bash(A=secret)", "Bash(pwd:*)", "Bash(pwd:x)", "Bash(npm run test:* --ci)", "Glob(**)", "MultiEdit", "WebFetch(domain:a.com)", "// tools""#,
        )),
        dead(
            "read(.env)",
            "settings.json:2 `read(.env)` in `deny` does nothing: there is no tool `read`. Write `Read(.env)`.",
        ),
        dead(
            "Read(.env",
            "settings.json:2 `Read(.env` in `deny` does nothing: it does not end with its closing parenthesis. Write `Read(.env)`.",
        ),
        dead(
            "keys/*.pem",
            "settings.json:2 `keys/*.pem` in `deny` does nothing: there is no tool `keys/*.pem`. Write `Read(keys/*.pem)`.",
        ),
        dead(
            "rm -rf *",
            "settings.json:2 `rm -rf *` in `deny` does nothing: there is no tool `rm -rf *`. Write `Bash(rm -rf *)`.",
        ),
        dead("Write(.env)", "settings.json:2 `Write(.env)` in `deny` does nothing: for this tool"),
        dead(
            "Read(/etc/**)",
            "settings.json:2 `Read(/etc/**)` in `deny` does nothing: a path with one slash does not start at the root. Write `Read(//etc/**)`.",
        ),
        dead(
            "Read($HOME/.ssh/**)",
            "settings.json:2 `Read($HOME/.ssh/**)` in `deny` does nothing: `$HOME` is taken as a part of the file's name. Write `Read(~/.ssh/**)`.",
        ),
        faulty(
            with("allow", r#""Edit:*""#),
            ["settings.json:2 `Edit:*` in `allow` does nothing: there is no tool `Edit:*`. Write `Edit(*)`."],
        ),
        faulty(
            with("allow", r#""Bash:*""#),
            [
                "settings.json:2 `Bash:*` in `allow` does nothing: there is no tool `Bash:*`. `Bash(*)` would allow every",
            ],
        ),
        dead("read(*.{env,key})", "settings.json:2")
            .fixed(".claude/settings.json", "{\"permissions\": {\"deny\": [\n\"Read(*.env)\",\n\"Read(*.key)\"]}}"),
        dead("Read(*.{env,key})", "settings.json:2"),
        dead(r"Read(config\prod.env)", "settings.json:2"),
        dead("Read(a), Read(b)", "settings.json:2"),
        dead(
            "Bash(curl:* | sh)",
            "settings.json:2 `Bash(curl:* | sh)` in `deny` does nothing: `:*` is a wildcard only at the end, so the colon is taken letter for letter. Write `Bash(curl * | sh)`.",
        ),
        dead("Bash(git push:* --force)", "settings.json:2"),
        dead(
            "mcp__shop__:*",
            "settings.json:2 `mcp__shop__:*` in `deny` does nothing: there is no tool `mcp__shop__:*`. Write `mcp__shop__*`.",
        ),
        dead("Bash(rm :*)", "settings.json:2"),
        clean(with(
            "deny",
            r#""Bash(description:*production*)", "Bash(timeout:*)", "Bash(command:*)", "NotebookEdit(edit_mode:delete)", "Grep(pattern:*key*)", "Write(content: *KEY*)", "Read(limit:5)", "Read(new_option:x)""#,
        )),
        dead("Bash(pg_dump:*prod*)", "settings.json:2")
            .fixed(".claude/settings.json", "{\"permissions\": {\"deny\": [\n\"Bash(pg_dump *prod*)\"]}}"),
        dead("WebFetch(prompt:*key*)", "settings.json:2"),
        dead(
            "Bash(command:*rm*)",
            "settings.json:2 `Bash(command:*rm*)` in `deny` does nothing: a rule tests `command` without naming it. Write `Bash(*rm*)`.",
        ),
        dead("Write(file_path:.env)", "settings.json:2")
            .fixed(".claude/settings.json", "{\"permissions\": {\"deny\": [\n\"Edit(.env)\"]}}"),
        dead("Write(content:*KEY*)", "settings.json:2")
            .fixed(".claude/settings.json", "{\"permissions\": {\"deny\": [\n\"Write(content: *KEY*)\"]}}"),
        faulty(
            with("allow", r#""Edit(new_string:a)""#),
            ["settings.json:2 `Edit(new_string:a)` in `allow` does nothing: only"],
        ),
        dead("WebFetch(https://example.com)", "settings.json:2"),
        faulty(with("allow", "\"mcp__*\",\n\"mcp__shop(*)\""), ["settings.json:2", "settings.json:3"]),
    ];
    verify(&RULE, examples);
}
