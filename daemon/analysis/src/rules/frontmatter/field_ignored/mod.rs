//! A key that narrowly misses a real field of a skill or an agent.

mod fix;

use ctxc_syntax::names::Names;

use super::unknown_keys::unknown_keys;
use crate::prose::near_misses::letters;
use crate::rules::prelude::*;

/// The names of skills' fields, in [`letters`], each with the field that agents have for the same thing.
const BORROWED_BY_AGENTS: &[(&str, &str)] = &[("allowedtools", "tools")];
/// The values that hold without the field, so that nothing is lost if they are ignored.
const DEFAULTS: [(&str, &str); 3] =
    [("user-invocable", "true"), ("disable-model-invocation", "false"), ("background", "false")];
/// Short words one letter apart are different words: `agents` is not `agent`.
const MIN_TYPO_LENGTH: usize = 9;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("field-ignored"),
    title,
    class: Class::Silent,
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "A key is a near miss of a real field, such as `allowed_tools` on a skill or `allowed-tools` on an agent. Keys of your own are fine.",
    why: "Claude Code ignores it, so the limit or setting isn't in force.",
    remedy: "Rename the key. `ctxc optimize` does, and asks first where that would grant a permission.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[],
    check,
};

messages! {
    title() { en: "Field is ignored", ko: "필드가 무시됨", ja: "フィールドが無視される", zh: "字段被忽略" }
    found(key, field) {
        en: "Claude Code ignores `{key}` here; the field is `{field}`.",
        ko: "Claude Code는 여기서 `{key}` 필드를 무시합니다. 올바른 필드는 `{field}`입니다.",
        ja: "Claude Code はここでは `{key}` を無視します。正しいフィールドは `{field}` です。",
        zh: "Claude Code 在此处会忽略 `{key}`，正确的字段是 `{field}`。",
    }
    pub rename(key, field) {
        en: "Rename `{key}` to `{field}`.",
        ko: "`{key}` 필드를 `{field}` 필드로 바꾸세요.",
        ja: "`{key}` を `{field}` に変更してください。",
        zh: "将 `{key}` 重命名为 `{field}`。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let claude = subject.loaded.claude;
    let skill_fields = KnownFields { own: claude.skill_fields, borrowed: &[] };
    let agent_fields = KnownFields { own: claude.agent_fields, borrowed: BORROWED_BY_AGENTS };
    let in_skills = subject.editable_skills().flat_map(|skill| findings(skill, &skill_fields));
    let in_agents = subject.editable_agents().flat_map(|agent| findings(agent, &agent_fields));
    in_skills.chain(in_agents).collect()
}

fn findings(file: &dyn MarkdownFile, fields: &KnownFields) -> Vec<Finding> {
    let frontmatter = file.frontmatter();
    if !frontmatter.is_readable() {
        return Vec::new();
    }
    let mut findings = Vec::new();
    let mut missed = Vec::new();
    for key in unknown_keys(frontmatter, fields.own) {
        let Some(field) = fields.nearly_named(&key.name) else { continue };
        if frontmatter.key(field).is_some() {
            continue;
        }
        let is_default = DEFAULTS.contains(&(field, frontmatter.scalar(&key.name).unwrap_or_default()));
        let mut finding = Finding::new(file.at_line(key.line), found(&key.name, field), rename(&key.name, field))
            .about(&key.name)
            .only_noted_if(is_default);
        // Once one key has the field's name, its other spellings are no longer near misses.
        if !missed.contains(&field) {
            missed.push(field);
            finding = finding.with_fixes([fix::renaming(file, &key.name, field)]);
        }
        findings.push(finding);
    }
    findings
}

/// The fields of a skill or of an agent.
struct KnownFields {
    own: Names,
    borrowed: &'static [(&'static str, &'static str)],
}

impl KnownFields {
    /// Returns the field that an unknown key misses narrowly.
    fn nearly_named(&self, key: &str) -> Option<&'static str> {
        let key = letters(key);
        if let Some((_, field)) = self.borrowed.iter().find(|(other, _)| *other == key) {
            return Some(field);
        }
        // The first letter rules out most fields before anything is allocated.
        let first = key.chars().next()?;
        self.own.iter().find(|field| field.starts_with(first) && is_near_miss(&key, &letters(field)))
    }
}

/// Both names are in [`letters`].
fn is_near_miss(key: &str, field: &str) -> bool {
    if key == field {
        return true;
    }
    key.len() >= MIN_TYPO_LENGTH && key.len().abs_diff(field.len()) <= 1 && strsim::osa_distance(key, field) == 1
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(skill("a", "description: A\ntags: [x]\nagents: [y]", "")),
        clean(skill("a", "allowed-tools: Read\nallowed_tools: Bash", "")),
        clean(agent("a", "description: A\nmodle: opus", "")),
        clean(skill("a", "disallowedTools: Write", "")),
        faulty(
            skill("a", "descripton: A", ""),
            ["skills/a/SKILL.md:2 Claude Code ignores `descripton` here; the field is `description`."],
        )
        .fixed(".claude/skills/a/SKILL.md", "---\ndescription: A\n---\n"),
        faulty(agent("a", "allowed-tools: Read\nmax_turns: 3", ""), ["agents/a.md:3", "agents/a.md:4"]),
    ];
    verify(&RULE, examples);
}
