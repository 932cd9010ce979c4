//! A large imported file that could be read when it is needed.

use ctxc_project::load::instructions::graph::ImportGraph;
use ctxc_proto::entry::Kind;
use ctxc_syntax::tokens::Tokens;
use rustc_hash::FxHashSet;

use crate::fix::moves::imports::{can_be_ended, is_main_file};
use crate::fix::moves::is_prose;
use crate::fix::moves::offered::{WORTH_A_POINTER_TOKENS, path_offer};
use crate::fix::pointer;
use crate::prose::orders;
use crate::prose::orders::imports::{OrderedImports, ordered_files};
use crate::rules::prelude::*;

/// The line that replaces an import takes this many more tokens than the import, apart from the headings in it.
const POINTER_TOKENS: usize = 10;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("large-import"),
    title,
    class: Class::Advice,
    severity: Severity::Info,
    effort: Effort::Small,
    what: "An imported file would save 250 tokens or more as a plain path. Left out are a file of instructions, such as `AGENTS.md`, one whose import says must or always, and prose of which over a quarter is orders.",
    why: "An import is sent with every request, whether or not the task needs it.",
    remedy: "Write its path without `@`, and say when to read it. `ctxc optimize --only large-import` offers to, and lists the orders that would leave the launch with it.",
    applies: Applies::AT_LAUNCH,
    needs: &[Need::fact::<OrderedImports>(), Need::fact::<ImportedText>()],
    check,
};

messages! {
    title() { en: "Large import", ko: "큰 임포트", ja: "大きなインポート", zh: "大型导入" }
    found(file, tokens) {
        en: "This import sends {file} with every request: {tokens} tokens.",
        ko: "이 임포트 때문에 {file} 파일이 요청마다 전송됩니다: {tokens}토큰.",
        ja: "このインポートにより、{file} がリクエストごとに送られます（{tokens} トークン）。",
        zh: "此导入使 {file} 随每次请求发送：{tokens} 个 token。",
    }
    name_its_path() {
        en: "Write its path without `@` and say when to read it.",
        ko: "`@` 없이 경로만 적고 언제 읽을지 알려 주세요.",
        ja: "`@` を付けずにパスを書いて、読むタイミングを示してください。",
        zh: "去掉 `@` 只写路径并说明何时阅读。",
    }
}

/// What decides whether a pointer can stand in for the file, and what that pointer would cost.
#[derive(Serialize, Deserialize)]
struct ImportedText {
    /// Whether over a quarter of the text is orders, or one order is for every task. Claude can't know when to read
    /// such a file.
    is_directive: bool,
    /// The tokens that the file's headings would take in the pointer.
    subject_tokens: Tokens,
}

impl Fact for ImportedText {
    const KINDS: &[ReadAs] = &[ReadAs::Instructions];

    fn read(prose: &Prose) -> Self {
        let orders = orders::find(&prose.sent);
        let ordering_bytes: usize = orders.iter().map(|order| order.span.len()).sum();
        Self {
            is_directive: ordering_bytes * 4 > prose.sent.len() || orders.iter().any(|order| order.is_for_every_task),
            subject_tokens: Tokens::count(&pointer::subjects(&prose.sent)),
        }
    }
}

fn check(subject: &Subject) -> Verdict {
    let files = &subject.judged.instructions.files;
    if !files.iter().any(is_large_import) {
        return Verdict::nothing_found();
    }
    let graph = ImportGraph::new(&subject.loaded.site, files);
    let ordered = ordered_files(&graph);
    let mut verdict = Verdict::nothing_found();
    // A file that would leave with one already reported gets no finding of its own.
    let mut reported = FxHashSet::default();
    for (position, file) in files.iter().enumerate() {
        if !is_large_import(file) || reported.contains(&position) {
            continue;
        }
        if !subject.covers(file.path()) || !can_be_ended(&graph, position) {
            continue;
        }
        let positions = graph.with_dependents(position);
        if positions.iter().any(|&position| ordered.contains(&position) || is_main_file(&graph, position)) {
            continue;
        }
        let leaving: Vec<_> = positions.iter().map(|&position| &files[position]).collect();
        let Some(finding) = finding(subject, &graph, position, &leaving) else { continue };
        if leaving.iter().any(|file| is_directive(file)) {
            // ctxc doesn't advise taking orders out of the launch, but a person may still want to.
            verdict.fixes.push(path_offer(&leaving));
        } else {
            verdict.findings.push(finding.with_fixes([path_offer(&leaving)]));
            reported.extend(positions);
        }
    }
    verdict
}

fn is_large_import(file: &Instruction) -> bool {
    file.kind == Kind::Import && file.is_always_on() && file.doc.tokens.current >= WORTH_A_POINTER_TOKENS
}

fn is_directive(file: &Instruction) -> bool {
    is_prose(&file.file.real) && file.facts().get::<ImportedText>().is_directive
}

/// Returns `None` if a pointer would save too little. `leaving` has the file at `position` and all that loads only
/// through it.
fn finding(subject: &Subject, graph: &ImportGraph, position: usize, leaving: &[&Instruction]) -> Option<Finding> {
    let file = &graph.files[position];
    let &(importer, import) = graph.incoming_imports(position).first()?;
    let importer = &graph.files[importer];
    let tokens: usize = leaving.iter().map(|file| subject.counted.count(file.doc.tokens)).sum();
    // A scoped rule's imports load at launch, but a pointer that is written into the rule doesn't.
    let saved = if importer.is_always_on() { tokens.saturating_sub(pointer_tokens(subject, file)) } else { tokens };
    if saved < WORTH_A_POINTER_TOKENS {
        return None;
    }
    let name = subject.show(file.path());
    let finding = Finding::new(importer.at_bytes(import.span.clone()), found(&name, tokens), name_its_path());
    Some(finding.about(name).related(file.at_start()).saves(Saving::Related(saved)))
}

fn pointer_tokens(subject: &Subject, file: &Instruction) -> usize {
    if !file.is_markdown() {
        return POINTER_TOKENS;
    }
    POINTER_TOKENS + subject.counted.count(file.facts().get::<ImportedText>().subject_tokens)
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let guide = |more: &str| file("docs/guide.md", &format!("# Billing\n## Refunds\n{}\n\n{more}", tokens(400)));
    let pointer = "Read `docs/guide.md` when you need: Billing; Refunds.";
    let examples = [
        clean(claude_md("# Shop\n@a.md") + &file("a.md", &tokens(250))),
        clean(claude_md("@AGENTS.md") + &file("AGENTS.md", &tokens(900))),
        clean(claude_md("@docs/guide.md") + &guide("")),
        clean(claude_md("Always follow @docs/guide.md.") + &guide("")),
        clean(claude_md("You must follow the rules in\n@docs/guide.md") + &guide("")),
        clean(claude_md("Before every task, read @docs/guide.md.") + &guide("")),
        clean(claude_md("## Required reading\nHere.\n\n@docs/guide.md") + &guide("")),
        clean(claude_md("You must read:\n\n- @docs/guide.md") + &guide("")),
        clean(claude_md("Shop.\n@docs/guide.md") + &guide(&"- Never round.\n".repeat(200))),
        clean(claude_md("Shop.\n@docs/guide.md") + &guide("Never force push."))
            .fixed("CLAUDE.md", format!("Shop.\n{pointer}")),
        faulty(claude_md("The limits are in\n@a.txt#top") + &file("a.txt", &tokens(400)), ["CLAUDE.md:2"])
            .fixed("CLAUDE.md", "The limits are in\n`a.txt#top`"),
        faulty(
            claude_md("## Money\n@docs/guide.md\nBe exact.\n## Next\n") + &guide("- Never round up.\n"),
            ["CLAUDE.md:2 This import sends docs/guide.md with every request"],
        )
        .fixed("CLAUDE.md", format!("## Money\n{pointer}\nBe exact.\n## Next\n")),
        faulty(
            file(".claude/CLAUDE.md", "Types are in @../src/a.ts. Edit @../src/a.ts with care.")
                + &file("src/a.ts", &format!("// Never null.\n{}", tokens(400))),
            ["CLAUDE.md:1"],
        )
        .fixed(".claude/CLAUDE.md", "Types are in `src/a.ts`. Edit `src/a.ts` with care."),
        faulty(claude_md("決済の資料です。\n\n@docs/guide.md\n") + &guide(""), ["CLAUDE.md:3"]).fixed(
            "CLAUDE.md",
            "決済の資料です。\n\n次の内容が必要なときは `docs/guide.md` を読むこと: Billing; Refunds。\n",
        ),
    ];
    verify(&RULE, examples);
}
