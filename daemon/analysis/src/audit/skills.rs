use ctxc_proto::audit::{SkillAudit, SkillScore, Skipped};
use ctxc_proto::context::{Kind, Scope};

use super::{Identity, Scale, Tally, effort_note, infer_effort, is_kebab_case, placeholder_note};
use crate::load::skills::Skill;
use crate::parse::skill::SkillFile;
use crate::project::LoadedProject;

const SCALE: Scale = Scale { max: 14, good: 11, needs_work: 8 };

impl LoadedProject {
    /// Skills of every scope but plugins, whose files the user doesn't own.
    pub fn audit_skills(&self) -> SkillAudit {
        let is_audited = |kind, scope| kind == Kind::Skill && scope != Scope::Plugin;
        let problems = self.loaded.problems.iter().filter(|problem| is_audited(problem.kind, problem.scope));
        SkillAudit {
            project: self.loaded.site.dir.real.clone(),
            skills: self
                .loaded
                .skills
                .all
                .iter()
                .filter(|skill| is_audited(skill.kind, skill.scope))
                .map(score)
                .collect(),
            skipped: problems
                .map(|problem| Skipped {
                    path: problem.file.path.clone(),
                    reason: problem.fault.describe().in_english(),
                })
                .collect(),
        }
    }
}

fn score(skill: &Skill) -> SkillScore {
    let doc = &*skill.doc;
    let frontmatter = &doc.markdown.frontmatter;
    let effort = infer_effort(frontmatter.scalar("effort"), &doc.signals);
    let has_credit =
        |key| frontmatter.get(key).or(frontmatter.get("metadata").and_then(|metadata| metadata.get(key))).is_some();
    let tallies = [
        Tally::new("name")
            .point(
                frontmatter.scalar("name") == Some(&skill.name),
                format!("Set `name: {}`, as its folder is called", skill.name),
            )
            .void_if(!is_kebab_case(&skill.name), "Use only lower case, digits and hyphens in the folder and the name"),
        Tally::new("description")
            .granted(1)
            .point(doc.has_trigger, "Say when to use it (\"Use when …\")")
            .void_if(frontmatter.scalar("description").is_none(), "Add a description that Claude Code can read"),
        allowed_tools(doc),
        Tally::new("effort")
            .granted(1)
            .points(2, !effort.mismatch, effort_note(&effort))
            .void_if(effort.declared.is_none(), effort_note(&effort)),
        Tally::new("content")
            .point(doc.has_purpose, "Add a purpose or when-to-use section")
            .point(doc.has_example, "Add an example")
            .point(doc.has_workflow, "Add the steps to follow")
            .point(doc.placeholders.is_empty(), placeholder_note(&doc.placeholders)),
        Tally::new("bonus")
            .point(frontmatter.get("argument-hint").is_some(), "No `argument-hint`")
            .point(has_credit("version") || has_credit("author"), "No `version` or `author`"),
    ];
    let identity =
        Identity { name: &skill.name, path: &skill.file.path, scope: skill.scope, loaded: skill.is_callable() };
    SkillScore { card: SCALE.card(identity, tallies, &doc.placeholders), effort }
}

fn allowed_tools(doc: &SkillFile) -> Tally {
    let tools = doc.markdown.frontmatter.names("allowed-tools").unwrap_or_default();
    let has = |names: &[&str]| tools.iter().any(|tool| names.contains(tool));
    let excess = if has(&["*"]) {
        Some("Replace `*` with the tools that it needs")
    } else {
        (has(&["Bash", "Bash(*)"]) && doc.only_reads && !has(&["Write", "Edit"]))
            .then_some("It only reads: scope Bash, as in `Bash(git log:*)`")
    };
    Tally::new("allowed_tools")
        .granted(1)
        .point(excess.is_none(), excess.unwrap_or_default())
        .void_if(tools.is_empty(), "No `allowed-tools`")
}
