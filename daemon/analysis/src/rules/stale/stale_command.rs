//! A text gives a command that no manifest defines.

use ctxc_syntax::manifest::TaskRunner;

use crate::probes::stale::commands::GoneCommand;
use crate::prose::excerpts::quotable;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("stale-command"),
    title,
    class: Class::Advice,
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "A package script, make target or just recipe is written as a command, and no manifest in the repository defines it. In a skill or agent, which may be written for any project, git's history must show that one did. So it must for a name that could be something else, as in `yarn lint`.",
    why: "The model runs it, fails, and guesses at another.",
    remedy: "Write the command's present name, or remove it.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[Need::GitHistory],
    check,
};

messages! {
    title() {
        en: "Names a command that is gone",
        ko: "사라진 명령을 가리킴",
        ja: "なくなったコマンドを指している",
        zh: "提到了已不存在的命令",
    }
    found(command, manifest, name) {
        en: "`{command}` fails: no {manifest} defines `{name}`.",
        ko: "`{command}` 명령은 실패합니다: `{name}` 항목을 정의한 {manifest} 파일이 없습니다.",
        ja: "`{command}` は失敗します: `{name}` を定義する {manifest} がありません。",
        zh: "`{command}` 会失败：没有任何 {manifest} 定义 `{name}`。",
    }
    update() {
        en: "Write the command that took its place, or remove it.",
        ko: "대신하는 명령을 적거나 삭제하세요.",
        ja: "代わりのコマンドを書くか、削除してください。",
        zh: "请写出取代它的命令，或将其删除。",
    }
    nearest(name) {
        en: "Correct it or remove it. The nearest name is `{name}`.",
        ko: "고치거나 삭제하세요. 가장 비슷한 이름은 `{name}`입니다.",
        ja: "修正するか削除してください。最も近い名前は `{name}` です。",
        zh: "请更正或删除。最接近的名称是 `{name}`。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let mut findings = Vec::new();
    for (file, stale) in subject.stale_texts() {
        findings.extend(stale.commands.iter().map(|gone| finding(file, gone)));
    }
    findings.into_iter().collect()
}

fn finding(file: &dyn MarkdownFile, gone: &GoneCommand) -> Finding {
    let manifest = match gone.runner {
        TaskRunner::Npm => "package.json",
        TaskRunner::Make => "Makefile",
        TaskRunner::Just => "justfile",
    };
    let advice = gone.nearest.as_ref().map_or_else(update, nearest);
    Finding::new(file.at_bytes(gone.span.clone()), found(quotable(&gone.written), manifest, &gone.name), advice)
        .about(&gone.name)
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let manifests = file("web/package.json", r#"{"scripts": {"lint:all": ""}}"#)
        + &file("justfile", "fmt:\n  true")
        + &file("Makefile", "include more.mk")
        + &earlier_file("package.json", r#"{"scripts": {"seed": "", "install": ""}}"#);
    let examples = [
        clean(claude_md("`npm run lint:all`, `just fmt`, `pnpm install`, `yarn tsc`, `make docs`") + &manifests),
        clean(claude_md("`npm run lint`")),
        clean(skill("a", "description: A", "`npm run build`") + &manifests),
        faulty(
            claude_md("```sh\nnpm run lint\njust release\n```") + &manifests,
            [
                "CLAUDE.md:2 `npm run lint` fails: no package.json defines `lint`. Correct it or remove it. The nearest name is `lint:all`.",
                "CLAUDE.md:3 `just release`",
            ],
        ),
        faulty(skill("a", "description: A", "`yarn seed`") + &manifests, ["skills/a/SKILL.md:4 `yarn seed` fails"]),
    ];
    verify(&RULE, examples);
}
