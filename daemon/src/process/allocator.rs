//! Keeps glibc's allocator from holding on to what a first scan has freed.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    use std::ffi::c_int;

    pub const M_MMAP_THRESHOLD: c_int = -3;
    pub const M_ARENA_MAX: c_int = -8;

    // SAFETY: these are glibc's signatures, and any arguments are sound.
    #[expect(unsafe_code)]
    unsafe extern "C" {
        pub safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
        pub safe fn malloc_trim(pad: usize) -> c_int;
    }
}

/// Tunes the allocator. Call this before there are any threads.
pub fn configure() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        // Each thread would otherwise get a heap of its own.
        glibc::mallopt(glibc::M_ARENA_MAX, 2);
        // Left to rise, this threshold would put sled's large and mostly untouched tables in the heap.
        glibc::mallopt(glibc::M_MMAP_THRESHOLD, 256 << 10);
    }
}

/// Returns the free pages of the heap to the system.
pub fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    glibc::malloc_trim(0);
}
