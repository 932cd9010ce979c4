//! What a path holds.

use std::{fs, io};

use anyhow::{Context, Result, bail};
use camino::Utf8Path;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::attributes::Attributes;

/// A file or a link, as the undo format stores it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PathContent {
    File {
        data: FileData,
        #[serde(flatten)]
        attributes: Attributes,
    },
    Link(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum FileData {
    Text(String),
    Bytes(Vec<u8>),
}

impl PathContent {
    /// Returns a file with this text and the attributes of `model`.
    pub fn text(text: &str, model: Option<&Self>) -> Self {
        let attributes = match model {
            Some(Self::File { attributes, .. }) => attributes.clone(),
            _ => Attributes::default(),
        };
        Self::File { data: FileData::Text(text.to_owned()), attributes }
    }

    /// Returns `None` when there is nothing at the path. A link is not followed.
    pub fn read(path: &Utf8Path) -> Result<Option<Self>> {
        let found = match path.symlink_metadata() {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            found => found.with_context(|| cannot_read(path))?,
        };
        if found.is_symlink() {
            return Ok(Some(Self::Link(path.read_link_utf8().with_context(|| cannot_read(path))?.into_string())));
        }
        if !found.is_file() {
            bail!("{path} is not a regular file");
        }
        let data = String::from_utf8(fs::read(path).with_context(|| cannot_read(path))?)
            .map_or_else(|error| FileData::Bytes(error.into_bytes()), FileData::Text);
        Ok(Some(Self::File { data, attributes: Attributes::read(path, &found) }))
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::File { data: FileData::Text(text), .. } | Self::Link(text) => text.as_bytes(),
            Self::File { data: FileData::Bytes(bytes), .. } => bytes,
        }
    }

    pub fn hash(&self) -> u64 {
        xxh3_64(self.bytes())
    }
}

fn cannot_read(path: &Utf8Path) -> String {
    format!("cannot read {path}")
}

/// Returns the hash of what the path holds, or `None` when there is nothing.
pub fn hash_at(path: &Utf8Path) -> Result<Option<u64>> {
    Ok(PathContent::read(path)?.as_ref().map(PathContent::hash))
}
