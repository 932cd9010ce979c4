//! Two agents do one job on one subject, so the model can't tell them apart.

mod overlap;
mod purpose;
mod search;

pub(crate) use self::purpose::AgentPurpose;
pub(crate) use self::search::OverlappingPair;
use crate::fix::safety::is_editable;
use crate::prose::terms::Terms;
use crate::rules::audited::note;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("dispatch-conflict"),
    title,
    class: Class::Audit(&[Deduction::agent(Criterion::Description, 1)]),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "Two agents that load do one job on one subject, in whatever words, or have the same trigger phrase. One template over different subjects is no conflict, and one that names the other has settled it.",
    why: "The model picks between them by chance.",
    remedy: "Lead each description with what only that agent covers, and say what it is not for.",
    applies: Applies::IN_AUDITS,
    needs: &[Need::fact::<Terms>(), Need::fact::<AgentPurpose>()],
    check,
};

messages! {
    title() {
        en: "Agents cannot be told apart",
        ko: "에이전트를 구별할 수 없음",
        ja: "エージェントを区別できません",
        zh: "无法区分智能体",
    }
    narrow(name) {
        en: "Narrow the description: it overlaps with {name}",
        ko: "설명의 범위를 좁히세요. {name} 에이전트와 겹칩니다",
        ja: "説明の範囲を絞ってください。{name} と重なっています",
        zh: "缩小描述的范围：它与 {name} 重叠",
    }
}

fn check(subject: &Subject) -> Verdict {
    let fleet = subject.fleet();
    let rivals = closest_rivals(fleet, &pairs(subject));
    let mut findings = Vec::new();
    for (agent, rival) in fleet.iter().zip(rivals) {
        if let Some(rival) = rival
            && subject.audits(agent)
        {
            let finding = note(agent.at_field("description"), title(), narrow(&rival.name));
            findings.push(finding.related(rival.at_field("description")));
        }
    }
    findings.into_iter().collect()
}

/// Returns the pairs in conflict: first those that the user can do something about, and then the most alike.
pub(crate) fn pairs(subject: &Subject) -> Vec<OverlappingPair> {
    pairs_with_strictness(subject, 1.0)
}

/// Returns the pairs that have at least the share `strictness` of a conflict's likeness, in the order of [`pairs`].
pub(crate) fn pairs_with_strictness(subject: &Subject, strictness: f32) -> Vec<OverlappingPair> {
    let fleet = subject.fleet();
    let mut pairs = search::find(fleet, |agent| agent.is_loaded() && subject.covers(agent.path()), strictness);
    pairs.retain(|OverlappingPair { members: [a, b], .. }| {
        !fleet[*a].is_published_apart_from(fleet[*b].plugin.as_deref())
    });
    pairs.sort_by_key(|pair| !pair.members.iter().any(|&member| is_editable(fleet[member].scope)));
    pairs
}

/// Returns for each agent of the fleet the other member of its first pair.
pub(crate) fn closest_rivals<'a>(fleet: &[&'a Agent], pairs: &[OverlappingPair]) -> Vec<Option<&'a Agent>> {
    let mut rivals = vec![None; fleet.len()];
    for [a, b] in pairs.iter().map(|pair| pair.members) {
        rivals[a].get_or_insert(fleet[b]);
        rivals[b].get_or_insert(fleet[a]);
    }
    rivals
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let engine = |name: &str, engine: &str, more: &str| {
        agent(
            name,
            &format!("description: The authority on {engine} engine patterns, optimization techniques and {more}."),
            "",
        )
    };
    let godot = engine("godot-specialist", "godot", "GDScript");
    let two = |a: &str, first: &str, b: &str, second: &str| {
        agent(a, &format!("description: {first}"), "") + &agent(b, &format!("description: {second}"), "")
    };
    let template =
        |subject: &str| format!("Reviews {subject} code for style, naming, error handling and missing tests.");
    let examples = [
        clean(two("go-reviewer", &template("Go"), "rust-reviewer", &template("Rust"))),
        clean(two("code-reviewer", &template("any"), "cpp-reviewer", &template("C++"))),
        clean(two(
            "form-builder",
            "Builds web forms and their labels.",
            "form-tester",
            "Tests web forms and their labels.",
        )),
        clean(two("editor", "Reviews the prose of a chapter.", "judge", "Reviews bids for a tender.")),
        faulty(
            two(
                "debugger",
                "Finds the root cause of a crash.",
                "error-detective",
                "Investigates why something threw an exception.",
            ),
            ["agents/debugger.md:3", "agents/error-detective.md:3"],
        ),
        faulty(
            two(
                "db-tuner",
                "Tunes SQL when the DB is slow.",
                "sql-optimizer",
                "Removes bottlenecks from SQL in the database.",
            ),
            ["agents/db-tuner.md:3", "agents/sql-optimizer.md:3"],
        ),
        faulty(
            two("doc-writer", "Keeps the README up to date.", "documenter", "Writes docs for a module."),
            ["agents/doc-writer.md:3", "agents/documenter.md:3"],
        ),
        faulty(
            two("auditor", "コードの品質と脆弱性をレビューします。", "reviewer", "セキュリティと品質を監査します。"),
            ["agents/auditor.md:3", "agents/reviewer.md:3"],
        ),
        faulty(
            two("bug-hunter", "Finds the root cause of runtime errors.", "debugger", "Diagnoses what made it crash."),
            ["agents/bug-hunter.md:3", "agents/debugger.md:3"],
        ),
        faulty(
            two("spec-generator", "Creates test cases to raise coverage.", "test-writer", "Writes unit tests."),
            ["agents/spec-generator.md:3", "agents/test-writer.md:3"],
        ),
        faulty(
            two("security-auditor", "Audits for security flaws.", "vuln-scanner", "Looks for vulnerabilities."),
            ["agents/security-auditor.md:3", "agents/vuln-scanner.md:3"],
        ),
        clean(engine("unreal-specialist", "unreal", "Blueprints") + &godot),
        clean(engine("games", "godot", "GDScript, unlike godot-specialist") + &godot),
        faulty(engine("games", "godot", "GDScript") + &godot, ["agents/games.md:3", "agents/godot-specialist.md:3"]),
        faulty(
            agent("a", "description: Use for code review. Fast.", "")
                + &agent("b", "description: Thorough. Use for code review.", ""),
            ["agents/a.md:3", "agents/b.md:3"],
        ),
    ];
    verify(&RULE, examples);
}
