//! A pattern under `paths` that can match no file, and the fix that respells it.

use ctxc_project::model::skill::SkillStatus;
use ctxc_proto::entry::Kind;
use ctxc_syntax::frontmatter::edit::parsed;
use ctxc_syntax::frontmatter::{Frontmatter, respell};

use crate::prose::excerpts::quotable;
use crate::prose::intent::AuthorIntent;
use crate::rules::name_lists::write;
use crate::rules::prelude::*;

/// Correcting one mistake in a pattern can show the next. The fix gives up after looking this many times.
const MAX_MISTAKES: usize = 8;

static RESPELL: FixKind = FixKind { name: "pattern", phase: Phase::Scope, joined_title: None };

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("dead-pattern"),
    title,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "A pattern under `paths` can match no file: it starts with `./`, has backslashes or an extended glob, names a folder such as `[id]` without escaping it, negates a class as in `[!_]`, or all patterns are negations.",
    why: "The rule or skill never loads for those files. It is a warning while another pattern works.",
    remedy: "Write it like a line of `.gitignore`, from the folder that holds `.claude/`.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[],
    check,
};

messages! {
    title() { en: "Pattern can never match", ko: "패턴이 일치할 수 없음", ja: "パターンが一致しえない", zh: "模式永远不会匹配" }
    found(pattern, cause) {
        en: "`{pattern}` matches no file: {cause}.",
        ko: "`{pattern}` 패턴은 어떤 파일과도 일치하지 않습니다: {cause}.",
        ja: "`{pattern}` はどのファイルにも一致しません: {cause}。",
        zh: "`{pattern}` 不匹配任何文件：{cause}。",
    }
    unknown_sign(sign) {
        en: "`{sign}` means nothing in `paths`",
        ko: "`paths`에서 `{sign}` 표기는 의미가 없음",
        ja: "`paths` では `{sign}` は意味を持ちません",
        zh: "`{sign}` 在 `paths` 中没有意义",
    }
    is_class(part) {
        en: "`{part}` stands for one letter",
        ko: "`{part}` 부분은 한 글자를 뜻함",
        ja: "`{part}` は 1 文字を表します",
        zh: "`{part}` 表示单个字符",
    }
    negates_nothing(pattern, class) {
        en: "`{pattern}` matches the very files that it leaves out: in `paths`, `{class}` negates nothing.",
        ko: "`{pattern}`은(는) 제외하려던 파일과 일치합니다. `paths`에서 `{class}`은(는) 부정이 아닙니다.",
        ja: "`{pattern}` は除外したいファイルにこそ一致します。`paths` では `{class}` は否定になりません。",
        zh: "`{pattern}` 匹配的正是它想排除的文件：在 `paths` 中，`{class}` 不表示取反。",
    }
    take_back() {
        en: "Match them all, and take some back with a second pattern, as in `src/*.ts` and `!src/_*.ts`.",
        ko: "모두 일치시킨 뒤 두 번째 패턴으로 제외하세요. 예: `src/*.ts`와 `!src/_*.ts`.",
        ja: "すべてに一致させ、2 つ目のパターンで除外してください。例: `src/*.ts` と `!src/_*.ts`。",
        zh: "请先全部匹配，再用第二个模式排除，例如 `src/*.ts` 和 `!src/_*.ts`。",
    }
    only_negations() {
        en: "a negation only takes back what another pattern matches",
        ko: "부정 패턴은 다른 패턴이 일치한 것을 제외할 뿐임",
        ja: "否定は、ほかのパターンが一致したものを除くだけです",
        zh: "否定模式只能排除其他模式已匹配的文件",
    }
    name_files() {
        en: "Name the files that it is for, as in `src/**`.",
        ko: "`src/**`처럼 대상 파일을 적으세요.",
        ja: "`src/**` のように対象のファイルを書いてください。",
        zh: "请写出适用的文件，如 `src/**`。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let mut all = Vec::new();
    for file in subject.editable_instructions() {
        if file.kind == Kind::RuleFile && !file.is_always_on() {
            all.extend(findings(file));
        }
    }
    for skill in subject.editable_skills() {
        if skill.status == SkillStatus::Scoped {
            all.extend(findings(skill));
        }
    }
    Verdict::from_iter(all)
}

pub(crate) fn findings(file: &dyn MarkdownFile) -> Vec<Finding> {
    let (negations, patterns): (Vec<_>, Vec<_>) =
        file.frontmatter().patterns("paths").partition(|pattern| pattern.starts_with('!'));
    if patterns.is_empty() {
        let Some(first) = negations.first() else { return Vec::new() };
        return vec![finding(file, first, found(quotable(first), only_negations()), name_files())];
    }
    let mut findings = misspelled_patterns(file, &patterns);
    for pattern in patterns {
        if let Some(class) = pattern!(r"(?:^|[^\\])(\[[!^][^\]]+\])").captures(pattern) {
            findings.push(finding(file, pattern, negates_nothing(quotable(pattern), &class[1]), take_back()));
        }
    }
    findings
}

fn misspelled_patterns(file: &dyn MarkdownFile, patterns: &[&str]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut dead = Vec::new();
    for &pattern in patterns {
        let Some(PatternMistake { cause, corrected }) = first_mistake(pattern) else { continue };
        // Some authors write both `./src/**` and `src/**`, and lose nothing.
        if !patterns.contains(&&*corrected) {
            findings.push(finding(file, pattern, found(quotable(pattern), cause), write(quotable(&corrected))));
            dead.push(pattern.to_owned());
        }
    }
    let severity = if dead.len() == patterns.len() { Severity::Critical } else { Severity::Warning };
    for finding in &mut findings {
        finding.severity = Some(severity);
    }
    // The first finding carries the one fix that respells all the patterns.
    if let Some(first) = findings.first_mut() {
        let file = file.found().clone();
        first.fixes.push(LazyFix::new(&RESPELL, move |editor| respell_patterns(editor, &file, &dead)));
    }
    findings
}

fn finding(file: &dyn MarkdownFile, pattern: &str, message: Text, advice: Text) -> Finding {
    let place = file.at_line(file.frontmatter().pattern_line("paths", pattern));
    Finding::new(place, message, advice).about(pattern)
}

struct PatternMistake {
    cause: Text,
    /// The pattern without this mistake. It may have others.
    corrected: String,
}

fn first_mistake(pattern: &str) -> Option<PatternMistake> {
    if let Some(dots) = pattern!(r"^(?:\.\.?[/\\])+").find(pattern) {
        return Some(PatternMistake {
            cause: unknown_sign(dots.as_str()),
            corrected: pattern[dots.end()..].to_owned(),
        });
    }
    if pattern!(r"[A-Za-z0-9*]\\[A-Za-z0-9*]").is_match(pattern) {
        return Some(PatternMistake { cause: unknown_sign("\\"), corrected: pattern.replace('\\', "/") });
    }
    if let Some(group) = pattern!(r"[@+]?\(([^()|]+(?:\|[^()|]+)+)\)").captures(pattern) {
        let in_braces = format!("{{{}}}", group[1].replace('|', ","));
        return Some(PatternMistake {
            cause: unknown_sign("(…|…)"),
            corrected: pattern.replace(&group[0], &in_braces),
        });
    }
    let folder = &pattern!(r"(?:^|/)(\[+(?:\.\.\.)?[A-Za-z_]{2,}\]+)(?:/|$)").captures(pattern)?[1];
    let escaped = folder.replace('[', r"\[").replace(']', r"\]");
    Some(PatternMistake { cause: is_class(folder), corrected: pattern.replace(folder, &escaped) })
}

fn respell_patterns(editor: &Editor, file: &Found, dead: &[String]) -> Option<Fix> {
    let text = editor.text(&file.real)?;
    let respellings: Vec<_> = dead.iter().filter_map(|old| Some((old, working_form(old)?))).collect();
    let edit = editor.rewrite(file, |text| {
        let mut text = text.to_owned();
        for (old, new) in &respellings {
            text = respell::item(&text, "paths", [old, new], path_patterns)?;
        }
        Some(text)
    })?;
    let shown = editor.show(&file.path);
    let fix = Fix::new(&shown, format!("Make the `paths` of {shown} match"), [edit])
        .doubts(doubt_about_grants(&parsed(text.body())))
        .doubts(respellings.iter().find_map(|(old, new)| doubt_about_reach(old, new)))
        .doubts(editor.safety.doubt_about_loading(file, &file.real))
        .doubts(AuthorIntent::read(text.body()).doubt_about_any_change());
    Some(fix)
}

fn path_patterns(frontmatter: &Frontmatter) -> Vec<String> {
    frontmatter.patterns("paths").map(str::to_owned).collect()
}

/// Returns the pattern with all its mistakes corrected, or `None` if no pattern means the same.
fn working_form(pattern: &str) -> Option<String> {
    // No pattern can leave its folder, and braces can't stand for these extended globs.
    if pattern!(r"\.\.[/\\]|[!?*+]\(").is_match(pattern) {
        return None;
    }
    let mut form = pattern.to_owned();
    for _ in 0..MAX_MISTAKES {
        match first_mistake(&form) {
            Some(mistake) => form = mistake.corrected,
            None if form.is_empty() => return None,
            None => return Some(form),
        }
    }
    None
}

fn doubt_about_grants(frontmatter: &Frontmatter) -> Option<String> {
    let key = ["allowed-tools", "hooks"].into_iter().find(|key| frontmatter.get(key).is_some())?;
    Some(format!("It grants a permission: `{key}` takes effect for these files."))
}

fn doubt_about_reach(old: &str, new: &str) -> Option<String> {
    if old.starts_with("./") && !new.contains('/') {
        Some(format!("`{}` matches in every folder, not only at the top.", quotable(new)))
    } else if matches!(new, "**/*" | "**/**") {
        Some(format!("`{new}` matches every file."))
    } else if new.contains(r"\[") {
        Some(format!("The brackets in `{}` may mark a part that is yet to be filled in.", quotable(old)))
    } else {
        None
    }
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let scoped_to = |paths: &str| rule_file("a", &format!("---\npaths: {paths}\n---\nText."));
    let examples = [
        clean(scoped_to(r#"["src/**", "!src/gen/**", "*.[ch]", 'app/\[id\]/**', "app/(shop)/**", "./src/**"]"#)),
        faulty(
            scoped_to("./src/**"),
            ["rules/a.md:2 `./src/**` matches no file: `./` means nothing in `paths`. Write `src/**`."],
        )
        .fixed(".claude/rules/a.md", "---\npaths: src/**\n---\nText."),
        faulty(scoped_to("\n  - src/**\n  - lib\\**"), [r"rules/a.md:4 `lib\**` matches no file"]),
        faulty(scoped_to("'src/[!_]*.ts'"), ["rules/a.md:2 `src/[!_]*.ts` matches the very files that it leaves out"]),
        faulty(scoped_to("'!docs/**'"), ["rules/a.md:2 `!docs/**` matches no file: a negation"]),
        faulty(
            scoped_to("'**/*.@(js|ts)'"),
            ["rules/a.md:2 `**/*.@(js|ts)` matches no file: `(…|…)` means nothing in `paths`. Write `**/*.{js,ts}`."],
        )
        .fixed(".claude/rules/a.md", "---\npaths: '**/*.{js,ts}'\n---\nText."),
        faulty(
            skill("a", "paths: app/[id]/**", ""),
            [
                r"skills/a/SKILL.md:2 `app/[id]/**` matches no file: `[id]` stands for one letter. Write `app/\[id\]/**`.",
            ],
        ),
    ];
    verify(&RULE, examples);
}
