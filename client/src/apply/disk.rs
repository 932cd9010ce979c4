//! Changing one file, in two steps: first all that takes room or time, then the change itself.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use xxhash_rust::xxh3::xxh3_64;

use super::attributes::can_replace;
use super::content::{PathContent, hash_at};
use super::rename;

/// Returns the path with every link followed, as far as the path exists.
pub fn resolved(path: &Utf8Path) -> Utf8PathBuf {
    if let Some(real) = dunce::canonicalize(path).ok().and_then(|real| real.try_into().ok()) {
        return real;
    }
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => resolved(parent).join(name),
        _ => path.to_owned(),
    }
}

/// Returns where a file's new content waits. The name is fixed, so that what a killed run left behind can be found.
pub fn staging_path(path: &Utf8Path) -> Utf8PathBuf {
    path.with_file_name(format!(".ctxc-{:016x}.tmp", xxh3_64(path.file_name().unwrap_or_default().as_bytes())))
}

pub fn ensure_unchanged(path: &Utf8Path, now: Option<u64>, read: Option<u64>) -> Result<()> {
    ensure!(now == read, "{path} has changed since it was read, so it was left alone");
    Ok(())
}

/// Makes `path` hold `content` or nothing, if it still holds what has the hash `expected`.
pub fn put(path: &Utf8Path, content: Option<&PathContent>, expected: Option<u64>) -> Result<()> {
    StagedChange::new(path, content)?.commit(expected)
}

/// A change that is ready to be made. Dropping it leaves nothing behind.
pub struct StagedChange<'a> {
    path: &'a Utf8Path,
    content: Option<&'a PathContent>,
    staging: Utf8PathBuf,
    /// Whether the old file must be overwritten, because a rename would lose some of its attributes or names.
    /// The staged file then only shows that there is room.
    in_place: bool,
}

impl<'a> StagedChange<'a> {
    pub fn new(path: &'a Utf8Path, content: Option<&'a PathContent>) -> Result<Self> {
        let mut staged = Self { path, content, staging: staging_path(path), in_place: false };
        staged.write().with_context(|| cannot_write(path))?;
        Ok(staged)
    }

    fn write(&mut self) -> io::Result<()> {
        let _ = fs::remove_file(&self.staging);
        let Some(content) = self.content else { return Ok(()) };
        if let Some(parent) = self.path.parent() {
            fs::create_dir_all(parent)?;
        }
        match content {
            PathContent::Link(target) => symlink(target, &self.staging),
            PathContent::File { attributes, .. } => {
                let mut file = File::create_new(&self.staging)?;
                let has_attributes = attributes.give_to(&file)?;
                if let Ok(old) = self.path.symlink_metadata()
                    && old.is_file()
                {
                    self.in_place = !has_attributes || !can_replace(&file, self.path, &old);
                }
                file.write_all(content.bytes())?;
                file.sync_all()
            }
        }
    }

    /// `expected` is the hash of what must be there, or `None` if nothing must.
    pub fn commit(self, expected: Option<u64>) -> Result<()> {
        let path = self.path;
        let staging = &*self.staging;
        ensure!(
            hash_at(staging)? == self.content.map(PathContent::hash),
            "another ctxc is editing {path}, so it was left alone"
        );
        ensure_unchanged(path, hash_at(path)?, expected)?;
        match (self.content, expected) {
            (None, None) => Ok(()),
            (Some(_), None) => rename::without_replacing(staging, path).with_context(|| cannot_write(path)),
            (Some(content), Some(_)) if self.in_place => {
                fs::remove_file(staging).with_context(|| cannot_write(path))?;
                overwrite(path, content.bytes(), expected)
            }
            (Some(_), Some(_)) => match rename::exchange(staging, path) {
                Ok(()) => self.check_displaced(expected, rename::exchange),
                Err(_) => fs::rename(staging, path).with_context(|| cannot_write(path)),
            },
            (None, Some(_)) => {
                fs::rename(path, staging).with_context(|| cannot_write(path))?;
                self.check_displaced(expected, rename::without_replacing)
            }
        }
    }

    /// A save can still land between the last look and the rename. Then the old file goes back.
    fn check_displaced(
        self,
        expected: Option<u64>,
        put_back: fn(&Utf8Path, &Utf8Path) -> io::Result<()>,
    ) -> Result<()> {
        let checked = hash_at(&self.staging).and_then(|now| ensure_unchanged(self.path, now, expected));
        if checked.is_err() && put_back(&self.staging, self.path).is_err() {
            let rescued = Utf8PathBuf::from(format!("{}.{}.kept", self.path, std::process::id()));
            fs::rename(&self.staging, &rescued)?;
            bail!("{} changed while it was being replaced; that version is in {rescued}", self.path);
        }
        checked
    }
}

impl Drop for StagedChange<'_> {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.staging);
    }
}

/// A write that fails part of the way is taken back, which needs no new room.
fn overwrite(path: &Utf8Path, bytes: &[u8], expected: Option<u64>) -> Result<()> {
    let mut file = File::options().read(true).write(true).open(path).with_context(|| cannot_write(path))?;
    let mut old = Vec::new();
    file.read_to_end(&mut old).with_context(|| cannot_write(path))?;
    ensure_unchanged(path, Some(xxh3_64(&old)), expected)?;
    let written = replace_bytes(&mut file, bytes);
    if written.is_err() {
        let _ = replace_bytes(&mut file, &old);
    }
    written.with_context(|| cannot_write(path))
}

fn replace_bytes(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

fn cannot_write(path: &Utf8Path) -> String {
    format!("cannot write {path}")
}
