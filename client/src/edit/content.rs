//! What a path holds.

use std::{fs, io};

use anyhow::{Context, Result, bail};
use camino::Utf8Path;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::attributes::Attributes;

/// Part of the undo format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    File {
        data: Data,
        #[serde(flatten)]
        attributes: Attributes,
    },
    Link(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Data {
    Text(String),
    Bytes(Vec<u8>),
}

impl Content {
    /// With the attributes of `model`.
    pub fn text(text: &str, model: Option<&Self>) -> Self {
        let attributes = match model {
            Some(Self::File { attributes, .. }) => attributes.clone(),
            _ => Attributes::default(),
        };
        Self::File { data: Data::Text(text.to_owned()), attributes }
    }

    /// Does not follow a link.
    pub fn read(path: &Utf8Path) -> Result<Option<Self>> {
        let context = || format!("cannot read {path}");
        let found = match path.symlink_metadata() {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            found => found.with_context(context)?,
        };
        if found.is_symlink() {
            return Ok(Some(Self::Link(path.read_link_utf8().with_context(context)?.into_string())));
        }
        if !found.is_file() {
            bail!("{path} is not a regular file");
        }
        let data = String::from_utf8(fs::read(path).with_context(context)?)
            .map_or_else(|error| Data::Bytes(error.into_bytes()), Data::Text);
        Ok(Some(Self::File { data, attributes: Attributes::read(path, &found) }))
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::File { data: Data::Text(text), .. } | Self::Link(text) => text.as_bytes(),
            Self::File { data: Data::Bytes(bytes), .. } => bytes,
        }
    }

    pub fn hash(&self) -> u64 {
        xxh3_64(self.bytes())
    }
}

/// `None` when there is nothing at the path.
pub fn hash_at(path: &Utf8Path) -> Result<Option<u64>> {
    Ok(Content::read(path)?.as_ref().map(Content::hash))
}
