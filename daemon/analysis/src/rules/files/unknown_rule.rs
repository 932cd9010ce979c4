//! A `ctxc-disable` comment that switches nothing off.

use rustc_hash::FxHashSet;

use crate::fix::safety::is_editable;
use crate::prose::near_misses::LIKELY_TYPO;
use crate::rules;
use crate::rules::prelude::*;

static RESPELL: FixKind = FixKind { name: "respell-rule", phase: Phase::Spelling, joined_title: None };

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("unknown-rule"),
    title,
    class: Class::Advice,
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "A `ctxc-disable` comment names a rule that doesn't exist, or none.",
    why: "The comment switches nothing off.",
    remedy: "Write a name that `ctxc explain` lists. `ctxc optimize` offers to mend a near miss.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Comment names no rule",
        ko: "주석에 적힌 규칙이 없음",
        ja: "コメントのルールが存在しません",
        zh: "注释中的规则不存在",
    }
    no_such_rule(name) {
        en: "There is no rule `{name}`, so this switches nothing off.",
        ko: "`{name}` 규칙이 없으므로 아무것도 꺼지지 않습니다.",
        ja: "`{name}` というルールはないため、何も無効になりません。",
        zh: "不存在规则 `{name}`，因此不会关闭任何内容。",
    }
    names_none() {
        en: "This names no rule, so it switches nothing off.",
        ko: "규칙 이름이 없으므로 아무것도 꺼지지 않습니다.",
        ja: "ルール名がないため、何も無効になりません。",
        zh: "未写明规则名称，因此不会关闭任何内容。",
    }
    did_you_mean(name) {
        en: "Did you mean `{name}`?",
        ko: "`{name}` 규칙을 의도했나요?",
        ja: "`{name}` のことですか？",
        zh: "是否想写 `{name}`？",
    }
    write_a_name() {
        en: "Write `ctxc-disable NAME: reason`, with a name that `ctxc explain` lists. It holds for the whole file.",
        ko: "`ctxc explain`에 나오는 이름으로 `ctxc-disable 이름: 이유`처럼 쓰세요. 파일 전체에 적용됩니다.",
        ja: "`ctxc explain` に載っている名前で `ctxc-disable 名前: 理由` のように書いてください。ファイル全体に適用されます。",
        zh: "请用 `ctxc explain` 列出的名称写成 `ctxc-disable 名称: 原因`。它对整个文件生效。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let mut findings = Vec::new();
    let mut seen = FxHashSet::default();
    for (file, scope, markdown) in subject.judged.markdown_files() {
        if markdown.disabled_rules.is_empty() || !is_editable(scope) || !seen.insert(&file.path) {
            continue;
        }
        for disabled in &markdown.disabled_rules {
            if rules::named(&disabled.name).is_none() {
                let place = Place::from_bytes(&file.path, &markdown.lines, disabled.span.clone());
                findings.push(finding(file, place, &disabled.name));
            }
        }
    }
    // A reason that lacks its colon reads as a list of names, and would give a finding for each word.
    findings.dedup_by(|a, b| a.place.path == b.place.path && a.place.lines == b.place.lines);
    Verdict::from_iter(findings)
}

fn finding(file: &Found, place: Place, name: &str) -> Finding {
    if name.is_empty() {
        return Finding::new(place, names_none(), write_a_name());
    }
    let meant = rules::nearest(name).name();
    if strsim::normalized_levenshtein(name, meant) < LIKELY_TYPO {
        return Finding::new(place, no_such_rule(name), write_a_name()).about(name);
    }
    let fix = respelling(file.clone(), &place, name.to_owned(), meant);
    Finding::new(place, no_such_rule(name), did_you_mean(meant)).about(name).with_fixes([fix])
}

fn respelling(file: Found, place: &Place, written: String, meant: &'static str) -> LazyFix {
    let splice = Splice::new(place.bytes.clone(), meant);
    LazyFix::new(&RESPELL, move |editor| {
        let title = format!("Write `{meant}` for `{written}` in {}", editor.show(&file.path));
        let edit = editor.splice(&file, [splice.clone()])?;
        let fix = Fix::new(format!("{}:{written}", file.path), title, [edit]);
        Some(fix.doubt("That rule is then switched off for this file."))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let comment = |names: &str| format!("Text.\n\n<!-- ctxc-disable {names} -->");
    let examples = [
        clean(claude_md(&comment("rule-size, 13: both are meant"))),
        faulty(claude_md(&comment("twin as it is meant")), ["CLAUDE.md:3 There is no rule `as`"]),
        faulty(claude_md(&comment("")), ["CLAUDE.md:3 This names no rule"]),
        faulty(skill("a", "# ctxc-disable everything", ""), ["skills/a/SKILL.md:2 There is no rule `everything`"]),
        faulty(claude_md(&comment("twin rule-siz")), ["CLAUDE.md:3"]).fixed("CLAUDE.md", comment("twin rule-size")),
    ];
    verify(&RULE, examples);
}
