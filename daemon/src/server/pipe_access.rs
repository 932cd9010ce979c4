//! Who may open the daemon's pipe on Windows.

#![expect(unsafe_code, reason = "the standard library can't name the user")]

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::{io, ptr};

use interprocess::os::windows::security_descriptor::SecurityDescriptor;
use widestring::U16CString;
use windows_sys::Win32::Foundation::LocalFree;
use windows_sys::Win32::Security::Authorization::ConvertSidToStringSidW;
use windows_sys::Win32::Security::{GetTokenInformation, TOKEN_QUERY, TOKEN_USER, TokenUser};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

/// A descriptor with full access for this user, and none for anyone else.
///
/// "The owner" would not do: what an elevated process creates belongs to Administrators, which the user's other shells
/// are not.
pub fn this_user_only() -> io::Result<SecurityDescriptor> {
    let descriptor = format!("D:P(A;;GA;;;{})", user_sid()?);
    SecurityDescriptor::deserialize(&U16CString::from_str_truncate(descriptor))
}

fn user_sid() -> io::Result<String> {
    // The buffer has room for a `TOKEN_USER` and the longest SID, aligned for the pointer in it.
    let mut buffer = [0_usize; 32];
    let mut token = ptr::null_mut();
    let mut length = 0;
    let mut text = ptr::null_mut();
    // SAFETY: each call gets pointers to live values of the documented types, and what it gives is
    // used only after it has succeeded. The token and the string are each freed once.
    unsafe {
        check(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token))?;
        let token = OwnedHandle::from_raw_handle(token);
        let size = size_of_val(&buffer) as u32;
        check(GetTokenInformation(token.as_raw_handle(), TokenUser, buffer.as_mut_ptr().cast(), size, &mut length))?;
        check(ConvertSidToStringSidW((*buffer.as_ptr().cast::<TOKEN_USER>()).User.Sid, &mut text))?;
        let sid = U16CString::from_ptr_str(text).to_string_lossy();
        LocalFree(text.cast());
        Ok(sid)
    }
}

/// Turns the `BOOL` of a Windows call into a result.
fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
