use camino::Utf8Path;
use ctxc_project::load::instructions::graph::ImportGraph;
use ctxc_proto::context::Kind;

use crate::fix::moves::{self, Passage};
use crate::fix::safety::is_editable;
use crate::prose::orders::imports::OrderedImports;
use crate::rules::prelude::*;

static UNIMPORT: FixKind = FixKind { name: "unimport-rule", phase: Phase::Narrow, joined_title: None };

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("scoped-rule-imported"),
    title,
    class: Class::Silent,
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "A rule has `paths`, and an always-on file imports it.",
    why: "An import loads at launch, so the rule is sent with every request whatever its `paths` say.",
    remedy: "Remove the import: the rule loads by itself. To keep the mention, write the path without `@`. `ctxc optimize` offers to.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[Need::fact::<OrderedImports>()],
    check,
};

messages! {
    title() {
        en: "Import undoes a rule's scope",
        ko: "임포트가 규칙의 범위를 무효화함",
        ja: "インポートでルールの適用範囲が無効になる",
        zh: "导入使规则范围失效",
    }
    found(rule) {
        en: "This import makes {rule} always on, although it has `paths`.",
        ko: "{rule} 규칙에 `paths`가 있지만 이 임포트 때문에 상시 로드됩니다.",
        ja: "{rule} には `paths` がありますが、このインポートにより常時読み込まれます。",
        zh: "{rule} 虽有 `paths`，但此导入使其始终加载。",
    }
    remove_import() {
        en: "Remove the `@`: the rule loads by itself once a matching file is read.",
        ko: "`@`를 없애세요. 일치하는 파일을 읽으면 규칙이 스스로 로드됩니다.",
        ja: "`@` を外してください。一致するファイルが読まれると、ルールは自動で読み込まれます。",
        zh: "去掉 `@`：读取到匹配的文件后，该规则会自行加载。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let files = &subject.judged.instructions.files;
    let is_undone =
        |file: &Instruction| file.kind == Kind::RuleFile && file.is_always_on() && file.frontmatter().is_scoped();
    if !files.iter().any(is_undone) {
        return Verdict::nothing_found();
    }
    let (graph, mut findings) = (ImportGraph::of(&subject.loaded.site, files), Vec::new());
    for (at, rule) in files.iter().enumerate().filter(|(_, file)| is_undone(file)) {
        let (name, real) = (subject.show(rule.path()), rule.file.real.clone());
        let by_importer = graph.imports_of(at).chunk_by(|a, b| a.0 == b.0).map(|all| (&files[all[0].0], all[0].1));
        let mut of_rule =
            by_importer.filter(|(file, _)| file.is_always_on() && is_editable(file.scope)).map(|(file, import)| {
                let finding = Finding::new(file.at_bytes(import.span.clone()), found(&name), remove_import());
                finding.about(&name).related(rule.at_field("paths"))
            });
        // The saving takes all of its imports, and so does the fix.
        let saving = Saving::Related(subject.counted.count(rule.doc.tokens));
        let fix = LazyFix::new(&UNIMPORT, move |editor| unimport(editor, &real));
        findings.extend(of_rule.next().map(|first| first.saves(saving).with_fixes([fix])));
        findings.extend(of_rule);
    }
    findings.into_iter().collect()
}

fn unimport(editor: &Editor, real: &Utf8Path) -> Option<Fix> {
    let rule_file = Passage::whole(editor, editor.instruction(real)?).ok()?;
    let fix = Fix { key: editor.show(real), ..moves::unimport(editor, &rule_file).ok()? };
    Some(fix.doubt("The import may be there to keep the rule always on."))
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let importing = claude_md("One.\n@.claude/rules/a.md");
    let examples = [
        clean(importing.clone() + &rule_file("a", "Text.")),
        clean(claude_md("See `.claude/rules/a.md`.") + &rule_file("a", &scoped("Text."))),
        faulty(
            importing + &rule_file("a", &scoped("Text.")),
            ["CLAUDE.md:2 This import makes .claude/rules/a.md always on"],
        )
        .fixed("CLAUDE.md", "One.\n"),
    ];
    verify(&RULE, examples);
}
