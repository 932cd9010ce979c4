//! An imported or linked file that exists, and that Claude Code leaves out.

use ctxc_project::model::instruction::{ImportOutcome, Skip};
use ctxc_proto::entry::Kind;

use crate::fix::safety::is_editable;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("import-skipped"),
    title,
    class: Class::Silent,
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "An import is more than four hops deep, is of a type that doesn't load, or leaves the launch directory without approval. A linked rule needs that approval too.",
    why: "The file exists, but the model never sees it.",
    remedy: "Import it from a file nearer the top, use a text type, or approve outside imports when Claude Code asks.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[],
    check,
};

messages! {
    title() { en: "Import is skipped", ko: "임포트를 건너뜀", ja: "インポートがスキップされる", zh: "导入被跳过" }
    found(target, cause) {
        en: "{target} does not load: {cause}.",
        ko: "{target} 경로는 로드되지 않습니다: {cause}.",
        ja: "{target} は読み込まれません: {cause}。",
        zh: "{target} 不会加载：{cause}。",
    }
    import_nearer() {
        en: "Import it from a file that is fewer imports deep.",
        ko: "임포트 단계가 더 얕은 파일에서 임포트하세요.",
        ja: "インポートの階層がより浅いファイルからインポートしてください。",
        zh: "从导入层级更浅的文件中导入。",
    }
    approve() {
        en: "Approve outside imports when Claude Code asks, or move the file into the launch directory.",
        ko: "Claude Code가 물어볼 때 외부 임포트를 승인하거나, 파일을 시작 디렉터리 안으로 옮기세요.",
        ja: "Claude Code に確認されたら外部インポートを承認するか、ファイルを起動ディレクトリ内に移してください。",
        zh: "在 Claude Code 询问时批准外部导入，或将文件移到启动目录内。",
    }
    end_with_space() {
        en: "Put a space after the path, or update Claude Code.",
        ko: "경로 뒤에 공백을 넣거나 Claude Code를 업데이트하세요.",
        ja: "パスの後ろに空白を入れるか、Claude Code を更新してください。",
        zh: "在路径后加一个空格，或更新 Claude Code。",
    }
    import_text() {
        en: "Import a text file, or name the path without `@`.",
        ko: "텍스트 파일을 임포트하거나, `@` 없이 경로만 적으세요.",
        ja: "テキストファイルをインポートするか、`@` を付けずにパスを書いてください。",
        zh: "改为导入文本文件，或只写路径、不加 `@`。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let mut findings = Vec::new();
    for file in subject.editable_instructions().filter(|file| file.is_markdown()) {
        for (import, outcome) in file.imports().filter(|(import, _)| !import.accidental) {
            if let ImportOutcome::Skipped(why) = outcome {
                findings.extend(finding(file.at_bytes(import.span.clone()), format!("@{}", import.target), *why));
            }
        }
    }
    // A rule file that is a link to a file outside the project is treated like an import.
    for skipped in subject.skipped_instructions() {
        if skipped.kind == Kind::RuleFile && is_editable(skipped.scope) {
            let target = subject.show(&skipped.file.real);
            findings.extend(finding(Place::start_of(&skipped.file.path), target, skipped.why));
        }
    }
    Verdict::from_iter(findings)
}

fn finding(place: Place, target: String, why: Skip) -> Option<Finding> {
    let advice = match why {
        Skip::TooDeep { .. } => import_nearer(),
        Skip::NotApproved => approve(),
        Skip::NotText | Skip::Folder => import_text(),
        Skip::Punctuated(_) => end_with_space(),
        // The other causes are meant, or have a rule of their own.
        _ => return None,
    };
    Some(Finding::new(place, found(&target, why.describe()), advice).about(target))
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    /// `CLAUDE.md` imports `1.md`, which imports `2.md`, and so on.
    fn chain(hops: usize) -> String {
        let mut files = claude_md("@1.md");
        for hop in 1..hops {
            files += &file(&format!("{hop}.md"), &format!("@{}.md", hop + 1));
        }
        files + &file(&format!("{hops}.md"), "End.")
    }

    let examples = [
        clean(chain(4)),
        clean(claude_md("See @docs/") + &file("docs/a.md", "A")),
        clean(chain(5).replace("@1.md", "@1.md @5.md")),
        faulty(chain(5), ["4.md:1 @5.md does not load: it is more than 4 imports deep."]),
        faulty(claude_md("@logo.png") + &file("logo.png", "x"), ["CLAUDE.md:1 @logo.png does not load"]),
        faulty(
            claude_md("@../out.md") + &file("/out.md", "Out."),
            ["CLAUDE.md:1 @../out.md does not load: it is outside"],
        ),
    ];
    verify(&RULE, examples);
}
