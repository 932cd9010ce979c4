//! A text names a file that git once tracked, and that is gone.

use ctxc_syntax::markdown::limits::Limit;

use crate::engine::finding::About;
use crate::probes::stale::paths::GonePath;
use crate::rules::files::over_limit;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("stale-path"),
    title,
    class: Class::Advice,
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "Instructions, a skill or an agent name a file that git once tracked, that is gone and isn't ignored, and the text doesn't say that it is gone. A bare name also needs no living namesake. That, and any path in a skill or agent, doesn't count if it was committed after the deletion. Nor do folders.",
    why: "The model looks for the file, or reasons about code that is no longer there.",
    remedy: "Write the new path, which the finding gives after a rename, or remove the mention.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[Need::GitHistory],
    check,
};

messages! {
    title() {
        en: "Names a file that is gone",
        ko: "사라진 파일을 가리킴",
        ja: "なくなったファイルを指している",
        zh: "提到了已不存在的文件",
    }
    deleted(path) {
        en: "{path} no longer exists.",
        ko: "{path} 파일은 더 이상 없습니다.",
        ja: "{path} はもう存在しません。",
        zh: "{path} 已不存在。",
    }
    update() {
        en: "Name what took its place, or remove the mention.",
        ko: "대신하는 파일을 적거나 언급을 삭제하세요.",
        ja: "代わりのファイルを書くか、この記述を削除してください。",
        zh: "请写出取代它的文件，或删除此引用。",
    }
    try_namesake(path) {
        en: "If {path} took its place, write that. If not, remove the mention.",
        ko: "{path} 파일이 대신한다면 그 경로를 적고, 아니면 언급을 삭제하세요.",
        ja: "{path} が代わりのファイルならそう書き、違うならこの記述を削除してください。",
        zh: "如果 {path} 取代了它，请写上该路径；否则删除此引用。",
    }
    renamed(path, new) {
        en: "{path} has become {new}.",
        ko: "{path} 파일은 {new}(으)로 바뀌었습니다.",
        ja: "{path} は {new} に変わりました。",
        zh: "{path} 已变为 {new}。",
    }
    write_new() { en: "Write the new path.", ko: "새 경로를 적으세요.", ja: "新しいパスを書いてください。", zh: "请写上新路径。" }
}

fn check(subject: &Subject) -> Verdict {
    let mut verdict = check_paths(subject);
    // No other rule reads a text's mentions, so no other can say that there were too many.
    for (file, stale) in subject.stale_texts() {
        if stale.is_over_limit {
            verdict.findings.push(over_limit::count_finding(file, Limit::Mentions));
        }
    }
    verdict
}

fn check_paths(subject: &Subject) -> Verdict {
    let mut findings = Vec::new();
    for (file, stale) in subject.stale_texts() {
        findings.extend(stale.paths.iter().map(|gone| finding(file, gone)));
    }
    // A link names its file twice.
    findings.dedup_by(|a, b| a.place.path == b.place.path && a.place.lines == b.place.lines && is_same_file(a, b));
    findings.into_iter().collect()
}

fn is_same_file(a: &Finding, b: &Finding) -> bool {
    matches!((&a.about, &b.about), (About::Part(a), About::Part(b)) if a.ends_with(b) || b.ends_with(a))
}

fn finding(file: &dyn MarkdownFile, GonePath { written, span, renamed_to, namesake }: &GonePath) -> Finding {
    let (message, advice) = match renamed_to {
        Some(new) => (renamed(written, new), write_new()),
        None => (deleted(written), namesake.as_ref().map_or_else(update, try_namesake)),
    };
    Finding::new(file.at_bytes(span.clone()), message, advice).about(written)
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let history = deleted_files(
        "src/auth.ts src/login.ts\nsrc/old.ts\nci/nightly.yml\nold/index.ts\ndist/app.js\nplan.md\napi/db.py",
    ) + &file("src/login.ts", "")
        + &file("src/index.ts", "")
        + &file(".gitignore", "dist/");
    let examples = [
        clean(
            claude_md("`src/login.ts`, `index.ts`, `dist/app.js`, `src/Sample.tsx`, `ci/`. `src/old.ts` was removed.")
                + &history,
        ),
        clean(claude_md("In `web/`, see `src/old.ts`.") + &file("web/src/old.ts", "") + &history),
        clean(claude_md("`nightly.yml` publishes.") + &earlier_file("CLAUDE.md", "Nothing yet.") + &history),
        clean(claude_md("We tried `nightly.yml`.") + &earlier_file("CLAUDE.md", "`nightly.yml` publishes.") + &history),
        faulty(
            claude_md("New.\n`nightly.yml` publishes.\nNew.")
                + &earlier_file("CLAUDE.md", "`nightly.yml` publishes.")
                + &history,
            ["CLAUDE.md:2"],
        ),
        clean(skill("a", "description: A", "```markdown\nSee src/old.ts\n```") + &history),
        clean(skill("a", "description: A", "Read `plan.md` and `db.py`.") + &history),
        faulty(
            claude_md("See [auth.ts](src/auth.ts).\n`nightly.yml` publishes.") + &history,
            ["CLAUDE.md:1 auth.ts has become src/login.ts.", "CLAUDE.md:2 nightly.yml no longer exists."],
        ),
        faulty(
            claude_md("See `src/old.ts` on the web.") + &file("web/src/old.ts", "") + &history,
            ["CLAUDE.md:1 src/old.ts no longer exists. If web/src/old.ts took"],
        ),
        faulty(claude_md("See `old/index.ts`.") + &history, ["CLAUDE.md:1 old/index.ts no longer exists. Name what"]),
        faulty(
            agent("a", "description: A", "Run ./src/old.ts.") + &history,
            ["agents/a.md:5 src/old.ts no longer exists."],
        ),
    ];
    verify(&RULE, examples);
}
