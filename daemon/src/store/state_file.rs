//! Versioned JSON files for what can't be rebuilt, and so stays out of sled.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// In seconds.
pub const DAY: u64 = 24 * 60 * 60;

pub trait StateFile: Default + Serialize + DeserializeOwned {
    const FORMAT: u32;

    /// An absent file is empty. So is a damaged one, which [`Self::update`] sets aside.
    fn read(path: &Path) -> Result<Self> {
        Ok(load(path)?.unwrap_or_default())
    }

    fn update(path: &Path, change: impl FnOnce(&mut Self)) -> Result<()> {
        let mut content = match load(path)? {
            Some(content) => content,
            None => fs::rename(path, path.with_extension("damaged")).map(|()| Self::default())?,
        };
        change(&mut content);
        store(path, &Versioned { version: Self::FORMAT, content })
            .with_context(|| format!("cannot write {}", path.display()))
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

/// `None` when the file is damaged.
fn load<T: StateFile>(path: &Path) -> Result<Option<T>> {
    #[derive(Deserialize)]
    struct AnyContent {}

    let bytes = match fs::read(path) {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            return Ok(Some(T::default()));
        }
        bytes => bytes.with_context(|| format!("cannot read {}", path.display()))?,
    };
    if serde_json::from_slice::<Versioned<AnyContent>>(&bytes).is_ok_and(|file| file.version > T::FORMAT) {
        bail!("{} was written by a newer ctxc", path.display());
    }
    Ok(serde_json::from_slice::<Versioned<T>>(&bytes).ok().map(|file| file.content))
}

fn store(path: &Path, content: &impl Serialize) -> io::Result<()> {
    let dir = path.parent().unwrap_or(path);
    // Not its parents: a state folder that the user has deleted stays deleted.
    let _ = fs::create_dir(dir);
    let mut file = tempfile::NamedTempFile::new_in(dir)?;
    file.write_all(&serde_json::to_vec(content)?)?;
    file.as_file().sync_data()?;
    file.persist(path)?;
    Ok(())
}

/// Seconds since the Unix epoch.
pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Default, Serialize, Deserialize)]
    struct Counter {
        count: u32,
    }

    impl StateFile for Counter {
        const FORMAT: u32 = 1;
    }

    #[test]
    fn a_damaged_file_is_set_aside_and_a_newer_one_left_alone() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("counter.json");
        fs::write(&path, "{cut").unwrap();
        Counter::update(&path, |counter| counter.count += 1).unwrap();
        assert_eq!(fs::read_to_string(path.with_extension("damaged")).unwrap(), "{cut");
        assert_eq!(fs::read_to_string(&path).unwrap(), r#"{"version":1,"count":1}"#);

        fs::write(&path, r#"{"version":2}"#).unwrap();
        assert!(Counter::update(&path, |counter| counter.count += 1).unwrap_err().to_string().contains("newer"));
        assert_eq!(fs::read_to_string(&path).unwrap(), r#"{"version":2}"#);
    }
}
