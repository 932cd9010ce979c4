use ctxc_project::load::skills::Standing;
use ctxc_proto::context::Kind;
use ctxc_syntax::frontmatter::edit::parsed;
use ctxc_syntax::frontmatter::{Frontmatter, respell};

use crate::prose::intent::Wording;
use crate::rules::name_lists::{quotable, write};
use crate::rules::prelude::*;

/// Of one pattern, each of which hides the next.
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
    let rules = subject.editable_instructions().filter(|file| file.kind == Kind::RuleFile && !file.is_always_on());
    let skills = subject.editable_skills().filter(|skill| skill.standing == Standing::Scoped);
    rules.flat_map(|file| findings(file)).chain(skills.flat_map(|skill| findings(skill))).collect()
}

pub(crate) fn findings(file: &dyn MarkdownFile) -> Vec<Finding> {
    let (negations, patterns): (Vec<_>, Vec<_>) =
        file.frontmatter().patterns("paths").partition(|pattern| pattern.starts_with('!'));
    let finding = |pattern: &str, cause, advice| {
        let place = file.at_line(file.frontmatter().line_of_part("paths", pattern));
        Finding::new(place, found(quotable(pattern), cause), advice).about(pattern)
    };
    if patterns.is_empty() {
        return Vec::from_iter(negations.first().map(|first| finding(first, only_negations(), name_files())));
    }
    // Some write both `./src/**` and `src/**`.
    let dead = patterns.iter().filter_map(|pattern| Some((*pattern, mistake(pattern)?)));
    let dead: Vec<_> = dead.filter(|(_, (_, meant))| !patterns.contains(&&**meant)).collect();
    let severity = if dead.len() == patterns.len() { Severity::Critical } else { Severity::Warning };
    // One fix is for them all.
    let mut fix =
        Some(respelling(file.found().clone(), dead.iter().map(|(pattern, _)| (*pattern).to_owned()).collect()));
    let mut findings: Vec<_> = dead
        .into_iter()
        .map(|(pattern, (cause, meant))| {
            finding(pattern, cause, write(quotable(&meant))).severity(severity).with_fixes(fix.take())
        })
        .collect();
    for pattern in &patterns {
        if let Some(class) = pattern!(r"(?:^|[^\\])(\[[!^][^\]]+\])").captures(pattern) {
            let place = file.at_line(file.frontmatter().line_of_part("paths", pattern));
            findings
                .push(Finding::new(place, negates_nothing(quotable(pattern), &class[1]), take_back()).about(*pattern));
        }
    }
    findings
}

/// With the pattern that works.
fn mistake(pattern: &str) -> Option<(Text, String)> {
    if let Some(dots) = pattern!(r"^(?:\.\.?[/\\])+").find(pattern) {
        Some((unknown_sign(dots.as_str()), pattern[dots.end()..].to_owned()))
    } else if pattern!(r"[A-Za-z0-9*]\\[A-Za-z0-9*]").is_match(pattern) {
        Some((unknown_sign("\\"), pattern.replace('\\', "/")))
    } else if let Some(group) = pattern!(r"[@+]?\(([^()|]+(?:\|[^()|]+)+)\)").captures(pattern) {
        Some((unknown_sign("(…|…)"), pattern.replace(&group[0], &format!("{{{}}}", group[1].replace('|', ",")))))
    } else {
        let folder = pattern!(r"(?:^|/)(\[+(?:\.\.\.)?[A-Za-z_]{2,}\]+)(?:/|$)").captures(pattern)?;
        Some((is_class(&folder[1]), pattern.replace(&folder[1], &folder[1].replace('[', r"\[").replace(']', r"\]"))))
    }
}

/// `None` for one that leaves its folder, and for the extended globs that braces can't stand for.
fn working_form(pattern: &str) -> Option<String> {
    let steps = std::iter::successors(Some(pattern.to_owned()), |pattern| Some(mistake(pattern)?.1));
    let last = steps.take(MAX_MISTAKES).last().filter(|last| !last.is_empty() && mistake(last).is_none())?;
    (!pattern!(r"\.\.[/\\]|[!?*+]\(").is_match(pattern)).then_some(last)
}

fn respelling(file: Found, dead: Vec<String>) -> LazyFix {
    let patterns = |fields: &Frontmatter| fields.patterns("paths").map(str::to_owned).collect();
    LazyFix::new(&RESPELL, move |editor| {
        let (text, shown) = (editor.text(&file.real)?, editor.show(&file.path));
        let pairs: Vec<_> = dead.iter().filter_map(|old| Some((old, working_form(old)?))).collect();
        let respell =
            |text: String, (old, new): &(&String, String)| respell::item(&text, "paths", [old, new], patterns);
        let edit = editor.rewrite(&file, |text| pairs.iter().try_fold(text.to_owned(), respell))?;
        let fields = parsed(text.body());
        let grant = ["allowed-tools", "hooks"].into_iter().find(|key| fields.get(key).is_some());
        let doubts = [
            grant.map(|key| format!("It grants a permission: `{key}` takes effect for these files.")),
            pairs.iter().find_map(|(old, new)| of_reach(old, new)),
            editor.safety.of_loading(&file, &file.real),
            Wording::of(text.body()).to_be_as_it_is(),
        ];
        let fix = Fix::new(&shown, format!("Make the `paths` of {shown} match"), [edit]);
        Some(fix.doubts(doubts.into_iter().flatten()))
    })
}

fn of_reach(old: &str, new: &str) -> Option<String> {
    if old.starts_with("./") && !new.contains('/') {
        Some(format!("`{}` matches in every folder, not only at the top.", quotable(new)))
    } else if matches!(new, "**/*" | "**/**") {
        Some(format!("`{new}` matches every file."))
    } else {
        new.contains(r"\[")
            .then(|| format!("The brackets in `{}` may mark a part that is yet to be filled in.", quotable(old)))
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
