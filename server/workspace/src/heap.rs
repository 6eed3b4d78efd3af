//! Fitting glibc's allocator to a short command, or to a server that is idle most of the time.
//! Elsewhere these do nothing.

#![cfg_attr(
    all(target_os = "linux", target_env = "gnu"),
    expect(unsafe_code, reason = "the allocator has no safe interface")
)]

/// glibc grows a thread's heap a page at a time, and the other threads wait for each step.
/// Call it before any other thread allocates.
pub fn tune_for_command() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointer.
    unsafe {
        libc::mallopt(libc::M_TOP_PAD, 32 << 20);
    }
}

/// Left alone, glibc raises these to the largest block that was ever freed, and each thread's heap
/// then keeps that much for good. Call it before any other thread allocates.
pub fn tune_for_server() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: they take no pointer.
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, 256 << 10);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
    }
}

/// glibc keeps what the threads of a refresh have freed, which is most of the heap, until it is asked.
pub(crate) fn release() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointer, and any thread may call it.
    unsafe {
        libc::malloc_trim(0);
    }
}
