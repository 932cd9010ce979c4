//! `.ctxc.toml`: a project's budgets and exceptions.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;

use super::Error;
use super::site::Site;
use crate::fs::{Fault, Files};
use crate::parse::PlainText;
use crate::rules::{self, Rule};

const FILE: &str = ".ctxc.toml";
const FORMAT: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PolicyFile {
    version: Option<u32>,
    budget: Budget,
    disable: Vec<Selector>,
    disable_for: BTreeMap<String, Vec<Selector>>,
    external: Vec<String>,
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
    disabled: Vec<&'static str>,
    disabled_for: Vec<(GlobMatcher, Vec<&'static str>)>,
    /// The folder that the globs start from.
    base: Utf8PathBuf,
}

impl Policy {
    /// The nearest file from the launch directory up to the repository root.
    pub fn read(files: &mut Files, site: &Site) -> Result<Self, Error> {
        for dir in site.upward.iter().take_while(|dir| site.contains(&dir.real)) {
            let parsed = match files.find_in(dir, FILE).and_then(|file| files.document::<PlainText>(&file)) {
                Ok(text) => Self::parse(&text.0, &dir.real),
                Err(Fault::Absent) => continue,
                Err(Fault::Io(kind)) => Err(kind.to_string()),
                Err(_) => Err("it is not a readable file".to_owned()),
            };
            return parsed.map_err(|cause| Error(format!("{}: {}", dir.path.join(FILE), cause.trim_end())));
        }
        Ok(Self::default())
    }

    fn parse(text: &str, base: &Utf8Path) -> Result<Self, String> {
        let file: PolicyFile = toml::from_str(text).map_err(|error| error.to_string())?;
        if let Some(version) = file.version.filter(|&version| version > FORMAT) {
            return Err(format!("version {version} needs a newer ctxc"));
        }
        if file.budget.min_score > Some(100) {
            return Err("budget.min_score must be from 0 to 100".to_owned());
        }
        let for_path = |(pattern, selectors): (&String, &Vec<Selector>)| {
            let glob = GlobBuilder::new(pattern.trim_start_matches("./").trim_end_matches('/'))
                .literal_separator(true)
                .build();
            Ok((glob.map_err(|error| error.to_string())?.compile_matcher(), rule_names(selectors)?))
        };
        Ok(Self {
            disabled: rule_names(&file.disable)?,
            disabled_for: file.disable_for.iter().map(for_path).collect::<Result<_, String>>()?,
            external: file.external.iter().map(|name| name.trim_start_matches('/').to_owned()).collect(),
            budget: file.budget,
            base: base.to_owned(),
        })
    }

    pub fn disables(&self, rule: &Rule) -> bool {
        self.disabled.contains(&rule.name)
    }

    /// A pattern that matches a folder covers all that is in it.
    pub fn exempts(&self, rule: &Rule, path: &Utf8Path) -> bool {
        self.disabled_for.iter().filter(|(_, names)| names.contains(&rule.name)).any(|(glob, _)| {
            path.strip_prefix(&self.base).is_ok_and(|relative| relative.ancestors().any(|part| glob.is_match(part)))
        })
    }
}

fn rule_names(selectors: &[Selector]) -> Result<Vec<&'static str>, String> {
    let name = |selector: &Selector| match selector {
        Selector::Name(name) => rules::find(name),
        Selector::Check(id) => rules::find(&id.to_string()),
    };
    selectors.iter().map(|selector| name(selector).map(|rule| rule.name).map_err(|error| error.0)).collect()
}
