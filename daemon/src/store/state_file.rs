//! Versioned JSON files for what can't be rebuilt, and so stays out of sled.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub trait StateFile: Default + Serialize + DeserializeOwned {
    const FORMAT: u32;

    /// An absent file is empty. So is a damaged one, which [`Self::update`] sets aside.
    fn read(path: &Path) -> Result<Self> {
        Ok(load(path)?.unwrap_or_default())
    }

    /// Reads the file, changes its content, and replaces it in one step. A file of a newer format is left alone.
    fn update(path: &Path, change: impl FnOnce(&mut Self)) -> Result<()> {
        let mut content = match load(path)? {
            Some(content) => content,
            None => {
                fs::rename(path, path.with_extension("damaged"))?;
                Self::default()
            }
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

#[derive(Deserialize)]
struct VersionOnly {
    version: u32,
}

/// Returns `None` when the file is damaged.
fn load<T: StateFile>(path: &Path) -> Result<Option<T>> {
    let bytes = match fs::read(path) {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            return Ok(Some(T::default()));
        }
        bytes => bytes.with_context(|| format!("cannot read {}", path.display()))?,
    };
    let (version, content) = match serde_json::from_slice::<Versioned<T>>(&bytes) {
        Ok(file) => (file.version, Some(file.content)),
        // The content is either damaged or of a newer shape.
        Err(_) => (serde_json::from_slice::<VersionOnly>(&bytes).map_or(0, |file| file.version), None),
    };
    if version > T::FORMAT {
        bail!("{} was written by a newer ctxc", path.display());
    }
    Ok(content)
}

fn store(path: &Path, content: &impl Serialize) -> io::Result<()> {
    let dir = path.parent().unwrap_or(path);
    // The parents are not created, so that a state folder that the user has deleted stays deleted.
    let _ = fs::create_dir(dir);
    let mut file = tempfile::NamedTempFile::new_in(dir)?;
    file.write_all(&serde_json::to_vec(content)?)?;
    file.as_file().sync_data()?;
    file.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Default, Serialize, Deserialize)]
    struct CounterFile {
        count: u32,
    }

    impl StateFile for CounterFile {
        const FORMAT: u32 = 1;
    }

    #[test]
    fn a_damaged_file_is_set_aside_and_a_newer_one_left_alone() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("counter.json");
        fs::write(&path, "{cut").unwrap();
        CounterFile::update(&path, |counter| counter.count += 1).unwrap();
        assert_eq!(fs::read_to_string(path.with_extension("damaged")).unwrap(), "{cut");
        assert_eq!(fs::read_to_string(&path).unwrap(), r#"{"version":1,"count":1}"#);

        fs::write(&path, r#"{"version":2}"#).unwrap();
        assert!(CounterFile::update(&path, |counter| counter.count += 1).unwrap_err().to_string().contains("newer"));
        assert_eq!(fs::read_to_string(&path).unwrap(), r#"{"version":2}"#);
    }
}
