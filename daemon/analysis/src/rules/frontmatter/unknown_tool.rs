use ctxc_project::claude::wiring::Wiring;
use ctxc_syntax::frontmatter::{Frontmatter, respell};

use crate::prose::intent::Wording;
use crate::rules::name_lists::{letters, may_be_newer_tool, near_miss, quotable};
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

fn check(subject: &Subject) -> Verdict {
    let claude = subject.loaded.claude;
    let of_skills = subject
        .editable_skills()
        .filter(|skill| skill.is_callable())
        .map(|skill| (skill as &dyn MarkdownFile, claude.skill_fields));
    let of_agents = subject
        .editable_agents()
        .filter(|agent| agent.is_loaded())
        .map(|agent| (agent as &dyn MarkdownFile, claude.agent_fields));
    let fields = of_skills.chain(of_agents).flat_map(|(file, own)| {
        FIELDS.into_iter().filter(move |field| own.contains(field)).map(move |field| (file, field))
    });
    fields.filter_map(|(file, field)| finding(file, field, &claude.wiring)).collect()
}

fn finding(file: &dyn MarkdownFile, field: &'static str, known: &Wiring) -> Option<Finding> {
    let names: Vec<_> =
        file.frontmatter().names(field)?.into_iter().filter_map(|name| name.split('(').next()).collect();
    let unknown: Vec<_> = names.iter().copied().filter(|name| known.is_unknown_tool(name)).collect();
    let missed = |name| Some((name, near_miss(name, known.tool_names()).filter(|meant| !names.contains(meant))?));
    let (wrong, meant): (Vec<_>, Vec<_>) = unknown.iter().copied().filter_map(missed).unzip();
    let advice = if meant.is_empty() { name_real_ones() } else { write_names(quotable(&meant.join(", "))) };
    let fix = (!wrong.is_empty()).then(|| respelling(file.found().clone(), field, &wrong, &meant));
    let has_none = field == "tools"
        && !names.is_empty()
        && unknown.len() == names.len()
        && file.frontmatter().get("memory").is_none();
    if has_none {
        let finding = Finding::new(file.at_field(field), none_left(quotable(&names.join(", "))), advice);
        let may_be_newer = names.iter().any(|name| may_be_newer_tool(name, known));
        return Some(finding.about(field).severity(Severity::Critical).only_noted_if(may_be_newer).with_fixes(fix));
    }
    (!wrong.is_empty()).then(|| {
        Finding::new(file.at_field(field), found(field, quotable(&wrong.join(", "))), advice)
            .about(field)
            .with_fixes(fix)
    })
}

fn respelling(file: Found, field: &'static str, wrong: &[&str], meant: &[&'static str]) -> LazyFix {
    let pairs: Vec<_> = wrong.iter().map(|&name| name.to_owned()).zip(meant.iter().copied()).collect();
    let tools = move |fields: &Frontmatter| {
        let names = fields.names(field).unwrap_or_default().into_iter();
        // With the arguments as items of their own, so that they are seen to stay.
        names.flat_map(|name| name.split('(')).map(str::to_owned).collect()
    };
    LazyFix::new(&RESPELL, move |editor| {
        let (text, shown) = (editor.text(&file.real)?, editor.show(&file.path));
        let respell = |text: String, (old, new): &(String, &str)| respell::item(&text, field, [old, new], tools);
        let edit = editor.rewrite(&file, |text| pairs.iter().try_fold(text.to_owned(), respell))?;
        let grants = (!field.starts_with("disallowed")).then_some("It grants a tool that was never granted.");
        let is_typo = pairs.iter().any(|(old, new)| letters(old) != letters(new));
        let title = format!("Correct the names under `{field}` in {shown}");
        let fix = Fix::new(format!("{shown}:{field}"), title, [edit]).doubts(grants);
        let of_name = is_typo.then_some("The name may be that of another version's tool.");
        Some(fix.doubts(of_name).doubts(Wording::of(text.body()).to_be_as_it_is()))
    })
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
