//! One more entry in a settings file, with every other byte as it is.

use ctxc_common::project::CLAUDE_DIR;
use ctxc_project::fs::Found;
use ctxc_proto::context::Scope;
use ctxc_syntax::json::edit::secrets::has_secret;
use ctxc_syntax::json::edit::{Document, New, Part, edited};
use ctxc_syntax::text::splice::Splice;

use super::editor::Editor;
use super::file_edit::Edit;

/// One of the two settings files in the launch directory.
#[derive(Clone, Copy)]
pub(crate) enum Whose {
    Team,
    User,
}

/// A value to put under some keys. A list adds its items to a list that is there, and any other value replaces the old
/// one.
pub(crate) struct Change<'a> {
    pub keys: Vec<&'a str>,
    pub value: New<'static>,
}

impl<'a> Change<'a> {
    pub fn override_skill(name: &'a str, value: &str) -> Self {
        Self { keys: vec!["skillOverrides", name], value: value.into() }
    }

    /// Returns the edit, or `None` for a file that Claude Code ignores and for a file with a secret.
    pub fn in_settings(self, whose: Whose, editor: &Editor) -> Option<Edit> {
        let (name, scope) = match whose {
            Whose::Team => ("settings.json", Scope::Project),
            Whose::User => ("settings.local.json", Scope::Local),
        };
        let path = editor.loaded.site.dir.real.join(CLAUDE_DIR).join(name);
        if editor.is_free(&path) {
            return Some(Edit::Create { text: self.applied_to("{}\n")?, path, source: None });
        }
        let is_read = editor.loaded.settings.files().any(|(read, _)| read == scope);
        let text = editor.text(&path)?;
        let before = text.body();
        if !is_read || has_secret(before) {
            return None;
        }
        let has_neighbours = self.has_neighbours_in(before);
        let after = self.applied_to(before)?;
        // Entries beside others can be added at once. Any other change claims the whole file, or two would add the same key.
        let splice = if has_neighbours { Splice::between(before, &after) } else { Splice::new(0..before.len(), after) };
        editor.splice(&Found::real_file(&path), [splice])
    }

    fn applied_to(self, text: &str) -> Option<String> {
        edited(text, |top| Some(vec![set(top, &self.keys, self.value)?]))
    }

    /// Whether the list or object that the change adds to has an entry already.
    fn has_neighbours_in(&self, text: &str) -> bool {
        let keys = if matches!(self.value, New::List(_)) { &self.keys[..] } else { &self.keys[..self.keys.len() - 1] };
        Document::parse(text)
            .is_some_and(|document| document.root().under(keys).and_then(|part| part.child(0)).is_some())
    }
}

fn set<'d>(part: Part<'d>, keys: &[&str], value: New<'d>) -> Option<Splice> {
    let Some((key, inner)) = keys.split_first() else {
        return match value {
            New::List(items) if part.is_list() => Some(part.extended(items)),
            New::List(_) => None,
            value => Some(part.replaced_by(value)),
        };
    };
    if let Some(known) = part.get(key) {
        return set(known, inner, value);
    }
    let value = inner.iter().rfold(value, |value, key| New::object([New::member(key, value)]));
    if !part.is_object() {
        return None;
    }
    Some(part.extended(vec![New::member(key, value)]))
}
