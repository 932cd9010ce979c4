//! The selected output style.

use std::sync::Arc;

use ctxc_proto::context::{Kind, Scope};
use ctxc_syntax::frontmatter::{self, Frontmatter};
use ctxc_syntax::text::source::Source;
use ctxc_syntax::tokens::Tokens;
use serde::{Deserialize, Serialize};

use super::place::Place;
use super::plugins::{Plugin, PluginName, Plugins};
use super::settings::Settings;
use super::site::Site;
use super::walk::{LeftOut, Reader};
use crate::documents::{Document, Parser, Storage};
use crate::fs::Found;
use crate::window::reason;

#[derive(Serialize, Deserialize)]
pub struct StyleFile {
    name: Option<String>,
    /// Only a plugin can force one.
    pub is_forced: bool,
    pub text: String,
    pub tokens: Tokens,
}

impl Document for StyleFile {
    const STORAGE: Option<Storage<Self>> = Some(Storage::tagged(b'o', |_| false));

    fn parse(bytes: &[u8], _: &Parser) -> Self {
        let source = Source::decode(bytes);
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
    /// `None` when its plugin forces it.
    pub chosen_at: Option<Place>,
    pub scope: Scope,
    pub plugin: Option<Arc<PluginName>>,
    pub file: Found,
    pub doc: Arc<StyleFile>,
}

impl Style {
    /// A plugin that forces its style wins over the settings.
    pub fn read(reader: &mut Reader, site: &Site, settings: &Settings, plugins: &Plugins) -> Option<Self> {
        let mut of_plugins: Vec<_> = plugins.loaded().flat_map(|plugin| Self::of_plugin(reader, plugin)).collect();
        if let Some(forced) = of_plugins.iter().position(|style| style.doc.is_forced) {
            return Some(of_plugins.swap_remove(forced));
        }
        let chosen = settings.output_style()?;
        let mut styles = Vec::new();
        for (dir, scope) in site.component_dirs(reader, "output-styles", Kind::OutputStyle) {
            styles.extend(Self::all_in(reader, &dir, scope, None));
        }
        styles.append(&mut of_plugins);
        let ignores_case = |style: &Self| style.scope == Scope::User && reader.claude().own_styles_ignore_case;
        let exact = styles.iter().position(|style| style.name == chosen.value);
        let loose =
            || styles.iter().position(|style| ignores_case(style) && style.name.eq_ignore_ascii_case(chosen.value));
        if let Some(position) = exact.or_else(loose) {
            return Some(Self { chosen_at: Some(chosen.place()), ..styles.swap_remove(position) });
        }
        let Self { name, scope, plugin, file, .. } =
            styles.into_iter().find(|style| style.may_be_meant_by(chosen.value))?;
        let (reason, setting) = (reason::style_misnamed(&name, chosen.value), Some(chosen.place()));
        reader.left_out.push(LeftOut { file, role: (Kind::OutputStyle, scope), name, plugin, reason, setting });
        None
    }

    pub fn of_plugin(reader: &mut Reader, plugin: &Plugin) -> Vec<Self> {
        let places = plugin.parts.styles.iter();
        places.flat_map(|place| Self::all_in(reader, place, Scope::Plugin, Some(&plugin.name))).collect()
    }

    fn all_in(reader: &mut Reader, dir: &Found, scope: Scope, plugin: Option<&Arc<PluginName>>) -> Vec<Self> {
        let role = (Kind::OutputStyle, scope);
        let files = reader.markdown_below(dir, role);
        let style = |file: Found| {
            let doc = reader.document::<StyleFile>(&file, role)?;
            let name = doc.name.as_deref().or(file.path.file_stem())?;
            let name = plugin.map_or_else(|| name.to_owned(), |plugin| format!("{}:{name}", plugin.prefix));
            Some(Self { name, chosen_at: None, scope, plugin: plugin.cloned(), file, doc })
        };
        files.into_iter().filter_map(style).collect()
    }

    fn may_be_meant_by(&self, chosen: &str) -> bool {
        let chosen = chosen.rsplit(':').next().unwrap_or(chosen);
        let mut names = self.doc.name.as_deref().into_iter().chain(self.file.path.file_stem());
        names.any(|name| name.eq_ignore_ascii_case(chosen))
    }
}
