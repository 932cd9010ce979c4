//! Reading and replacing whole files.

use std::fs;
use std::io::{self, Write};

use anyhow::{Context, Result, bail};
use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// Part of the undo format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    File {
        data: Data,
        /// Unix permissions. `None` gives a new file the usual ones.
        mode: Option<u32>,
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
    /// With the permissions of `model`.
    pub fn text(text: &str, model: Option<&Self>) -> Self {
        let mode = if let Some(Self::File { mode, .. }) = model { *mode } else { None };
        Self::File { data: Data::Text(text.to_owned()), mode }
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
        Ok(Some(Self::File { data, mode: platform::mode(&found) }))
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

pub fn resolved(path: &Utf8Path) -> Utf8PathBuf {
    dunce::canonicalize(path).ok().and_then(|real| real.try_into().ok()).unwrap_or_else(|| path.to_owned())
}

/// The name is fixed, so that what a killed run left behind can be found.
pub fn staging_path(path: &Utf8Path) -> Utf8PathBuf {
    path.with_file_name(format!(".ctxc-{:016x}.tmp", xxh3_64(path.file_name().unwrap_or_default().as_bytes())))
}

/// Makes `path` hold this content, or nothing.
pub fn put(path: &Utf8Path, content: Option<&Content>) -> Result<()> {
    let outcome = match content {
        None => fs::remove_file(path),
        Some(content) => replace(path, content).inspect_err(|_| _ = fs::remove_file(staging_path(path))),
    };
    outcome.with_context(|| format!("cannot write {path}"))
}

fn replace(path: &Utf8Path, content: &Content) -> io::Result<()> {
    let existing = path.symlink_metadata().ok().filter(fs::Metadata::is_file);
    // A rename would part the file from its other names.
    if existing.as_ref().is_some_and(platform::has_hard_links) && matches!(content, Content::File { .. }) {
        let mut file = fs::File::options().write(true).open(path)?;
        file.write_all(content.bytes())?;
        return file.set_len(content.bytes().len() as u64);
    }
    let staging = staging_path(path);
    path.parent().map(fs::create_dir_all).transpose()?;
    let _ = fs::remove_file(&staging);
    match content {
        Content::Link(target) => platform::symlink(target, &staging)?,
        Content::File { mode, .. } => {
            let mut file = fs::File::create_new(&staging)?;
            platform::adopt(&file, *mode, existing.as_ref())?;
            file.write_all(content.bytes())?;
            file.sync_all()?;
        }
    }
    fs::rename(staging, path)
}

#[cfg(unix)]
mod platform {
    use std::fs::{File, Metadata, Permissions};
    use std::io;
    pub use std::os::unix::fs::symlink;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    pub fn mode(found: &Metadata) -> Option<u32> {
        Some(found.mode() & 0o7777)
    }

    pub fn has_hard_links(found: &Metadata) -> bool {
        found.nlink() > 1
    }

    /// Gives a new file the permissions and owner of the one that it replaces.
    pub fn adopt(file: &File, mode: Option<u32>, replaced: Option<&Metadata>) -> io::Result<()> {
        if let Some(replaced) = replaced {
            // Only root may give a file away, and only root needs to.
            let _ = fchown(file, Some(replaced.uid()), Some(replaced.gid()));
        }
        mode.map_or(Ok(()), |mode| file.set_permissions(Permissions::from_mode(mode)))
    }
}

#[cfg(windows)]
mod platform {
    use std::fs::{File, Metadata};
    use std::io;
    pub use std::os::windows::fs::symlink_file as symlink;

    pub fn mode(_: &Metadata) -> Option<u32> {
        None
    }

    pub fn has_hard_links(_: &Metadata) -> bool {
        false
    }

    /// A new file inherits its folder's access list.
    pub fn adopt(_: &File, _: Option<u32>, _: Option<&Metadata>) -> io::Result<()> {
        Ok(())
    }
}
