//! An agent and a skill describe the same job, and neither uses the other.

use ctxc_project::model::skill::SkillStatus;
use rustc_hash::FxHashMap;

use crate::prose::called_names::called_names;
use crate::prose::terms::{Term, Terms};
use crate::rules::prelude::*;

const SAME_TERMS_PERCENT: usize = 70;
const MIN_SHARED_TERMS: usize = 4;
/// A term that is in more skills than this tells nothing, and skipping it keeps the search linear.
const MAX_HOLDERS: usize = 256;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("agent-duplicates-skill"),
    title,
    class: Class::Advice,
    severity: Severity::Info,
    effort: Effort::Medium,
    what: "An agent and a skill have descriptions with nearly all key terms in common, and neither preloads, runs or names the other.",
    why: "Both are announced in every request, and the model picks between them by chance.",
    remedy: "Keep one, or let the agent use the skill through `skills` and describe each by its own part.",
    applies: Applies::AT_LAUNCH,
    needs: &[Need::fact::<Terms>(), Need::fact::<CalledNames>()],
    check,
};

messages! {
    title() {
        en: "Agent duplicates a skill",
        ko: "에이전트와 스킬 중복",
        ja: "エージェントとスキルの重複",
        zh: "智能体与技能重复",
    }
    found(agent, skill) {
        en: "The agent {agent} and the skill {skill} describe the same job.",
        ko: "{agent} 에이전트와 {skill} 스킬이 같은 작업을 설명합니다.",
        ja: "エージェント {agent} とスキル {skill} は同じ作業を記述しています。",
        zh: "智能体 {agent} 和技能 {skill} 描述的是同一项工作。",
    }
    keep_one() {
        en: "Keep one, or let the agent preload the skill with `skills`.",
        ko: "하나만 남기거나, 에이전트가 `skills`로 해당 스킬을 미리 로드하게 하세요.",
        ja: "一方だけを残すか、`skills` でエージェントにスキルを事前に読み込ませてください。",
        zh: "只保留一个，或让智能体通过 `skills` 预加载该技能。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let mut agents = subject.agents();
    agents.retain(|agent| agent.is_valid());
    if agents.is_empty() {
        return Verdict::nothing_found();
    }
    let index = SkillsByTerm::new(subject.skills().into_iter().filter(|skill| skill.status == SkillStatus::Listed));
    if index.skills.is_empty() {
        return Verdict::nothing_found();
    }
    agents.into_iter().filter_map(|agent| finding(subject, &index, agent)).collect()
}

fn finding(subject: &Subject, index: &SkillsByTerm, agent: &Agent) -> Option<Finding> {
    let Terms(terms) = agent.facts().get();
    let skill = index.first_like(&terms)?;
    if uses(agent, skill) || spawns(skill, agent) || agent.is_published_apart_from(skill.plugin.as_deref()) {
        return None;
    }
    let finding = Finding::new(agent.at_field("description"), found(&agent.name, &skill.name), keep_one());
    // The line of a plugin's agent is in the windows of those who install it.
    let saved = if agent.plugin.is_some() { 0 } else { subject.counted.count(agent.line.tokens) };
    Some(finding.related(skill.at_field("description")).saves(Saving::File(saved)))
}

/// Whether the agent preloads the skill, or names it in its prompt.
fn uses(agent: &Agent, skill: &Skill) -> bool {
    let CalledNames(called) = agent.facts().get();
    let mut names = agent.frontmatter().names("skills").unwrap_or_default();
    names.extend(called.iter().map(String::as_str));
    names.contains(&skill.name.as_str()) || names.contains(&skill.own_name())
}

/// Whether the skill runs in the agent, or names it in its body.
fn spawns(skill: &Skill, agent: &Agent) -> bool {
    let CalledNames(called) = skill.facts().get();
    let mut names = Vec::from_iter(skill.frontmatter().scalar("agent"));
    names.extend(called.iter().map(String::as_str));
    names.contains(&agent.name.as_str()) || names.contains(&agent.own_name())
}

/// The names by which an agent's prompt calls on skills, or a skill on agents.
#[derive(Serialize, Deserialize)]
struct CalledNames(Vec<String>);

impl Fact for CalledNames {
    const KINDS: &[ReadAs] = &[ReadAs::Agent, ReadAs::Skill];

    fn read(prose: &Prose) -> Self {
        // A file without a description duplicates no other, so its names are never asked for.
        if prose.frontmatter.scalar("description").is_none() {
            return Self(Vec::new());
        }
        Self(called_names(prose).into_iter().map(str::to_owned).collect())
    }
}

/// Skills, indexed by the key terms of their descriptions.
#[derive(Default)]
struct SkillsByTerm<'a> {
    skills: Vec<IndexedSkill<'a>>,
    /// For each stem, the positions in `skills` of those that have it.
    holders: FxHashMap<u64, Vec<usize>>,
}

struct IndexedSkill<'a> {
    skill: &'a Skill,
    term_count: usize,
}

impl<'a> SkillsByTerm<'a> {
    fn new(skills: impl Iterator<Item = &'a Skill>) -> Self {
        let mut index = Self::default();
        for (position, skill) in skills.enumerate() {
            let Terms(terms) = skill.facts().get();
            for term in &terms {
                index.holders.entry(term.stem).or_default().push(position);
            }
            index.skills.push(IndexedSkill { skill, term_count: terms.len() });
        }
        index
    }

    /// Returns the first skill that has most of these terms, and few others.
    fn first_like(&self, terms: &[Term]) -> Option<&'a Skill> {
        // A skill's position comes once for each term that it shares.
        let mut positions = Vec::new();
        for term in terms {
            if let Some(holders) = self.holders.get(&term.stem)
                && holders.len() <= MAX_HOLDERS
            {
                positions.extend_from_slice(holders);
            }
        }
        positions.sort_unstable();
        for repeats in positions.chunk_by(|a, b| a == b) {
            let IndexedSkill { skill, term_count } = self.skills[repeats[0]];
            let shared = repeats.len();
            if shared >= MIN_SHARED_TERMS && shared * 100 >= terms.len().max(term_count) * SAME_TERMS_PERCENT {
                return Some(skill);
            }
        }
        None
    }
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let notes = skill("release-notes", "description: Drafts release notes from merged changes", "");
    let same = "description: Draft release notes from the merged changes";
    let examples = [
        clean(agent("b", "description: Drafts release notes", "") + &notes),
        clean(agent("b", &format!("{same}, tags, tickets and reviews"), "") + &notes),
        clean(agent("b", &format!("{same}\nskills: [release-notes]"), "") + &notes),
        clean(agent("b", same, "Use the release-notes skill.") + &notes),
        clean(agent("b", same, "```\ncat .claude/skills/notes/SKILL.md\n```") + &skill("notes", same, "")),
        clean(agent("b", same, "") + &skill("notes", same, "Spawn the `b` agent.")),
        clean(agent("b", same, "") + &skill("notes", &format!("{same}\nagent: b"), "")),
        faulty(
            agent("b", &format!("{same}, tags and tickets"), "") + &notes,
            ["agents/b.md:3 The agent b and the skill release-notes"],
        ),
    ];
    verify(&RULE, examples);
}
