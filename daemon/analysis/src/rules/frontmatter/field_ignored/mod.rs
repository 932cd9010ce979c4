mod fix;

use ctxc_syntax::names::Names;

use crate::rules::name_lists::letters;
use crate::rules::prelude::*;

/// What skills call the same thing, in [`letters`].
const BORROWED_BY_AGENTS: &[(&str, &str)] = &[("allowedtools", "tools")];
/// What holds without the field, so that nothing is lost.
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
    let (skill_fields, agent_fields) =
        (Fields::new(claude.skill_fields, &[]), Fields::new(claude.agent_fields, BORROWED_BY_AGENTS));
    let of_skills = subject.editable_skills().flat_map(|skill| findings(skill, &skill_fields));
    let of_agents = subject.editable_agents().flat_map(|agent| findings(agent, &agent_fields));
    of_skills.chain(of_agents).collect()
}

fn findings(file: &dyn MarkdownFile, fields: &Fields) -> Vec<Finding> {
    let frontmatter = file.frontmatter();
    if !frontmatter.is_readable() {
        return Vec::new();
    }
    let (mut findings, mut missed) = (Vec::new(), Vec::new());
    for key in &frontmatter.keys {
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
struct Fields {
    /// Each with its [`letters`].
    own: Vec<(&'static str, String)>,
    borrowed: &'static [(&'static str, &'static str)],
}

impl Fields {
    fn new(names: Names, borrowed: &'static [(&str, &str)]) -> Self {
        Self { own: names.iter().map(|name| (name, letters(name))).collect(), borrowed }
    }

    /// The field that a key misses narrowly.
    fn nearly_named(&self, key: &str) -> Option<&'static str> {
        if self.own.iter().any(|(field, _)| *field == key) {
            return None;
        }
        let key = letters(key);
        if let Some((_, field)) = self.borrowed.iter().find(|(other, _)| *other == key) {
            return Some(field);
        }
        let (field, _) = self.own.iter().find(|(_, letters)| *letters == key || is_typo(&key, letters))?;
        Some(field)
    }
}

fn is_typo(key: &str, field: &str) -> bool {
    key.len() >= MIN_TYPO_LENGTH
        && key.as_bytes().first() == field.as_bytes().first()
        && key.len().abs_diff(field.len()) <= 1
        && strsim::osa_distance(key, field) == 1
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
