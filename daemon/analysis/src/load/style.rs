//! The selected output style.

use std::sync::Arc;

use ctxc_proto::context::{Kind, Scope};
use serde::{Deserialize, Serialize};

use super::place::Place;
use super::plugins::Plugin;
use super::settings::Settings;
use super::site::Site;
use super::walk::Reader;
use crate::fs::Found;
use crate::parse::frontmatter::{self, Frontmatter};
use crate::parse::source::Source;
use crate::parse::tokens::Tokens;
use crate::parse::{Document, Parser, Storage};

#[derive(Serialize, Deserialize)]
pub(crate) struct StyleFile {
    name: Option<String>,
    pub text: String,
    pub tokens: Tokens,
}

impl Document for StyleFile {
    const STORAGE: Option<Storage<Self>> = Some(Storage::tagged(b'o'));

    fn parse(bytes: &[u8], _: &Parser) -> Self {
        let source = Source::decode(bytes);
        let text = source.text[frontmatter::body_start(&source.text)..].trim();
        Self {
            name: Frontmatter::parse(&source).scalar("name").map(str::to_owned),
            tokens: Tokens::count(text),
            text: text.to_owned(),
        }
    }
}

pub(crate) struct Style {
    pub name: String,
    pub chosen_at: Place,
    pub scope: Scope,
    pub file: Found,
    pub doc: Arc<StyleFile>,
}

impl Style {
    pub fn read(reader: &mut Reader, site: &Site, settings: &Settings, plugins: &[Plugin]) -> Option<Self> {
        let chosen = settings.output_style()?;
        let name = chosen.value;
        let of_plugin = plugins.iter().find_map(|plugin| Some((plugin, name.strip_prefix(&plugin.prefix())?)));
        let (dirs, wanted) = match of_plugin {
            Some((plugin, wanted)) => {
                let places = plugin.places(&mut reader.files, "outputStyles", "output-styles");
                (places.into_iter().map(|place| (place, Scope::Plugin)).collect(), wanted)
            }
            None => (site.component_dirs(reader, "output-styles", Kind::OutputStyle), name),
        };
        dirs.into_iter().find_map(|(dir, scope)| {
            let role = (Kind::OutputStyle, scope);
            reader.markdown_below(&dir, role).into_iter().find_map(|file| {
                let doc = reader.document::<StyleFile>(&file, role)?;
                let matches = doc.name.as_deref() == Some(wanted) || file.path.file_stem() == Some(wanted);
                matches.then(|| Self { name: name.to_owned(), chosen_at: chosen.place(), scope, file, doc })
            })
        })
    }
}
