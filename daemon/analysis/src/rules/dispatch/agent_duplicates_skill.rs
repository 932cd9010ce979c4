use ctxc_project::load::skills::Standing;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::prose::terms::Terms;
use crate::rules::prelude::*;

const SAME_TERMS_PERCENT: usize = 70;
const MIN_SHARED_TERMS: usize = 4;
/// A term that more skills have tells nothing, and skipping it keeps the search linear.
const MAX_HOLDERS: usize = 256;
const MAX_CALLED: usize = 32;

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
    needs: &[Need::fact::<Terms>(), Need::fact::<Called>()],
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

/// The names by which an agent's prompt calls on skills, or a skill on agents.
#[derive(Serialize, Deserialize)]
struct Called(Vec<String>);

impl Fact for Called {
    const OF: &[ReadAs] = &[ReadAs::Agent, ReadAs::Skill];

    fn read(prose: &Prose) -> Self {
        let other_kind = match prose.read_as {
            ReadAs::Agent => pattern!(r"skill|스킬|スキル|技能|[ `]/[a-z]"),
            _ => pattern!(r"agent|task\(|에이전트|エージェント|智能体|代理"),
        };
        // A plain word is a name only where it is marked as one.
        let name = pattern!(
            r#"([a-z0-9]+(?:-[a-z0-9]+)+)|(?:[`"'*/@]|_type[:=] ?)([a-z0-9-]+)|\b([a-z0-9]+) (?:skill|(?:sub-?)?agent)\b"#
        );
        let lines = prose.lower[prose.start..].lines().filter(|line| other_kind.is_match(line));
        let names =
            lines.flat_map(|line| name.captures_iter(line)).filter_map(|found| found.iter().skip(1).flatten().next());
        let mut seen = FxHashSet::default();
        Self(
            names
                .map(|name| name.as_str())
                .filter(|name| seen.insert(*name))
                .take(MAX_CALLED)
                .map(str::to_owned)
                .collect(),
        )
    }
}

fn check(subject: &Subject) -> Verdict {
    let agents: Vec<_> = subject.agents().into_iter().filter(|agent| agent.is_valid()).collect();
    if agents.is_empty() {
        return Verdict::nothing_found();
    }
    let index = Index::of(subject.skills().into_iter().filter(|skill| skill.standing == Standing::Listed));
    let finding = |agent: &Agent| {
        let skill = index.first_like(&agent.facts().get())?;
        if uses(agent, skill) || spawns(skill, agent) || agent.is_published_apart_from(skill.plugin.as_deref()) {
            return None;
        }
        let finding = Finding::new(agent.at_field("description"), found(&agent.name, &skill.name), keep_one());
        // The line of a plugin's agent is in the windows of those who install it.
        let saved = if agent.plugin.is_some() { 0 } else { subject.counted.count(agent.line.tokens) };
        Some(finding.related(skill.at_field("description")).saves(Saving::File(saved)))
    };
    agents.into_iter().filter_map(finding).collect()
}

fn uses(agent: &Agent, skill: &Skill) -> bool {
    let is_its_name = |name: &str| name == skill.name || name == skill.own_name();
    let preloads = agent.frontmatter().names("skills").is_some_and(|names| names.into_iter().any(is_its_name));
    preloads || agent.facts().get::<Called>().0.iter().any(|name| is_its_name(name))
}

fn spawns(skill: &Skill, agent: &Agent) -> bool {
    let is_its_name = |name: &str| name == agent.name || name == agent.own_name();
    skill.frontmatter().scalar("agent").is_some_and(is_its_name)
        || skill.facts().get::<Called>().0.iter().any(|name| is_its_name(name))
}

#[derive(Default)]
struct Index<'a> {
    /// Each with the number of its terms.
    skills: Vec<(&'a Skill, usize)>,
    /// By stem.
    holders: FxHashMap<u64, Vec<usize>>,
}

impl<'a> Index<'a> {
    fn of(skills: impl Iterator<Item = &'a Skill>) -> Self {
        let mut index = Self::default();
        for skill in skills {
            let Terms(terms) = skill.facts().get();
            terms.iter().for_each(|term| index.holders.entry(term.stem).or_default().push(index.skills.len()));
            index.skills.push((skill, terms.len()));
        }
        index
    }

    fn first_like(&self, Terms(terms): &Terms) -> Option<&'a Skill> {
        let telling =
            terms.iter().filter_map(|term| self.holders.get(&term.stem)).filter(|all| all.len() <= MAX_HOLDERS);
        let mut hits: Vec<_> = telling.flatten().copied().collect();
        hits.sort_unstable();
        hits.chunk_by(|a, b| a == b).find_map(|shared| {
            let (skill, its_terms) = self.skills[shared[0]];
            let is_most = shared.len() * 100 >= terms.len().max(its_terms) * SAME_TERMS_PERCENT;
            (shared.len() >= MIN_SHARED_TERMS && is_most).then_some(skill)
        })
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
