//! `.ctxc.toml`: a project's budgets, severities and exceptions.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_project::documents::{Files, PlainText};
use ctxc_project::error::Error;
use ctxc_project::fs::ReadFault;
use ctxc_project::load::site::Site;
use ctxc_proto::rule::{RuleId, Severity};
use ctxc_syntax::globs;
use ctxc_syntax::text::source::excerpt;
use globset::{Glob, GlobSet};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

const FILE: &str = ".ctxc.toml";
const FORMAT: u32 = 1;

/// Finds the rule that a name or a check's number stands for.
pub(crate) type FindRule = fn(&str) -> Result<RuleId, Error>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PolicyFile {
    version: Option<u32>,
    budget: Budget,
    disable: Vec<Selector>,
    disable_for: BTreeMap<String, Vec<Selector>>,
    /// The keys are rules' names or checks' numbers.
    severity: BTreeMap<String, PolicyLevel>,
    external: Vec<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum PolicyLevel {
    Critical,
    Warning,
    Info,
    Off,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Budget {
    pub min_score: Option<usize>,
    pub max_tokens: Option<usize>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a rule name or a check number")]
enum Selector {
    Name(String),
    Check(u8),
}

#[derive(Default)]
pub(crate) struct Policy {
    pub budget: Budget,
    /// Names of skills that exist outside the repository.
    pub external: Vec<String>,
    disabled: FxHashSet<RuleId>,
    severities: FxHashMap<RuleId, Severity>,
    disabled_for: FxHashMap<RuleId, GlobSet>,
    /// The folder that the globs start from.
    base: Utf8PathBuf,
}

impl Policy {
    /// Reads the nearest file from the launch directory up to the repository root.
    pub fn read(files: &mut Files, site: &Site, find_rule: FindRule) -> Result<Self, Error> {
        for dir in site.upward.iter().take_while(|dir| site.contains(&dir.real)) {
            let file = files.find_in(dir, FILE);
            let is_link = file.as_ref().is_ok_and(|file| file.real != dir.real.join(FILE));
            let parsed = match file.and_then(|file| files.document::<PlainText>(&file)) {
                // A link can lead to any file, so nothing of it is quoted.
                Ok(text) if is_link => Self::parse(&text.0, &dir.real, find_rule)
                    .map_err(|_| "it is a link to a file with a mistake; copy that file here to see which".to_owned()),
                Ok(text) => Self::parse(&text.0, &dir.real, find_rule),
                Err(ReadFault::Absent) => continue,
                Err(ReadFault::Io(kind)) => Err(kind.to_string()),
                Err(_) => Err("it is not a readable file".to_owned()),
            };
            return parsed.map_err(|cause| Error(format!("{}: {}", dir.path.join(FILE), one_short_line(&cause))));
        }
        Ok(Self::default())
    }

    fn parse(text: &str, base: &Utf8Path, find_rule: FindRule) -> Result<Self, String> {
        let file: PolicyFile = toml::from_str(text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            format!("line {}: {}", before.matches('\n').count() + 1, error.message())
        })?;
        if let Some(version) = file.version.filter(|&version| version > FORMAT) {
            return Err(format!("version {version} needs a newer ctxc"));
        }
        if file.budget.min_score > Some(100) {
            return Err("budget.min_score must be from 0 to 100".to_owned());
        }
        let mut policy = Self {
            disabled: selected_rules(&file.disable, find_rule)?,
            disabled_for: exemptions(&file.disable_for, find_rule)?,
            severities: FxHashMap::default(),
            external: file.external.iter().map(|name| name.trim_start_matches('/').to_owned()).collect(),
            budget: file.budget,
            base: base.to_owned(),
        };
        for (name, level) in file.severity {
            policy.set_level(find_rule(&name).map_err(|error| error.0)?, level);
        }
        Ok(policy)
    }

    fn set_level(&mut self, rule: RuleId, level: PolicyLevel) {
        match level {
            PolicyLevel::Critical => _ = self.severities.insert(rule, Severity::Critical),
            PolicyLevel::Warning => _ = self.severities.insert(rule, Severity::Warning),
            PolicyLevel::Info => _ = self.severities.insert(rule, Severity::Info),
            PolicyLevel::Off => _ = self.disabled.insert(rule),
        }
    }

    /// The severity that the project has chosen for all findings of the rule.
    pub fn severity(&self, rule: &RuleId) -> Option<Severity> {
        self.severities.get(rule).copied()
    }

    pub fn disables(&self, rule: &RuleId) -> bool {
        self.disabled.contains(rule)
    }

    /// Whether `disable_for` exempts the file. A pattern that matches a folder covers all that is in it.
    pub fn exempts(&self, rule: &RuleId, path: &Utf8Path) -> bool {
        let Some(globs) = self.disabled_for.get(rule) else {
            return false;
        };
        path.strip_prefix(&self.base).is_ok_and(|relative| relative.ancestors().any(|part| globs.is_match(part)))
    }
}

/// Makes a cause safe to print. It quotes the file, which may be a stranger's.
fn one_short_line(cause: &str) -> String {
    excerpt(&cause.trim_end().replace(char::is_control, " "), 300)
}

fn exemptions(
    by_pattern: &BTreeMap<String, Vec<Selector>>,
    find_rule: FindRule,
) -> Result<FxHashMap<RuleId, GlobSet>, String> {
    if !globs::are_within_limits(by_pattern.keys().map(String::as_str)) {
        return Err(globs::LIMITS.to_owned());
    }
    let mut by_rule = FxHashMap::<_, Vec<Glob>>::default();
    for (pattern, selectors) in by_pattern {
        let glob = globs::compile(pattern.trim_start_matches("./").trim_end_matches('/'));
        let glob = glob.map_err(|error| format!("{} in `{pattern}`", error.kind()))?;
        for rule in selected_rules(selectors, find_rule)? {
            by_rule.entry(rule).or_default().push(glob.clone());
        }
    }
    let mut sets = FxHashMap::default();
    for (rule, globs) in by_rule {
        sets.insert(rule, GlobSet::new(globs).map_err(|_| "disable_for has too many patterns")?);
    }
    Ok(sets)
}

fn selected_rules(selectors: &[Selector], find_rule: FindRule) -> Result<FxHashSet<RuleId>, String> {
    let mut rules = FxHashSet::default();
    for selector in selectors {
        let rule = match selector {
            Selector::Name(name) => find_rule(name),
            Selector::Check(number) => find_rule(&number.to_string()),
        };
        rules.insert(rule.map_err(|error| error.0)?);
    }
    Ok(rules)
}
