//! What Claude Code demands of an MCP server. It skips one that doesn't fit, and starts the others.

use ctxc_syntax::json::JsonNode;
use ctxc_syntax::json::shape::{
    BadValue, Flaw, JsonStep, NUMBER, Shape, ShapeField, TEXT, TEXTS, WantedShape, one_of, optional, required,
};

const TIMEOUT: ShapeField = optional("timeout", &NUMBER);
const LOCAL: &[ShapeField] = &[
    required("command", &Shape::Text(|command| !command.is_empty(), r#""…""#)),
    optional("args", &TEXTS),
    optional("env", &Shape::Map(&TEXT)),
    TIMEOUT,
];
const REMOTE: &[ShapeField] = &[required("url", &TEXT), optional("headers", &Shape::Map(&TEXT)), TIMEOUT];
const HTTP: Shape = one_of("http");
const TYPED: Shape = Shape::Tagged(
    "type",
    &[("stdio", LOCAL), ("http", REMOTE), ("sse", REMOTE), ("ws", REMOTE), ("streamable-http", REMOTE)],
);
/// The keys that hold an address. Only other programs know the last two.
const ADDRESS_KEYS: [&str; 3] = ["url", "serverUrl", "httpUrl"];

/// Returns the first value that makes Claude Code skip the server.
pub fn bad_value(server: &JsonNode) -> Option<BadValue> {
    let has_type = server.get("type").is_some();
    let has_address = ADDRESS_KEYS.iter().any(|key| server.get(key).is_some());
    if has_address && !has_type && server.get("command").is_none() {
        return Some(BadValue {
            way: vec![JsonStep::Key("type".to_owned())],
            flaw: Flaw::Missing(WantedShape::Value(&HTTP)),
        });
    }
    let shape = if has_type { &TYPED } else { &Shape::Object(LOCAL) };
    shape.bad_values(server).into_iter().next()
}
