//! Settings of the allocator for a process that runs for long.

/// Makes glibc give large buffers back to the system. It must be called before any thread is started.
///
/// Indexing even one entry asks for some 9 MiB in zeroed buffers of 1 MiB, and touches little of them. Once
/// glibc has seen such a buffer freed, it serves that size from the thread's arena, where it is cleared in full
/// and stays resident. There are up to eight arenas for each core, and what one holds is of no use to another.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn keep_lean() {
    const LARGE: libc::c_int = 1 << 20;
    let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get().try_into().unwrap_or(1));
    for (setting, value) in
        [(libc::M_MMAP_THRESHOLD, LARGE), (libc::M_TRIM_THRESHOLD, LARGE), (libc::M_ARENA_MAX, cores)]
    {
        // SAFETY: it takes only numbers, and no other thread is allocating.
        unsafe { libc::mallopt(setting, value) };
    }
}

/// Other allocators have no such settings.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn keep_lean() {}
