//! Edits that would mend findings. Each is measured by loading the edited text.

mod excerpt;
mod frontmatter;
mod listing;
mod offers;
mod repairs;

use std::collections::BTreeSet;

use camino::Utf8Path;
use ctxc_proto::edit::{Edit, Fix, Proposal};
use ctxc_proto::history::delta;
use ctxc_proto::request::{Extent, Launch, Wanted};
use ctxc_proto::summary::Summary;

pub use self::frontmatter::set_field;
use crate::assessment::Assessment;
use crate::fs::{Document, FileSystem, Found, Overlay, Record, Stat};
use crate::load::{Error, Loaded, Loader, Viewpoint, agents};
use crate::model::Preferences;
use crate::parse::PlainText;
use crate::rules::{self, Rule};

/// The same mistake can stand in one file many times, but not without end.
const MAX_REPEATS: usize = 100;
/// Frontmatter fields that let a skill or an agent do more without asking.
const SKILL_GRANTS: [&str; 2] = ["allowed-tools", "hooks"];
const AGENT_GRANTS: [&str; 4] = ["permissionMode", "hooks", "mcpServers", "memory"];

/// Gives nothing when the files turn out not to allow the fix.
type WriteOut<'a> = dyn Fn(&Workspace) -> Option<Vec<Edit>> + 'a;

/// A fix that hasn't been written out or measured yet.
struct Idea<'a> {
    rule: &'static Rule,
    kind: &'static str,
    /// Tells it from others of its kind, and stays the same while other fixes are applied.
    key: String,
    title: String,
    caution: Option<&'static str>,
    edits: Box<WriteOut<'a>>,
}

impl<'a> Idea<'a> {
    fn new(
        rule: &'static Rule,
        kind: &'static str,
        key: impl ToString,
        title: String,
        edits: impl Fn(&Workspace) -> Option<Vec<Edit>> + 'a,
    ) -> Self {
        Self { rule, kind, key: key.to_string(), title, caution: None, edits: Box::new(edits) }
    }

    fn caution(self, caution: impl Into<Option<&'static str>>) -> Self {
        Self { caution: caution.into(), ..self }
    }

    fn id(&self) -> String {
        format!("{}:{}", self.kind, self.key)
    }
}

/// The files that an idea may read.
struct Workspace<'a>(&'a dyn FileSystem);

impl Workspace<'_> {
    /// Only valid UTF-8 is ever edited, so that no byte is lost.
    fn text(&self, real: &Utf8Path) -> Option<String> {
        let Stat::File { size: ..=PlainText::MAX_BYTES, .. } = self.0.stat(real) else {
            return None;
        };
        String::from_utf8(self.0.read(real, PlainText::MAX_BYTES).ok()?).ok()
    }

    fn is_free(&self, path: &Utf8Path) -> bool {
        self.0.stat(path) == Stat::Absent
    }

    /// `change` gets and gives the text without its byte order mark.
    fn rewrite(&self, file: &Found, change: impl FnOnce(&str) -> Option<String>) -> Option<Vec<Edit>> {
        let before = self.text(&file.real)?;
        let after = keeping_bom(&before, change).filter(|after| *after != before)?;
        Some(vec![Edit::write(&file.real, Some(before), after)])
    }
}

fn keeping_bom(text: &str, change: impl FnOnce(&str) -> Option<String>) -> Option<String> {
    let body = text.strip_prefix('\u{feff}').unwrap_or(text);
    Some([&text[..text.len() - body.len()], &change(body)?].concat())
}

fn line_end(text: &str) -> &'static str {
    if text.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" }
}

/// The project with some edits applied in memory.
struct Stage<'a> {
    fs: Overlay<'a>,
    record: Record,
    loaded: Loaded,
}

/// What a fix is judged by.
struct Measure {
    summary: Summary,
    failures: BTreeSet<(&'static str, String)>,
    /// Each with its value, since a mended value can grant more.
    grants: BTreeSet<(String, String)>,
}

impl Measure {
    fn of(assessment: &Assessment) -> Self {
        let loaded = assessment.loaded;
        let skills = loaded
            .skills
            .all
            .iter()
            .filter(|skill| skill.is_callable())
            .map(|skill| (&skill.name, &skill.doc.frontmatter, &SKILL_GRANTS[..]));
        let listed = loaded.agents.iter().filter(|agent| agent.standing == agents::Standing::Listed);
        let holders = skills.chain(listed.map(|agent| (&agent.name, &agent.doc.frontmatter, &AGENT_GRANTS[..])));
        let grants = holders.flat_map(|(name, frontmatter, keys)| {
            keys.iter()
                .filter_map(move |key| Some((format!("`{key}` of {name}"), format!("{:?}", frontmatter.get(key)?))))
        });
        Self {
            summary: assessment.summary(),
            failures: assessment.silent_failures().map(|(rule, draft)| (rule.name, draft.path.to_string())).collect(),
            grants: grants.collect(),
        }
    }

    /// What a person should know before going from `before` to this.
    fn side_effects(&self, before: &Self) -> impl Iterator<Item = String> {
        let grant = self
            .grants
            .difference(&before.grants)
            .next()
            .map(|(grant, _)| format!("It grants a permission: {grant} takes effect."));
        let failure = self
            .failures
            .difference(&before.failures)
            .next()
            .map(|(rule, _)| format!("It leads to a new `{rule}` finding."));
        grant.into_iter().chain(failure)
    }
}

struct Planner<'a> {
    loader: Loader<'a>,
    launch: &'a Launch,
    preferences: &'a Preferences,
    wanted: &'a Wanted,
    only: Vec<&'static str>,
}

impl<'a> Loader<'a> {
    /// Nothing is written: the client applies what the user accepts.
    pub fn propose(
        self,
        launch: &'a Launch,
        preferences: &'a Preferences,
        wanted: &'a Wanted,
    ) -> Result<Proposal, Error> {
        let only = wanted.rules.iter().map(|name| rules::find(name).map(|rule| rule.name)).collect::<Result<_, _>>()?;
        Planner { loader: self, launch, preferences, wanted, only }.plan()
    }
}

impl<'a> Planner<'a> {
    fn plan(&self) -> Result<Proposal, Error> {
        let mut stage = self.stage(Overlay::new(self.loader.fs), Record::default())?;
        let before = stage.loaded.assess(self.preferences).summary();
        let is_next = self.wanted.extent == Extent::Next;
        let mut fixes = Vec::new();
        let mut tried = BTreeSet::new();
        while let Some((fix, next)) = self.next_safe(&stage, &mut tried)? {
            let repeats = fixes.iter().filter(|earlier: &&Fix| earlier.id == fix.id).count();
            if repeats == MAX_REPEATS {
                return Err(Error(format!("a fix does not take effect: {}", fix.title)));
            }
            fixes.push(fix);
            stage = next;
            if is_next {
                break;
            }
        }
        let assessment = stage.loaded.assess(self.preferences);
        let measure = Measure::of(&assessment);
        if self.wanted.extent == Extent::All || (is_next && fixes.is_empty()) {
            for idea in self.ideas(&assessment) {
                fixes.extend(self.try_out(&idea, &stage, &measure)?.map(|(fix, _)| fix).filter(|fix| !fix.is_safe()));
                if is_next && !fixes.is_empty() {
                    break;
                }
            }
        }
        Ok(Proposal { before, after: measure.summary, fixes })
    }

    /// One fix can uncover or clear the way for another, so ideas are gathered anew each time, and
    /// those set aside get another try once the rest are done.
    fn next_safe(&self, stage: &Stage<'a>, tried: &mut BTreeSet<String>) -> Result<Option<(Fix, Stage<'a>)>, Error> {
        let assessment = stage.loaded.assess(self.preferences);
        let measure = Measure::of(&assessment);
        let mut ideas: Vec<_> = self.ideas(&assessment).filter(|idea| idea.caution.is_none()).collect();
        ideas.sort_by_cached_key(|idea| tried.contains(&idea.id()));
        for idea in ideas {
            match self.try_out(&idea, stage, &measure)? {
                Some((fix, next)) if fix.is_safe() => return Ok(Some((fix, next))),
                _ => tried.insert(idea.id()),
            };
        }
        Ok(None)
    }

    fn ideas<'i>(&self, assessment: &'i Assessment) -> impl Iterator<Item = Idea<'i>> {
        let all =
            repairs::ideas(assessment).into_iter().chain(offers::ideas(assessment)).chain(listing::ideas(assessment));
        all.filter(|idea| {
            let is_asked_for = self.only.is_empty() || self.only.contains(&idea.rule.name);
            let is_answered = self.wanted.skip.iter().any(|skipped| skipped == idea.kind || *skipped == idea.id());
            is_asked_for && !is_answered && !assessment.loaded.policy.disables(idea.rule)
        })
    }

    fn try_out(&self, idea: &Idea, stage: &Stage<'a>, before: &Measure) -> Result<Option<(Fix, Stage<'a>)>, Error> {
        // Through a link, a new file could land anywhere.
        let is_real =
            |path: &Utf8Path| path.ancestors().all(|part| !matches!(self.loader.fs.stat(part), Stat::Link(_)));
        let is_allowed =
            |edit: &Edit| is_real(&edit.path) && (self.wanted.outside || stage.loaded.site.owns(&edit.path));
        let Some(edits) = (idea.edits)(&Workspace(&stage.fs)).filter(|edits| edits.iter().all(is_allowed)) else {
            return Ok(None);
        };
        let mut fs = stage.fs.clone();
        edits.iter().for_each(|edit| fs.apply(edit));
        let next = self.stage(fs, stage.record.clone())?;
        let after = Measure::of(&next.loaded.assess(self.preferences));
        let cautions: Vec<_> = idea.caution.map(str::to_owned).into_iter().chain(after.side_effects(before)).collect();
        let (before, after) = (&before.summary.totals, &after.summary.totals);
        let fix = Fix {
            id: idea.id(),
            kind: idea.kind.to_owned(),
            rule: idea.rule.name.to_owned(),
            title: idea.title.clone(),
            caution: (!cautions.is_empty()).then(|| cautions.join(" ")),
            saves_tokens: delta(after.always_tokens, before.always_tokens),
            saves_ondemand_tokens: delta(after.ondemand_tokens, before.ondemand_tokens),
            edits,
            relies_on: Vec::new(),
        };
        Ok(Some((fix, next)))
    }

    fn stage(&self, fs: Overlay<'a>, mut record: Record) -> Result<Stage<'a>, Error> {
        record.revalidate(&fs);
        let loaded =
            Loader { fs: &fs, cache: self.loader.cache }.load(self.launch, Viewpoint::Personal, &mut record)?;
        Ok(Stage { fs, record, loaded })
    }
}
