//! Output styles.

use std::sync::Arc;

use ctxc_proto::entry::Scope;
use ctxc_syntax::frontmatter::{self, Frontmatter};
use ctxc_syntax::text::source::SourceText;
use ctxc_syntax::tokens::Tokens;
use serde::{Deserialize, Serialize};

use super::owner::PluginName;
use super::place::Place;
use crate::documents::{Document, Parser, Storage};
use crate::fs::Found;

#[derive(Serialize, Deserialize)]
pub struct StyleFile {
    pub(crate) name: Option<String>,
    /// Whether the style asks to be used in every session. Only a plugin's style can.
    pub is_forced: bool,
    pub text: String,
    pub tokens: Tokens,
}

impl Document for StyleFile {
    const STORAGE: Option<Storage<Self>> = Some(Storage::tagged(b'o', |_| false));

    fn parse(bytes: &[u8], _: &Parser) -> Self {
        let source = SourceText::decode(bytes);
        let text = source.text[frontmatter::body_start(&source.text)..].trim();
        let frontmatter = Frontmatter::parse(&source);
        Self {
            name: frontmatter.scalar("name").map(str::to_owned),
            is_forced: frontmatter.is_true("force-for-plugin"),
            tokens: Tokens::count(text),
            text: text.to_owned(),
        }
    }
}

pub struct Style {
    pub name: String,
    /// The `outputStyle` setting. `None` when a plugin forces the style.
    pub chosen_at: Option<Place>,
    pub scope: Scope,
    pub plugin: Option<Arc<PluginName>>,
    pub file: Found,
    pub doc: Arc<StyleFile>,
}
