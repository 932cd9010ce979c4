//! A fixture for every rule, and what it finds there in one snapshot.

use std::fmt::Write;

use ctxc_proto::language::Language;
use ctxc_proto::report::Outcome;

use super::load;
use crate::Preferences;
use crate::rules::catalog::ALL;

const PARAGRAPH: &str = "Every change needs a test that fails without it, and a line in the changelog that a customer of the shop would understand.\n";
const MEMORY: &str = "//- /home/.claude/projects/-p/memory/MEMORY.md\n";

fn skill(name: &str, fields: &str, body: &str) -> String {
    format!("//- .claude/skills/{name}/SKILL.md\n---\n{fields}\n---\n{body}\n")
}

fn agent(name: &str, fields: &str) -> String {
    format!("//- .claude/agents/{name}.md\n---\nname: {name}\n{fields}\n---\nPrompt.\n")
}

fn rules(count: usize, text: &str) -> String {
    (0..count).map(|index| format!("//- .claude/rules/r{index}.md\n{text}\n")).collect()
}

fn fixture(rule: &str) -> String {
    let claude_md = |text: &str| format!("//- CLAUDE.md\n{text}\n");
    let (lines, words) = (|count| "line\n".repeat(count), |count| "word ".repeat(count));
    match rule {
        "claude-md-size" => claude_md("@long.md") + "//- long.md\n<!--\nnot counted\n-->\n## Big\n" + &lines(210),
        "always-on-tokens" | "progressive-disclosure" | "token-allocation" | "context-saving" => {
            claude_md(&words(9000))
        }
        "rule-size" => rules(1, &lines(151)),
        "rule-count" | "rule-keywords" | "rules-too-granular" => rules(16, "Tabs are nice."),
        "duplicate-section" => {
            claude_md(&format!("# A\nOther.\n\n{PARAGRAPH}")) + &rules(1, &PARAGRAPH.replace("Every", "Each"))
        }
        "skill-size" => skill("a", "description: A", &lines(500)),
        "agent-frontmatter" | "agent-not-loaded" => {
            agent("a", "description: \"open") + "//- .claude/agents/README.md\n//- .claude/agents/_shared/x.md\n"
        }
        "agent-fields" | "agent-model" => agent("a", "tools: Read"),
        "skill-frontmatter" => "//- .claude/skills/a/SKILL.md\nNo frontmatter.".to_owned(),
        "skill-links" => skill(
            "a",
            "description: A",
            "[a](gone.md) `references/x.md` [b]({name}.md)\n\n```markdown\n```sh\n```\n[c](sample.md)\n```",
        ),
        "rule-skill-pointers" => rules(1, "Text.") + &skill("a", "description: A", ""),
        "rule-scoping" => rules(1, &words(4100)),
        "skill-orphan" => "//- .claude/skills/a/notes.md\n//- .claude/skills/_shared/notes.md\n".to_owned(),
        "skill-description-length" => skill("a", &format!("description: {}", "가".repeat(1537)), ""),
        "agent-skills" => agent("a", "description: A\nskills: [releese]") + &skill("release", "description: A", ""),
        "agent-privilege" => agent("code-reviewer", "description: A") + &agent("previewer", "description: A"),
        "claude-md-skills" | "cross-references" => claude_md("Run the `/ghost` skill, then `/clear`. GET /health"),
        "memory-size" | "memory-cut" => format!("{MEMORY}{}", lines(201)),
        "memory-near-limit" => format!("{MEMORY}{}", lines(180)),
        "agent-model-cost" => ["opus", "fable", "claude-opus-4-6"]
            .map(|model| agent(model, &format!("description: A\nmodel: {model}")))
            .concat(),
        "rule-scope-ignored" => {
            rules(1, "---\napplyTo: src/**\n---\nText.")
                + "//- .claude/rules/meant.md\n---\nglobs: src/**\nalwaysApply: true\n---\nText."
        }
        "import-missing" => "//- .claude/CLAUDE.md\n@docs/a.md and @types/node\n//- docs/a.md\nA".to_owned(),
        "import-skipped" => claude_md("@logo.png") + "//- logo.png\nx",
        "skill-not-loaded" => {
            skill("group/deep", "description: A", "")
                + "//- .claude/skills/b/skill.md\nB\n//- .claude/skills/notes.md\nA document."
        }
        "description-cut" => skill("a", "description: Fixes #12", "") + &skill("b", "description: Plans --- more", ""),
        "listing-over-budget" => {
            (0..17).map(|index| skill(&format!("s{index:02}"), &format!("description: {}", words(300)), "")).collect()
        }
        "shadowed" => skill("a", "description: A", "") + "//- .claude/commands/a.md\nA",
        "field-ignored" => {
            skill("a", "descripton: A\ntags: [x]\nagents: [y]", "") + &agent("b", "description: B\nallowed-tools: Read")
        }
        "agents-md-ignored" => claude_md("One.") + "//- AGENTS.md\nTwo.",
        "bad-encoding" => claude_md("a\0b\0c\0"),
        "settings-ignored" => "//- .claude/settings.json\n{\n  \"model\": \"opus\",\n}".to_owned(),
        "file-too-large" => claude_md(&"x".repeat(4 << 20)),
        "file-unreadable" => "//- CLAUDE.md/inside.md\n".to_owned(),
        "token-budget" => claude_md(&words(20)) + "//- .ctxc.toml\nbudget.max_tokens = 5",
        "agent-duplicates-skill" => {
            skill("a", "description: Drafts release notes from merged changes", "")
                + &agent("b", "description: Draft release notes from the merged changes")
        }
        "rule-could-be-skill" => rules(1, &format!("# Releasing\n{}", words(300))),
        "skill-unused" => {
            skill("ship", "description: A", "")
                + &skill("used", "description: B", "")
                + "//- .claude/learning-log.md\nused"
        }
        "frontmatter-not-strict" => skill("a", "description: Use when: x", ""),
        _ => panic!("{rule} has no fixture"),
    }
}

#[test]
fn every_rule_finds_its_fault_and_says_so_in_every_language() {
    let languages = [Language::En, Language::Ko, Language::Ja, Language::Zh];
    let mut found = String::new();
    for rule in ALL {
        let loaded = load(&fixture(rule.name));
        let assessment = loaded.assess(&Preferences::default());
        let (_, verdict) = assessment.judgement.verdicts.iter().find(|(judged, _)| judged.name == rule.name).unwrap();
        assert!(!verdict.findings.is_empty(), "{} finds nothing", rule.name);
        assert_eq!(rule.check_number().is_some(), verdict.outcome >= Outcome::Warn, "{}", rule.name);
        writeln!(found, "{} ({})", rule.name, verdict.outcome).unwrap();
        for draft in &verdict.findings {
            let said = languages.each_ref().map(|&language| {
                format!("{} {}", draft.message.in_language(language), draft.advice.in_language(language))
            });
            assert!(said[1..].iter().all(|translated| *translated != said[0]), "{said:?}");
            writeln!(
                found,
                "  {}:{}-{} {:?}\n    {}",
                draft.place.path, draft.place.lines.first, draft.place.lines.last, draft.saving, said[0]
            )
            .unwrap();
        }
    }
    insta::assert_snapshot!(found);
}

#[test]
fn a_fault_is_reported_once_and_a_token_saved_once() {
    let fixture = rules(1, &format!("---\nglobs: src/**\n---\n{}", "line\n".repeat(160)))
        + "//- CLAUDE.md\n@gone.md\n"
        + &agent("a", "tools: Read");
    let report = load(&fixture).assess(&Preferences::default()).report(None);
    let of_file = |name: &str| {
        report
            .findings
            .iter()
            .filter(|finding| finding.location.path.ends_with(name))
            .map(|finding| &*finding.rule)
            .collect::<Vec<_>>()
    };
    assert_eq!(of_file("a.md"), ["agent-not-loaded"]);
    assert_eq!(of_file("CLAUDE.md"), ["import-missing", "context-saving"]);
    let scope = report.findings.iter().find(|finding| finding.rule == "rule-scope-ignored").unwrap();
    assert_eq!(report.summary.totals.saveable_tokens, scope.saves_tokens);
}

#[test]
fn personal_files_and_the_model_move_the_cost_but_not_the_score() {
    let shared = format!("//- AGENTS.md\n{}\n", "word ".repeat(9000));
    let personal = format!("{shared}//- CLAUDE.local.md\n{}", "line\n".repeat(600));
    let older = Preferences { model_flag: Some("claude-haiku-4-5".into()), ..Preferences::default() };
    let [clean, local, estimated] =
        [(&shared, &Preferences::default()), (&personal, &Preferences::default()), (&shared, &older)]
            .map(|(fixture, preferences)| load(fixture).assess(preferences).summary().totals);
    assert_eq!([local.score, estimated.score], [clean.score; 2]);
    assert!(local.always_tokens != clean.always_tokens && estimated.always_tokens < clean.always_tokens);
}

#[test]
fn a_command_inside_a_longer_sentence_is_no_duplicate() {
    let command = "ToolSearch(query: \"select:AskUserQuestion,TaskCreate,TaskUpdate\", max_results: 5)";
    let fixture =
        format!("//- CLAUDE.md\nCall {command} first. {PARAGRAPH}") + &rules(1, &format!("```\n{command}\n```"));
    assert_eq!(load(&fixture).assess(&Preferences::default()).report(None).checks[4].outcome, Outcome::Pass);
}

#[test]
fn background_knowledge_has_no_effort_mismatch() {
    let mismatch = |more: &str| {
        load(&skill("a", &format!("description: Analyzes and reviews\neffort: low\n{more}"), "")).audit_skills().skills
            [0]
        .effort
        .mismatch
    };
    assert_eq!([mismatch(""), mismatch("user-invocable: false")], [true, false]);
}

#[test]
fn siblings_from_one_template_are_no_conflict_but_copies_are() {
    let engine = |name: &str, language: &str| {
        agent(
            &format!("{name}-specialist"),
            &format!("description: The authority on {name} engine patterns, optimization techniques and {language}."),
        )
    };
    let conflicts = |fixture: String| load(&fixture).audit_agents().conflicts.len();
    assert_eq!(conflicts(engine("godot", "GDScript") + &engine("unreal", "Blueprints")), 0);
    assert_eq!(
        conflicts(engine("godot", "GDScript") + &engine("godot", "GDScript").replace("godot-specialist", "games")),
        1
    );
    assert_eq!(
        conflicts(
            engine("godot", "GDScript")
                + &engine("godot", "GDScript, unlike X")
                    .replace("godot-specialist", "games")
                    .replace('X', "godot-specialist")
        ),
        0
    );
}
