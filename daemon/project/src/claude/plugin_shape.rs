//! The values that make Claude Code refuse a plugin's manifest, a marketplace or one of its entries.

use ctxc_syntax::json::JsonNode;
use ctxc_syntax::json::shape::Shape::{self, Bool, Either, List, Map, Object, Only, Text};
use ctxc_syntax::json::shape::{OBJECT, TEXT, TEXTS, URL, one_of, optional, required};

use super::hook_shape::HOOKS;
use super::marketplace_name;

const NAME: Shape = Text(|name| !name.is_empty() && !name.contains(' '), r#""my-name""#);
const MARKETPLACE_NAME: Shape = Text(marketplace_name::is_allowed, r#""my-marketplace""#);
const PATH: Shape = Text(|path| path.starts_with("./"), r#""./…""#);
const PATH_OR_ROOT: Shape = Text(|path| path.starts_with("./") || path == ".", r#""./…""#);
const MARKDOWN: Shape = Text(|path| path.starts_with("./") && path.ends_with(".md"), r#""./….md""#);
const JSON: Shape = Text(is_json_path, r#""./….json""#);
const BUNDLE_OR_JSON: Shape =
    Text(|path| path.ends_with(".mcpb") || path.ends_with(".dxt") || is_json_path(path), r#""./….json""#);

fn is_json_path(path: &str) -> bool {
    path.starts_with("./") && path.ends_with(".json")
}

const COMMAND: Shape = Shape::Checked(
    |command| command.get("source").is_some() != command.get("content").is_some(),
    r#"{"source": …} | {"content": …}"#,
    &Object(&[optional("source", &PATH), optional("content description", &TEXT)]),
);
const SERVERS: Shape = Map(&Only(|server| server.get("type").is_none(), &Object(&[required("command", &TEXT)])));
const LANGUAGE_SERVERS: Shape = Map(&Object(&[required("command", &TEXT), required("extensionToLanguage", &OBJECT)]));
const OPTION: Shape =
    Object(&[required("type", &one_of("string number boolean directory file")), required("title description", &TEXT)]);
const DEPENDENCY: Shape = Either(&[TEXT, Object(&[required("name", &TEXT)])]);

/// What a manifest and a marketplace's entry can both hold.
pub const MANIFEST: Shape = Object(&[
    required("name", &NAME),
    optional("version", &TEXT),
    optional("defaultEnabled", &Bool),
    optional("skills", &Either(&[List(&PATH_OR_ROOT), PATH_OR_ROOT])),
    optional("commands", &Either(&[List(&PATH), PATH, Map(&COMMAND)])),
    optional("agents", &Either(&[List(&MARKDOWN), MARKDOWN])),
    optional("outputStyles themes workflows", &Either(&[List(&PATH), PATH])),
    optional("hooks", &Either(&[JSON, HOOKS, List(&Either(&[JSON, HOOKS]))])),
    optional("mcpServers", &Either(&[BUNDLE_OR_JSON, SERVERS, List(&Either(&[BUNDLE_OR_JSON, SERVERS]))])),
    optional("lspServers", &Either(&[JSON, LANGUAGE_SERVERS, List(&Either(&[JSON, LANGUAGE_SERVERS]))])),
    optional("monitors", &Either(&[JSON, List(&OBJECT)])),
    optional("channels", &List(&Object(&[required("server", &TEXT)]))),
    optional("dependencies", &List(&DEPENDENCY)),
    optional("userConfig", &Map(&OPTION)),
    optional("settings", &OBJECT),
]);

/// A manifest with a wrong value for these keys loads all the same.
const ABOUT: Shape = Object(&[
    optional("category description displayName license repository", &TEXT),
    optional("keywords tags", &TEXTS),
    optional("author", &Object(&[required("name", &TEXT)])),
    optional("homepage", &URL),
    optional("strict", &Bool),
]);

const SOURCE: Shape = Object(&[required("source", &Either(&[PATH_OR_ROOT, Object(&[required("source", &TEXT)])]))]);
const NAMED_SOURCE: Shape = Object(&[required("source", &Either(&[TEXT, OBJECT]))]);

pub const MARKETPLACE: Shape = Shape::All(&[
    Object(&[
        required("name", &MARKETPLACE_NAME),
        required("owner", &Object(&[required("name", &TEXT)])),
        required("plugins", &List(&Shape::All(&[MANIFEST, ABOUT]))),
    ]),
    Only(has_plugin_root, &Object(&[optional("plugins", &ENTRIES_BY_NAME)])),
    Only(|marketplace| !has_plugin_root(marketplace), &Object(&[optional("plugins", &ENTRIES_BY_PATH)])),
]);

const ENTRIES_BY_NAME: Shape = Only(JsonNode::is_list, &List(&Only(JsonNode::is_object, &NAMED_SOURCE)));
const ENTRIES_BY_PATH: Shape = Only(JsonNode::is_list, &List(&Only(JsonNode::is_object, &SOURCE)));

/// With a `pluginRoot`, a source can be the bare name of a folder.
fn has_plugin_root(marketplace: &JsonNode) -> bool {
    marketplace.get("metadata").and_then(|metadata| metadata.get("pluginRoot")).is_some_and(JsonNode::is_string)
}
