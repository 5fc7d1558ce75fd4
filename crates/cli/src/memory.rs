//! Living within a cap on address space, as clusters set.

/// glibc reserves 64 MiB for each thread that allocates. Under a cap, that leaves nothing for the work,
/// so the threads share.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code)]
pub fn fit_to_cap() {
    const BYTES_FOR_AN_ARENA: libc::rlim_t = 1 << 30;

    let mut cap = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
    // SAFETY: `getrlimit` only writes to `cap`, and no other thread runs yet for `mallopt` to race with.
    unsafe {
        if libc::getrlimit(libc::RLIMIT_AS, &mut cap) == 0 && cap.rlim_cur != libc::RLIM_INFINITY {
            let arenas = (cap.rlim_cur / BYTES_FOR_AN_ARENA).clamp(1, 1024);
            libc::mallopt(libc::M_ARENA_MAX, arenas as libc::c_int);
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn fit_to_cap() {}
