//! `over-limit`: files of which ctxc looks at only a part.

use ctxc_project::load::settings::Setting;
use ctxc_proto::entry::Scope;
use ctxc_syntax::markdown::limits::Limit;
use ctxc_syntax::shell::MAX_LINE_BYTES;
use ctxc_syntax::tool_rule::ToolRule;
use ctxc_syntax::{globs, path_patterns};

use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("over-limit"),
    title,
    class: Class::Silent,
    severity: Severity::Warning,
    effort: Effort::Medium,
    what: "A file goes past one of ctxc's limits: on imports, links, references or switched-off rules, on the size of patterns, or on the length of a hook's command.",
    why: "ctxc doesn't look at the rest, so a count may be too low and a fault may go unnamed. It counts as broken, so that no gate passes on a part of the answer.",
    remedy: "Split the file, or shorten it. An `@word` that is no import doesn't count inside backticks, outside a list.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[],
    check,
};

messages! {
    title() { en: "Past a limit of ctxc", ko: "ctxc의 한도 초과", ja: "ctxc の上限を超過", zh: "超出 ctxc 的上限" }
    too_many(limit, what) {
        en: "ctxc follows only the first {limit} {what} of a file, so the rest are neither counted nor checked.",
        ko: "ctxc는 한 파일의 {what} 중 처음 {limit}개만 따라가므로 나머지는 집계도 검사도 하지 않습니다.",
        ja: "ctxc は 1 ファイルの{what}のうち最初の {limit} 件だけをたどるため、残りは集計も検査もしません。",
        zh: "ctxc 只跟踪一个文件中的前 {limit} 个{what}，其余的既不计数也不检查。",
    }
    imports() { en: "`@` words", ko: "`@` 단어", ja: "`@` の語", zh: "`@` 词" }
    links() { en: "links", ko: "링크", ja: "リンク", zh: "链接" }
    references() { en: "references to skills", ko: "스킬 참조", ja: "スキルへの参照", zh: "技能引用" }
    mentions() { en: "paths or commands", ko: "경로나 명령", ja: "パスやコマンド", zh: "路径或命令" }
    disabled_rules() { en: "names in `ctxc-disable` comments", ko: "`ctxc-disable` 주석의 이름", ja: "`ctxc-disable` コメントの名前", zh: "`ctxc-disable` 注释中的名称" }
    too_large(each, all) {
        en: "ctxc skips a pattern of over {each} bytes, and all that follow the first {all} KiB, so what loads may differ.",
        ko: "ctxc는 {each}바이트를 넘는 패턴과 처음 {all} KiB 이후의 패턴을 건너뛰므로 실제로 로드되는 내용이 다를 수 있습니다.",
        ja: "ctxc は {each} バイトを超えるパターンと最初の {all} KiB より後のパターンを読み飛ばすため、実際に読み込まれる内容は異なることがあります。",
        zh: "ctxc 会跳过超过 {each} 字节的模式以及前 {all} KiB 之后的所有模式，实际加载的内容可能不同。",
    }
    too_many_choices(limit) {
        en: "ctxc expands the braces of a pattern to at most {limit} choices, so what loads may differ.",
        ko: "ctxc는 패턴의 중괄호를 최대 {limit}가지로만 전개하므로 실제로 로드되는 내용이 다를 수 있습니다.",
        ja: "ctxc はパターンの波括弧を最大 {limit} 通りまでしか展開しないため、実際に読み込まれる内容は異なることがあります。",
        zh: "ctxc 最多把模式中的花括号展开为 {limit} 种，实际加载的内容可能不同。",
    }
    too_long(limit) {
        en: "ctxc checks no command of over {limit} KiB, so it can't tell whether this hook runs.",
        ko: "ctxc는 {limit} KiB를 넘는 명령을 검사하지 않으므로 이 훅이 실행되는지 알 수 없습니다.",
        ja: "ctxc は {limit} KiB を超えるコマンドを検査しないため、このフックが動くかは分かりません。",
        zh: "ctxc 不检查超过 {limit} KiB 的命令，无法判断此钩子是否会运行。",
    }
    shorten() { en: "Split it, or shorten it.", ko: "나누거나 줄이세요.", ja: "分割するか短くしてください。", zh: "请拆分或缩短。" }
    move_to_script() { en: "Move it into a script.", ko: "스크립트로 옮기세요.", ja: "スクリプトに移してください。", zh: "请把它移到脚本中。" }
}

fn check(subject: &Subject) -> Verdict {
    // The model follows no import from code or data, but Claude Code does.
    let instructions = subject.judged.instructions.files.iter().filter(|file| file.scope != Scope::Managed);
    let mut findings = Vec::new();
    for file in instructions {
        let limits = file.markdown().exceeded.iter().filter(|limit| file.is_markdown() || **limit == Limit::Imports);
        findings.extend(limits.map(|limit| count_finding(file, *limit)));
        findings.extend(paths_finding(file));
    }
    for file in subject.working_files() {
        findings.extend(file.markdown().exceeded.iter().map(|limit| count_finding(file, *limit)));
        findings.extend(paths_finding(file));
    }
    if !subject.is_package() {
        let settings = &subject.loaded.settings;
        findings.extend(settings_finding(settings.excludes().collect(), "claudeMdExcludes"));
        let read_denials =
            settings.denials().filter(|denial| ToolRule::parse(denial.value).argument_for("Read").is_some());
        findings.extend(settings_finding(read_denials.collect(), "deny"));
        for file in &subject.judged.probes.oversized_ignore_files {
            findings.push(patterns_finding(Place::start_of(file), "patterns"));
        }
        findings.extend(hook_findings(subject));
    }
    findings.into_iter().collect()
}

pub(crate) fn count_finding(file: &dyn MarkdownFile, limit: Limit) -> Finding {
    let what = match limit {
        Limit::Imports => imports(),
        Limit::Links => links(),
        Limit::SkillReferences => references(),
        Limit::Mentions => mentions(),
        Limit::DisabledRules => disabled_rules(),
    };
    let about = what.in_english();
    Finding::new(file.at_start(), too_many(limit.count(), what), shorten()).about(about)
}

fn patterns_finding(place: Place, about: &str) -> Finding {
    Finding::new(place, too_large(globs::MAX_BYTES, globs::MAX_TOTAL_BYTES >> 10), shorten()).about(about)
}

fn paths_finding(file: &dyn MarkdownFile) -> Option<Finding> {
    let patterns: Vec<_> = file.frontmatter().patterns("paths").flat_map(path_patterns::expanded).collect();
    if !globs::are_within_limits(patterns.iter().map(String::as_str)) {
        return Some(patterns_finding(file.at_field("paths"), "paths"));
    }
    if patterns.iter().any(|pattern| path_patterns::has_braces(pattern)) {
        let message = too_many_choices(path_patterns::MAX_EXPANSIONS);
        return Some(Finding::new(file.at_field("paths"), message, shorten()).about("paths"));
    }
    None
}

fn settings_finding(patterns: Vec<Setting<&str>>, key: &str) -> Option<Finding> {
    if globs::are_within_limits(patterns.iter().map(|pattern| pattern.value)) {
        return None;
    }
    let longest = patterns.iter().max_by_key(|pattern| pattern.value.len())?;
    Some(patterns_finding(longest.place(), key))
}

fn hook_findings(subject: &Subject) -> Vec<Finding> {
    let mut findings = Vec::new();
    for event in subject.loaded.wiring.hooks.judged_events() {
        for command in event.hooks().filter_map(|hook| hook.command.as_ref()) {
            if command.text.len() > MAX_LINE_BYTES {
                let finding = Finding::new(command.place.clone(), too_long(MAX_LINE_BYTES >> 10), move_to_script());
                findings.push(finding.about(&event.name.text));
            }
        }
    }
    findings
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let hook =
        |command: &str| hook_group("Stop", &format!(r#"{{"hooks": [{{"type": "command", "command": "{command}"}}]}}"#));
    let long = "a".repeat(5000);
    let examples = [
        clean(claude_md(&"@ana [a](https://a.test) /a\n".repeat(2000)) + &hook(&"a".repeat(8192))),
        faulty(claude_md(&"@ana\n".repeat(2001)), ["CLAUDE.md:1 ctxc follows only the first 2,000 `@` words"]),
        faulty(claude_md(&"/a\n".repeat(2001)), ["CLAUDE.md:1 ctxc follows only the first 2,000 references"]),
        faulty(
            skill("a", "name: a", &"[a](a.md)\n".repeat(2001)),
            ["skills/a/SKILL.md:1 ctxc follows only the first 2,000 links"],
        ),
        faulty(
            claude_md(&"<!-- ctxc-disable twin -->\n".repeat(201)),
            ["CLAUDE.md:1 ctxc follows only the first 200 names"],
        ),
        faulty(
            rule_file("a", &format!("---\npaths: {long}\n---\nA")),
            ["rules/a.md:2 ctxc skips a pattern of over 4,096 bytes"],
        ),
        faulty(
            rule_file("a", &format!("---\npaths: a{}\n---\nA", "{a,b}".repeat(11))),
            ["rules/a.md:2 ctxc expands the braces"],
        ),
        faulty(settings(&format!(r#"{{"claudeMdExcludes": ["{long}"]}}"#)), ["settings.json:1 ctxc skips a pattern"]),
        faulty(
            settings(&format!(r#"{{"permissions": {{"deny": ["Read({long})"]}}}}"#)),
            ["settings.json:1 ctxc skips"],
        ),
        faulty(file(".gitignore", &long), [".gitignore:1 ctxc skips a pattern"]),
        faulty(hook(&"a".repeat(8193)), ["settings.json:3 ctxc checks no command of over 8 KiB"]),
    ];
    verify(&RULE, examples);
}
