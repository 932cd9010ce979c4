//! An import that makes a scoped rule file always on, and the fix that removes it.

use camino::Utf8Path;
use ctxc_project::load::instructions::graph::ImportGraph;
use ctxc_proto::entry::Kind;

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
    if !files.iter().any(has_lost_its_scope) {
        return Verdict::nothing_found();
    }
    let graph = ImportGraph::new(&subject.loaded.site, files);
    let mut findings = Vec::new();
    for (position, file) in files.iter().enumerate() {
        if has_lost_its_scope(file) {
            findings.extend(importer_findings(subject, &graph, position));
        }
    }
    Verdict::from_iter(findings)
}

fn has_lost_its_scope(file: &Instruction) -> bool {
    file.kind == Kind::RuleFile && file.is_always_on() && file.frontmatter().is_scoped()
}

/// Returns a finding for each always-on file that imports the rule file at `position`, at its first such import.
fn importer_findings(subject: &Subject, graph: &ImportGraph, position: usize) -> Vec<Finding> {
    let rule_file = &graph.files[position];
    let name = subject.show(rule_file.path());
    let mut findings = Vec::new();
    for imports_in_file in graph.incoming_imports(position).chunk_by(|(a, _), (b, _)| a == b) {
        let (importer, import) = imports_in_file[0];
        let importer = &graph.files[importer];
        if importer.is_always_on() && is_editable(importer.scope) {
            let finding = Finding::new(importer.at_bytes(import.span.clone()), found(&name), remove_import());
            findings.push(finding.about(&name).related(rule_file.at_field("paths")));
        }
    }
    // Nothing is saved until all the imports go, so the first finding carries the saving and the fix for all.
    if let Some(first) = findings.first_mut() {
        let real = rule_file.file.real.clone();
        first.saving = Saving::Related(subject.counted.count(rule_file.doc.tokens));
        first.fixes.push(LazyFix::new(&UNIMPORT, move |editor| unimport(editor, &real)));
    }
    findings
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
