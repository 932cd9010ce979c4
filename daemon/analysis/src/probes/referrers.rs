//! What refers to a skill, an agent, a tool, a server or a plugin, and so would miss it.
//!
//! Bodies are not kept in memory, so this reads the files again. A wrong yes only keeps a thing switched on.

use aho_corasick::AhoCorasick;
use camino::Utf8Path;
use ctxc_common::pattern;
use ctxc_project::claude::permission_rule::PermissionList;
use ctxc_project::fs::{FileSystem, MAX_BYTES};
use ctxc_project::load::Loaded;
use ctxc_project::window::entries::WindowEntry;
use ctxc_proto::context::Load;
use ctxc_proto::entry::Kind;
use ctxc_syntax::text::source::decoded;
use rustc_hash::FxHashSet;

/// How much text on each side can mark a word as a name, in bytes.
const SURROUNDINGS: usize = 40;

/// A name to look for.
#[derive(Clone, Copy)]
pub(crate) enum Name<'a> {
    /// The name of a skill, an agent or a tool. One like `review` is also a plain word, and must be set apart as a name.
    Callable(&'a str),
    /// The name of a server or a plugin. Any mention counts.
    Product(&'a str),
}

impl Name<'_> {
    /// The name without its plugin or folder, which text may leave out.
    fn own_part(&self) -> &str {
        let (Self::Callable(name) | Self::Product(name)) = self;
        name.rsplit(':').next().unwrap_or(name)
    }

    /// Whether the name's letters, between these two texts, stand for the thing of that name.
    fn is_meant(&self, before: &str, after: &str) -> bool {
        // In a tool's name, two underscores stand around the name of its server.
        let starts = !before.ends_with(is_word_part) || before.ends_with("__");
        let ends = !after.starts_with(is_word_part) || after.starts_with("__");
        if !starts || !ends {
            return false;
        }
        match self {
            Self::Product(_) => true,
            Self::Callable(_) => !is_plain_word(self.own_part()) || is_set_apart(before, after),
        }
    }
}

fn is_word_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_')
}

fn is_plain_word(name: &str) -> bool {
    !pattern!(r"[-_0-9]|[a-z][A-Z]|[^\x00-\x7f]").is_match(name)
}

/// Whether the texts on each side of a word mark it as a name.
fn is_set_apart(before: &str, after: &str) -> bool {
    let lead = pattern!(
        r"(?i)(?:(?:^|[^\w/.])/|\w:|@(?:agent-)?|\b(?:skills|commands|agents)/|\b(?:skill|agent|task)\(",
        r#"|\b(?:skill|command|agent|subagent(?:_type)?|tool)s?["']? ?[:=] ?(?:[\w()\[, "'-]*[\[, "'])?)$"#,
    );
    let noun =
        pattern!(r"(?i)^[`*]* ?(?:(?:skill|command|(?:sub)?agent|tool)\b|スキル|エージェント|스킬|에이전트|技能)");
    let is_quoted = ['`', '"', '\''].into_iter().any(|mark| before.ends_with(mark) && after.starts_with(mark));
    let is_item = before.trim_end_matches(' ').ends_with(['-', '|', '^']) && after.starts_with(['\r', '\n', '|']);
    lead.is_match(before) || noun.is_match(after) || is_quoted || is_item
}

/// For each name, the files that have it, in the order of `entries` and then the settings. A thing's own file counts.
pub(crate) fn find<'a>(
    loaded: &'a Loaded,
    entries: impl IntoIterator<Item = &'a WindowEntry<'a>>,
    fs: &dyn FileSystem,
    names: &[Name],
) -> Vec<Vec<&'a Utf8Path>> {
    if names.is_empty() {
        return Vec::new();
    }
    let Ok(automaton) = AhoCorasick::builder().ascii_case_insensitive(true).build(names.iter().map(Name::own_part))
    else {
        return vec![Vec::new(); names.len()];
    };
    let mut search = ReferrerSearch { names, automaton, referrers: vec![Vec::new(); names.len()] };
    let mut seen = FxHashSet::default();
    for entry in entries {
        // Memory tells what happened, and calls for nothing.
        if entry.load == Load::Never || entry.kind == Kind::Memory {
            continue;
        }
        if let Some(file) = entry.file
            && seen.insert(&file.real)
        {
            search.look_in(&file.path, &decoded(&fs.read(&file.real, MAX_BYTES).unwrap_or_default()));
        }
    }
    for (file, value) in values_of_settings(loaded) {
        search.look_in(file, &format!("`{value}`"));
    }
    search.referrers
}

struct ReferrerSearch<'a, 'n> {
    names: &'n [Name<'n>],
    automaton: AhoCorasick,
    /// For each of the names, the files that have it so far.
    referrers: Vec<Vec<&'a Utf8Path>>,
}

impl<'a> ReferrerSearch<'a, '_> {
    fn look_in(&mut self, file: &'a Utf8Path, text: &str) {
        for found in self.automaton.find_overlapping_iter(text).filter(|found| !found.is_empty()) {
            let before = &text[text.floor_char_boundary(found.start().saturating_sub(SURROUNDINGS))..found.start()];
            let after = &text[found.end()..text.floor_char_boundary(found.end() + SURROUNDINGS)];
            let files = &mut self.referrers[found.pattern()];
            if files.last() != Some(&file) && self.names[found.pattern()].is_meant(before, after) {
                files.push(file);
            }
        }
    }
}

/// The settings that can name a thing, each with its file. A rule that denies it, or a switch, doesn't need the thing.
fn values_of_settings(loaded: &Loaded) -> impl Iterator<Item = (&Utf8Path, &str)> {
    let commands = loaded.wiring.hooks.in_session().map(|hook| (&*hook.place.path, &*hook.label));
    let matchers = loaded.wiring.hooks.events.iter().flat_map(|event| &event.groups).flat_map(|group| &group.matcher);
    let grants =
        loaded.wiring.permissions.iter().filter(|rule| rule.list != PermissionList::Deny).map(|rule| &rule.rule);
    let needs = loaded.plugins.loaded().flat_map(|plugin| &plugin.dependencies);
    let lead = loaded
        .session_agent
        .iter()
        .filter_map(|lead| Some((&*lead.chosen_at.path, &*loaded.agents[lead.position?].name)));
    commands
        .chain(matchers.chain(grants).map(|written| (&*written.place.path, &*written.text)))
        .chain(needs.map(|dependency| (&*dependency.place.path, &*dependency.name)))
        .chain(lead)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_meant(name: Name, text: &str) -> bool {
        let (before, after) = text.split_once('%').unwrap();
        name.is_meant(before, after)
    }

    #[test]
    fn a_plain_word_counts_only_where_it_is_set_apart_as_a_name() {
        let named =
            ["Run /%.", "`%`", "the % skill", "Skill(%)", "skills: [a, %]", "skills:\n  - %\n", "p:%", "% 스킬"];
        let plain = ["Please % it.", "src/%/a.rs", "## %\n", "`pre%`", "/%-all", "skills: none\nThen % it"];
        assert_eq!(named.map(|text| is_meant(Name::Callable("review"), text)), [true; 8]);
        assert_eq!(plain.map(|text| is_meant(Name::Callable("review"), text)), [false; 6]);
    }

    #[test]
    fn any_mention_of_another_name_counts() {
        assert!(is_meant(Name::Callable("p:code-review"), "Then % it."));
        assert!(is_meant(Name::Callable("WebFetch"), "Prefer %."));
        assert!(is_meant(Name::Product("sentry"), "Ask %."));
        assert!(is_meant(Name::Product("sentry"), "mcp__%__search"));
        assert!(!is_meant(Name::Product("sentry"), "A %box"));
    }
}
