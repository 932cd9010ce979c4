//! What a file has besides its bytes: permissions, owner, access list and extended attributes.

use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::io;

use camino::Utf8Path;
use serde::{Deserialize, Serialize};

/// Part of the undo format. The default gives a new file the usual ones.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Attributes {
    /// Unix permissions.
    mode: Option<u32>,
    /// User and group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    owner: Option<(u32, u32)>,
    /// On Linux, the access list is one of these. `None` when they aren't known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    extended: Option<BTreeMap<String, Vec<u8>>>,
}

#[cfg(unix)]
impl Attributes {
    pub fn read(path: &Utf8Path, found: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;

        let with_value = |name: std::ffi::OsString| {
            let value = xattr::get(path, &name).ok()??;
            Some((name.into_string().ok()?, value))
        };
        let extended = xattr::list(path).ok().map(|names| names.filter_map(with_value).collect());
        Self { mode: Some(found.mode() & 0o7777), owner: Some((found.uid(), found.gid())), extended }
    }

    /// Gives a new file as many of them as this user may, and says whether that was all.
    pub fn give_to(&self, file: &File) -> io::Result<bool> {
        use std::os::unix::fs::{PermissionsExt, fchown};

        use xattr::FileExt;

        let mut is_complete = true;
        if let Some((user, group)) = self.owner {
            // Only root may give a file away, but a member may still give it to the group.
            let _ = fchown(file, None, Some(group));
            is_complete &= fchown(file, Some(user), Some(group)).is_ok();
        }
        if let Some(extended) = &self.extended {
            // The folder may have handed down an access list that the old file didn't have.
            let _ = file.remove_xattr("system.posix_acl_access");
            // `user.*` first, since an access list can take away the right to set them.
            for (name, value) in extended.iter().rev() {
                let is_there = || file.get_xattr(name).is_ok_and(|held| held.as_ref() == Some(value));
                is_complete &= is_there() || file.set_xattr(name, value).is_ok();
            }
        }
        if let Some(mode) = self.mode {
            file.set_permissions(std::fs::Permissions::from_mode(mode))?;
        }
        Ok(is_complete)
    }
}

#[cfg(not(unix))]
impl Attributes {
    pub fn read(_: &Utf8Path, _: &Metadata) -> Self {
        Self::default()
    }

    /// A new file gets its folder's access list, and no streams.
    pub fn give_to(&self, _: &File) -> io::Result<bool> {
        Ok(false)
    }
}

/// Readies `new`, which has its [`Attributes`], to take the place of a file, and says whether
/// nothing would be lost by that.
#[cfg(unix)]
pub fn can_succeed(new: &File, path: &Utf8Path, found: &Metadata) -> bool {
    // A rename would part the file from its other names.
    std::os::unix::fs::MetadataExt::nlink(found) == 1 && copy_access_list(path, new).is_ok()
}

#[cfg(not(unix))]
pub fn can_succeed(_: &File, _: &Utf8Path, _: &Metadata) -> bool {
    false
}

#[cfg(target_os = "macos")]
fn copy_access_list(from: &Utf8Path, to: &File) -> io::Result<()> {
    use rustix::fs::{CopyfileFlags, copyfile_state_alloc, copyfile_state_free, fcopyfile};

    let (from, state) = (File::open(from)?, copyfile_state_alloc()?);
    // SAFETY: the state was just allocated, and is freed once, after its only use.
    #[expect(unsafe_code)]
    unsafe {
        let copied = fcopyfile(from, to, state, CopyfileFlags::ACL);
        copyfile_state_free(state)?;
        Ok(copied?)
    }
}

/// It came with the extended attributes.
#[cfg(all(unix, not(target_os = "macos")))]
fn copy_access_list(_: &Utf8Path, _: &File) -> io::Result<()> {
    Ok(())
}
