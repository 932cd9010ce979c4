//! One more entry in a settings file, with every other byte as it is.

use ctxc_common::project::CLAUDE_DIR;
use ctxc_project::fs::Found;
use ctxc_proto::entry::Scope;
use ctxc_syntax::json::edit::secrets::has_secret;
use ctxc_syntax::json::edit::{JsonCursor, JsonDocument, NewJson, edited};
use ctxc_syntax::text::splice::Splice;

use super::editor::Editor;
use super::file_edit::FileEdit;

/// One of the two settings files in the launch directory.
#[derive(Clone, Copy)]
pub(crate) enum SettingsOwner {
    Team,
    User,
}

/// A value to put under some keys. A list adds its items to a list that is there, and any other value replaces the old
/// one.
pub(crate) struct SettingsChange<'a> {
    pub keys: Vec<&'a str>,
    pub value: NewJson<'static>,
}

impl<'a> SettingsChange<'a> {
    pub fn override_skill(name: &'a str, value: &str) -> Self {
        Self { keys: vec!["skillOverrides", name], value: value.into() }
    }

    /// Returns the edit, or `None` for a file that Claude Code ignores and for a file with a secret.
    pub fn in_settings(self, whose: SettingsOwner, editor: &Editor) -> Option<FileEdit> {
        let (name, scope) = match whose {
            SettingsOwner::Team => ("settings.json", Scope::Project),
            SettingsOwner::User => ("settings.local.json", Scope::Local),
        };
        let path = editor.loaded.site.dir.real.join(CLAUDE_DIR).join(name);
        if editor.is_free(&path) {
            return Some(FileEdit::Create { text: self.applied_to("{}\n")?, path, source: None });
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
        let keys =
            if matches!(self.value, NewJson::List(_)) { &self.keys[..] } else { &self.keys[..self.keys.len() - 1] };
        JsonDocument::parse(text)
            .is_some_and(|document| document.root().under(keys).and_then(|part| part.child(0)).is_some())
    }
}

fn set<'d>(part: JsonCursor<'d>, keys: &[&str], value: NewJson<'d>) -> Option<Splice> {
    let Some((key, inner)) = keys.split_first() else {
        return match value {
            NewJson::List(items) if part.is_list() => Some(part.extended(items)),
            NewJson::List(_) => None,
            value => Some(part.replaced_by(value)),
        };
    };
    if let Some(known) = part.get(key) {
        return set(known, inner, value);
    }
    let value = inner.iter().rfold(value, |value, key| NewJson::object([NewJson::member(key, value)]));
    if !part.is_object() {
        return None;
    }
    Some(part.extended(vec![NewJson::member(key, value)]))
}
