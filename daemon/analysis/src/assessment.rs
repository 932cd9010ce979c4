//! A loaded context, counted and judged for one model.

use std::collections::BTreeMap;

use camino::Utf8Path;
use ctxc_proto::context::{self, Context, Load};
use ctxc_proto::language::Language;
use ctxc_proto::report::{Outcome, Severity};
use ctxc_proto::request::DISABLE_1M_CONTEXT;
use ctxc_proto::summary::{Summary, Totals};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::fs::FileSystem;
use crate::load::Loaded;
use crate::load::entries::Entry;
use crate::load::listing::Listing;
use crate::model::{Basis, Family, Preferences};
use crate::parse::MAX_BYTES;
use crate::parse::frontmatter;
use crate::parse::source::{Lines, Source};
use crate::plan;
use crate::project::LoadedProject;
use crate::rules::policy::Policy;
use crate::rules::{self, Class, Draft, Rule, Saving, Subject, Verdict, lost_files, lost_text};

const GRADES: [(usize, &str); 6] = [(90, "A"), (80, "A-"), (70, "B+"), (60, "B"), (50, "C"), (40, "D")];

pub struct Assessment<'a> {
    pub(crate) loaded: &'a Loaded,
    pub(crate) policy: &'a Policy,
    pub(crate) basis: Basis,
    pub(crate) listing: Listing<'a>,
    pub(crate) entries: Vec<Entry<'a>>,
    always_tokens: usize,
    /// In the order of [`rules::ALL`].
    pub(crate) verdicts: Vec<(&'static Rule, Verdict)>,
}

impl LoadedProject {
    pub fn assess(&self, preferences: &Preferences) -> Assessment<'_> {
        let values = &self.loaded.settings.values;
        let basis = Basis::new(preferences, values.model.as_deref(), values.is_on(DISABLE_1M_CONTEXT));
        let listing = Listing::fit(&self.loaded, &basis);
        let entries = self.loaded.entries(&listing);
        let always_tokens = total(&entries, Load::Always, basis.family);
        let mut assessment = Assessment {
            loaded: &self.loaded,
            policy: &self.policy,
            entries,
            always_tokens,
            basis,
            listing,
            verdicts: Vec::new(),
        };
        let judge = |rule: &&'static Rule| {
            (
                *rule,
                if self.policy.disables(rule) {
                    Verdict::switched_off()
                } else {
                    (rule.run)(&assessment.subject(rule))
                },
            )
        };
        assessment.verdicts = rules::ALL.iter().map(judge).collect();
        assessment
    }
}

impl<'a> Assessment<'a> {
    pub(crate) fn subject(&self, rule: &'static Rule) -> Subject<'_> {
        Subject {
            loaded: self.loaded,
            policy: self.policy,
            listing: &self.listing,
            family: self.basis.family,
            always_tokens: self.always_tokens,
            rule,
        }
    }

    pub(crate) fn drafts_of(&self, wanted: &Rule) -> &[Draft] {
        self.verdicts.iter().find(|(rule, _)| rule.name == wanted.name).map_or(&[], |(_, verdict)| &verdict.findings)
    }

    /// Every finding, less those that a more exact rule also makes.
    pub(crate) fn drafts(&self) -> impl Iterator<Item = (&'static Rule, &Draft)> {
        self.verdicts.iter().flat_map(|(rule, verdict)| {
            let others = || rule.yields_to.iter().flat_map(|other| self.drafts_of(other));
            // References are told apart by message; anything else is one fault per file or folder.
            let by_message = matches!(rule.check(), Some(20 | 25));
            let covered: FxHashSet<_> =
                others().filter(|_| !by_message).flat_map(|other| other.path.ancestors()).collect();
            let repeated: FxHashSet<_> =
                others().filter(|_| by_message).map(|other| (&other.path, other.message.in_english())).collect();
            let is_covered = move |draft: &Draft| {
                covered.contains(&*draft.path) || repeated.contains(&(&draft.path, draft.message.in_english()))
            };
            verdict.findings.iter().filter(move |draft| !is_covered(draft)).map(|draft| (*rule, draft))
        })
    }

    pub(crate) fn silent_failures(&self) -> impl Iterator<Item = (&'static Rule, &Draft)> {
        let failures =
            self.verdicts.iter().filter(|(rule, _)| rule.class == Class::Silent && rule.severity != Severity::Info);
        failures.flat_map(|(rule, verdict)| verdict.findings.iter().map(|draft| (*rule, draft)))
    }

    fn loading(&self, load: Load) -> impl Iterator<Item = &Entry<'a>> {
        self.entries.iter().filter(move |entry| entry.load == load)
    }

    pub fn summary(&self) -> Summary {
        let count = |outcome| self.verdicts.iter().filter(|(_, verdict)| verdict.outcome == outcome).count();
        let (pass, warn, fail) = (count(Outcome::Pass), count(Outcome::Warn), count(Outcome::Fail));
        let score = (pass * 100 + warn * 50).checked_div(pass + warn + fail).unwrap_or(100);
        let (always_tokens, ondemand_tokens) =
            (self.always_tokens, total(&self.entries, Load::OnDemand, self.basis.family));
        let unreadable = [&lost_files::FILE_UNREADABLE, &lost_files::FILE_TOO_LARGE, &lost_text::BAD_ENCODING];
        Summary {
            project: self.loaded.site.dir.real.clone(),
            configured: self.loaded.is_configured(),
            totals: Totals {
                score,
                grade: GRADES.iter().find(|(floor, _)| score >= *floor).map_or("F", |(_, grade)| grade).to_owned(),
                always_tokens,
                ondemand_tokens,
                total_tokens: always_tokens + ondemand_tokens,
                pass,
                warn,
                fail,
                saveable_tokens: saveable(self.drafts().map(|(_, draft)| draft)).min(always_tokens),
            },
            always_files: self.loading(Load::Always).count(),
            ondemand_files: self.loading(Load::OnDemand).count(),
            silent_failures: self.silent_failures().count(),
            unreadable_files: unreadable.into_iter().map(|rule| self.drafts_of(rule).len()).sum(),
            plan: self.basis.plan,
            plan_source: self.basis.plan_source,
            cost: plan::cost(self.basis.plan, always_tokens),
            thresholds: plan::thresholds(self.basis.plan),
            model: self.basis.model.clone(),
            window: self.basis.window,
            estimated: self.basis.family == Family::Older,
        }
    }

    /// With a file system, each entry also gets its text.
    pub fn context(&self, language: Language, text_from: Option<&dyn FileSystem>) -> Context {
        let describe = |entry: &Entry| context::Entry {
            kind: entry.kind,
            name: entry.name.map_or_else(|| self.loaded.site.show(entry.path), str::to_owned),
            path: entry.path.to_owned(),
            scope: entry.scope,
            load: entry.load,
            tokens: entry.tokens.of(self.basis.family),
            reason: entry.reason.in_language(language),
            imported_by: entry.imported_by.to_vec(),
            text: text_from.map(|fs| entry.text.map_or_else(|| body(fs, entry.real), str::to_owned)),
        };
        Context { summary: self.summary(), entries: self.entries.iter().map(describe).collect() }
    }
}

fn total(entries: &[Entry], load: Load, family: Family) -> usize {
    entries.iter().filter(|entry| entry.load == load).map(|entry| entry.tokens.of(family)).sum()
}

fn body(fs: &dyn FileSystem, path: &Utf8Path) -> String {
    let bytes = fs.read(path, MAX_BYTES).unwrap_or_default();
    let text = Source::decode(&bytes).text;
    text[frontmatter::body_start(&text)..].trim().to_owned()
}

/// Always-on tokens that the findings would save, each token counted once.
pub(crate) fn saveable<'d>(drafts: impl Iterator<Item = &'d Draft>) -> usize {
    let mut drafts: Vec<_> = drafts.filter(|draft| draft.saving.always_on() > 0).collect();
    drafts.sort_by_key(|draft| std::cmp::Reverse(draft.saving.always_on()));
    // For each file, the last line of what is counted by its first.
    let mut taken = FxHashMap::<&str, BTreeMap<usize, usize>>::default();
    let (mut placed, mut anywhere) = (0, 0);
    for draft in drafts {
        let lines = match draft.saving {
            Saving::Lines(_) => draft.lines,
            Saving::File(_) => Lines { first: 1, last: usize::MAX },
            saving => {
                anywhere = saving.always_on().max(anywhere);
                continue;
            }
        };
        let in_file = taken.entry(draft.path.as_str()).or_default();
        if in_file.range(..=lines.last).next_back().is_none_or(|(_, last)| *last < lines.first) {
            in_file.insert(lines.first, lines.last);
            placed += draft.saving.always_on();
        }
    }
    placed.max(anywhere)
}
