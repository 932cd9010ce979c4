//! `permission-ignored`: permission rules that Claude Code skips, or that can match nothing.

mod fix;

use ctxc_project::claude::permission_rule::{PermissionList, RuleDoubt, RuleFault, RuleMistake};
use ctxc_project::model::permission::{Permission, PermissionStatus};
use ctxc_syntax::tool_rule::ToolRule;
use rustc_hash::FxHashSet;

use super::permission_rule::{self, EVERY_COMMAND};
use crate::fix::safety::is_editable;
use crate::prose::excerpts::quotable;
use crate::rules::prelude::*;
use crate::rules::repairs::RepairCollector;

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

}

/// Every rule of the settings with its list, each as [`without_dot`] writes it.
type WrittenRules = FxHashSet<(PermissionList, String)>;

fn check(subject: &Subject) -> Verdict {
    let all = &subject.loaded.wiring.permissions;
    let written = all.iter().map(|permission| (permission.list, without_dot(&permission.rule.text))).collect();
    let mut repairs = RepairCollector::new(subject, &fix::RESPELL);
    for permission in all.iter().filter(|permission| is_editable(permission.owner.scope)) {
        let is_meant_from_root = subject.judged.probes.rules_meant_from_root.contains(&permission.rule.place);
        let mistake = match &permission.status {
            PermissionStatus::Mistaken(mistake) => Some(RuleMistake::clone(mistake)),
            PermissionStatus::Holds if is_meant_from_root => missing_slash(&permission.rule.text),
            PermissionStatus::Holds => None,
        };
        if let Some(finding) = mistake.and_then(|mistake| finding(permission, &mistake, &written)) {
            let list = permission.list;
            repairs.add(finding, move |spot| fix::repair(spot, list, is_meant_from_root));
        }
    }
    repairs.verdict()
}

fn finding(permission: &Permission, mistake: &RuleMistake, written: &WrittenRules) -> Option<Finding> {
    let allows = permission.list == PermissionList::Allow;
    let advice = match &mistake.meant {
        Some(meant) if holds_anyway(permission, meant, written) => return None,
        Some(meant) if allows && EVERY_COMMAND.contains(&meant.as_str()) => name_commands(meant),
        _ => permission_rule::advice(mistake),
    };
    let shown = quotable(&permission.rule.text);
    let list = permission.list.key();
    let message = found(&shown, list, permission_rule::cause(mistake));
    let finding = Finding::new(permission.rule.place.clone(), message, advice).about(format!("{list} {shown}"));
    Some(if allows { finding.severity(Severity::Warning) } else { finding })
}

/// Returns the mistake of a rule that is meant from the machine's root, unless it has its second slash by now.
fn missing_slash(rule: &str) -> Option<RuleMistake> {
    if rule.contains("(//") {
        return None;
    }
    let mistake = RuleMistake::meaning(rule.replacen("(/", "(//", 1), RuleFault::OneSlash);
    Some(mistake.doubted(RuleDoubt::MayBeFutureFolder))
}

/// Returns whether what a mistaken rule means is the default, or is said by another rule of the same list.
fn holds_anyway(permission: &Permission, meant: &str, written: &WrittenRules) -> bool {
    let tool = ToolRule::parse(meant).leading_name();
    let reads_in_project = tool == "Read" && !pattern!(r"\((?://|~|\.\.)").is_match(meant);
    if permission.list == PermissionList::Allow && reads_in_project {
        return true;
    }
    let covering =
        [without_dot(meant), tool.to_owned(), format!("{tool}(*)"), format!("{tool}(**)"), format!("{tool}(**/*)")];
    covering.into_iter().any(|rule| rule != permission.rule.text && written.contains(&(permission.list, rule)))
}

/// Drops the `./` from the start of a rule's path, where it makes no difference.
fn without_dot(rule: &str) -> String {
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
