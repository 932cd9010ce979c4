//! A name in a list of tools that is no tool's.

use ctxc_project::claude::wiring::KnownNames;
use ctxc_syntax::frontmatter::{Frontmatter, respell};
use ctxc_syntax::tool_rule::ToolRule;

use crate::prose::excerpts::quotable;
use crate::prose::intent::AuthorIntent;
use crate::prose::near_misses::{letters, near_miss};
use crate::rules::prelude::*;

const FIELDS: [&str; 4] = ["tools", "disallowedTools", "allowed-tools", "disallowed-tools"];

static RESPELL: FixKind = FixKind { name: "tool-name", phase: Phase::Spelling, joined_title: None };

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("unknown-tool"),
    title,
    class: Class::Silent,
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "A name in `tools`, `disallowedTools` or `allowed-tools` narrowly misses a tool, such as `read` or `Websearch`. Or an agent's `tools` names none that exists. Other names are left alone, since they may be another version's.",
    why: "The agent lacks the tool, or keeps one that it was meant to lose. With no tool at all, it can't be spawned.",
    remedy: "Correct the name. Names are case-sensitive.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[],
    check,
};

messages! {
    title() { en: "Tool name is wrong", ko: "도구 이름이 잘못됨", ja: "ツール名が違う", zh: "工具名称有误" }
    found(field, names) {
        en: "Claude Code ignores {names} in `{field}`.",
        ko: "Claude Code는 `{field}`의 {names} 항목을 무시합니다.",
        ja: "Claude Code は `{field}` の {names} を無視します。",
        zh: "Claude Code 会忽略 `{field}` 中的 {names}。",
    }
    none_left(names) {
        en: "None of {names} is a tool, so this agent cannot be spawned.",
        ko: "{names} 중 실제 도구가 없어 이 에이전트는 실행할 수 없습니다.",
        ja: "{names} はどれもツールではないため、このエージェントは起動できません。",
        zh: "{names} 都不是工具，因此无法启动此智能体。",
    }
    write_names(names) {
        en: "Write {names}.",
        ko: "{names} 형태로 쓰세요.",
        ja: "{names} と書いてください。",
        zh: "请写成 {names}。",
    }
    name_real_ones() {
        en: "Name real tools, as in `tools: Read, Grep, Glob`, or remove the field to give it all.",
        ko: "`tools: Read, Grep, Glob`처럼 실제 도구를 적거나, 모든 도구를 주려면 필드를 삭제하세요.",
        ja: "`tools: Read, Grep, Glob` のように実在するツールを書くか、すべて与えるならフィールドを削除してください。",
        zh: "请写出真实的工具，如 `tools: Read, Grep, Glob`；若要授予全部工具，请删除该字段。",
    }
}

/// A name as it is written, and the tool that it narrowly misses.
struct MisspeltTool {
    written: String,
    meant: &'static str,
}

fn check(subject: &Subject) -> Verdict {
    let claude = subject.loaded.claude;
    let skill_fields: Vec<_> = FIELDS.into_iter().filter(|field| claude.skill_fields.contains(field)).collect();
    let agent_fields: Vec<_> = FIELDS.into_iter().filter(|field| claude.agent_fields.contains(field)).collect();
    let mut findings = Vec::new();
    for skill in subject.editable_skills().filter(|skill| skill.is_callable()) {
        findings.extend(skill_fields.iter().filter_map(|field| finding(skill, field, &claude.names)));
    }
    for agent in subject.editable_agents().filter(|agent| agent.is_loaded()) {
        findings.extend(agent_fields.iter().filter_map(|field| finding(agent, field, &claude.names)));
    }
    Verdict::from_iter(findings)
}

fn finding(file: &dyn MarkdownFile, field: &'static str, known: &KnownNames) -> Option<Finding> {
    let tools = file.frontmatter().each_name(field)?.map(|rule| ToolRule::parse(rule).leading_name());
    let unknown: Vec<_> = tools.clone().filter(|name| known.is_unknown_tool(name)).collect();
    if unknown.is_empty() {
        return None;
    }
    let names: Vec<_> = tools.collect();
    let mut misspelt = Vec::new();
    for name in &unknown {
        if let Some(meant) = near_miss(name, known.tool_names())
            && !names.contains(&meant)
        {
            misspelt.push(MisspeltTool { written: (*name).to_owned(), meant });
        }
    }
    let has_no_tool = field == "tools" && unknown.len() == names.len() && file.frontmatter().get("memory").is_none();
    if misspelt.is_empty() && !has_no_tool {
        return None;
    }

    let written: Vec<_> = misspelt.iter().map(|tool| tool.written.as_str()).collect();
    let meant: Vec<_> = misspelt.iter().map(|tool| tool.meant).collect();
    let advice = if meant.is_empty() { name_real_ones() } else { write_names(quotable(&meant.join(", "))) };
    let finding = if has_no_tool {
        Finding::new(file.at_field(field), none_left(quotable(&names.join(", "))), advice)
            .severity(Severity::Critical)
            .only_noted_if(names.iter().any(|name| known.may_be_newer_tool(name)))
    } else {
        Finding::new(file.at_field(field), found(field, quotable(&written.join(", "))), advice)
    };
    let finding = finding.about(field);
    if misspelt.is_empty() {
        return Some(finding);
    }
    let file = file.found().clone();
    Some(finding.with_fixes([LazyFix::new(&RESPELL, move |editor| respelling(editor, &file, field, &misspelt))]))
}

fn respelling(editor: &Editor, file: &Found, field: &str, misspelt: &[MisspeltTool]) -> Option<Fix> {
    let text = editor.text(&file.real)?;
    let shown = editor.show(&file.path);
    let edit = editor.rewrite(file, |text| with_tools_respelt(text, field, misspelt))?;
    let mut fix = Fix::new(format!("{shown}:{field}"), format!("Correct the names under `{field}` in {shown}"), [edit]);
    if !field.starts_with("disallowed") {
        fix = fix.doubt("It grants a tool that was never granted.");
    }
    if misspelt.iter().any(|tool| letters(&tool.written) != letters(tool.meant)) {
        fix = fix.doubt("The name may be that of another version's tool.");
    }
    Some(fix.doubts(AuthorIntent::read(text.body()).doubt_about_any_change()))
}

fn with_tools_respelt(text: &str, field: &str, misspelt: &[MisspeltTool]) -> Option<String> {
    let mut text = text.to_owned();
    for MisspeltTool { written, meant } in misspelt {
        text = respell::item(&text, field, [written, meant], |fields| tools_and_arguments(fields, field))?;
    }
    Some(text)
}

/// Returns each tool and then the rest of its rule, so that a respelling is seen to leave the arguments alone.
fn tools_and_arguments(frontmatter: &Frontmatter, field: &str) -> Vec<String> {
    let mut parts = Vec::new();
    for rule in frontmatter.names(field).unwrap_or_default() {
        let (tool, rest) = rule.split_at(ToolRule::parse(rule).leading_name().len());
        parts.extend([tool.to_owned(), rest.to_owned()]);
    }
    parts
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let with = |tools: &str| agent("a", &format!("description: A\n{tools}"), "");
    let examples = [
        clean(with("tools: Read, Task, MultiEdit, Bash(git *), mcp__shop__find, NewTool")),
        clean(with("tools: \"*\"\nallowed-tools: read")),
        faulty(
            with("tools: Read, Websearch, Gerp"),
            ["agents/a.md:4 Claude Code ignores Websearch, Gerp in `tools`. Write WebSearch, Grep."],
        )
        .fixed(".claude/agents/a.md", "---\nname: a\ndescription: A\ntools: Read, WebSearch, Grep\n---\n"),
        faulty(
            with("tools: read, grep"),
            ["agents/a.md:4 None of read, grep is a tool, so this agent cannot be spawned. Write Read, Grep."],
        ),
        faulty(with("tools: ObserverReport"), ["agents/a.md:4"]).rated(Severity::Info),
        faulty(with("tools: all"), ["agents/a.md:4 None of all is a tool"]),
        faulty(with("disallowedTools: write"), ["agents/a.md:4 Claude Code ignores write in `disallowedTools`."]),
        faulty(skill("a", "allowed-tools: bash(git *)", ""), ["skills/a/SKILL.md:2"])
            .fixed(".claude/skills/a/SKILL.md", "---\nallowed-tools: Bash(git *)\n---\n"),
    ];
    verify(&RULE, examples);
}
