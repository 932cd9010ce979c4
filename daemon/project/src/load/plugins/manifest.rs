//! What defines a plugin: its `plugin.json`, and its entry in a marketplace.

use ctxc_syntax::json::shape::Misfit;
use serde_json::Value;

use crate::claude::{ClaudeCode, hook_shape, plugin_shape};
use crate::documents::json::Schema;
use crate::load::hooks;
use crate::load::wiring::servers;

pub const MANIFEST: &str = ".claude-plugin/plugin.json";

pub(super) const HOOKS_FILE: &str = "hooks/hooks.json";

pub(super) struct ManifestSchema;

impl Schema for ManifestSchema {
    fn keeps(keys: &[&str]) -> bool {
        matches!(
            keys,
            ["name" | "version" | "skills" | "commands" | "agents" | "outputStyles" | "workflows" | "hooks"]
                | ["commands", _, "source" | "content" | "description"]
                | ["dependencies"]
                | ["dependencies", "name" | "marketplace" | "version"]
                | ["settings", "agent"]
                | ["mcpServers"]
        ) || hooks::keeps(keys)
            || servers::keeps(keys)
    }

    fn misfits(manifest: &Value, _: &ClaudeCode) -> Vec<Misfit> {
        plugin_shape::MANIFEST.misfits(manifest)
    }
}

pub struct HooksSchema;

impl Schema for HooksSchema {
    fn keeps(keys: &[&str]) -> bool {
        hooks::keeps(keys)
    }

    fn misfits(hooks: &Value, _: &ClaudeCode) -> Vec<Misfit> {
        hook_shape::misfits(hooks)
    }
}

/// The `settings.json` in a plugin's root.
pub(super) struct DefaultsSchema;

impl Schema for DefaultsSchema {
    fn keeps(keys: &[&str]) -> bool {
        keys == ["agent"]
    }
}
