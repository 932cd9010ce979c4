//! What a file has besides its bytes: permissions, owner, access list and extended attributes.

use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::io;

use camino::Utf8Path;
use serde::{Deserialize, Serialize};

/// The attributes are part of the undo format. The default leaves a new file with those that the system gives it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Attributes {
    /// The Unix permission bits.
    mode: Option<u32>,
    /// The user id and the group id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    owner: Option<(u32, u32)>,
    /// The extended attributes, or `None` when they aren't known. On Linux, they include the access list.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    extended: Option<BTreeMap<String, Vec<u8>>>,
}

#[cfg(unix)]
impl Attributes {
    pub fn read(path: &Utf8Path, found: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;

        let extended =
            xattr::list(path).ok().map(|names| names.filter_map(|name| extended_attribute(path, name)).collect());
        Self { mode: Some(found.mode() & 0o7777), owner: Some((found.uid(), found.gid())), extended }
    }

    /// Gives a new file as many of the attributes as this user may, and says whether that was all.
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
            // `user.*` attributes go first, since an access list can take away the right to set them.
            for (name, value) in extended.iter().rev() {
                let is_there = file.get_xattr(name).is_ok_and(|held| held.as_ref() == Some(value));
                is_complete &= is_there || file.set_xattr(name, value).is_ok();
            }
        }
        if let Some(mode) = self.mode {
            file.set_permissions(std::fs::Permissions::from_mode(mode))?;
        }
        Ok(is_complete)
    }
}

#[cfg(unix)]
fn extended_attribute(path: &Utf8Path, name: std::ffi::OsString) -> Option<(String, Vec<u8>)> {
    let value = xattr::get(path, &name).ok()??;
    Some((name.into_string().ok()?, value))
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
pub fn can_replace(new: &File, path: &Utf8Path, found: &Metadata) -> bool {
    // A rename would part the file from its other names.
    std::os::unix::fs::MetadataExt::nlink(found) == 1 && copy_access_list(path, new).is_ok()
}

#[cfg(not(unix))]
pub fn can_replace(_: &File, _: &Utf8Path, _: &Metadata) -> bool {
    false
}

#[cfg(target_os = "macos")]
fn copy_access_list(from: &Utf8Path, to: &File) -> io::Result<()> {
    use rustix::fs::{CopyfileFlags, copyfile_state_alloc, copyfile_state_free, fcopyfile};

    let from = File::open(from)?;
    let state = copyfile_state_alloc()?;
    // SAFETY: the state was just allocated, and is freed once, after its only use.
    #[expect(unsafe_code)]
    unsafe {
        let copied = fcopyfile(from, to, state, CopyfileFlags::ACL);
        copyfile_state_free(state)?;
        Ok(copied?)
    }
}

/// On these systems, the access list has already been copied with the extended attributes.
#[cfg(all(unix, not(target_os = "macos")))]
fn copy_access_list(_: &Utf8Path, _: &File) -> io::Result<()> {
    Ok(())
}
