//! Sharing tasks among threads. It is public for `kibitzer-train` alone.

use std::sync::Mutex;
use std::thread;

/// Does every task, on one thread for each of `workers`. A task writes only to what it holds, or
/// its worker's results are joined in a way that no order can change.
pub fn share<W: Send, T: Send>(
    workers: &mut [W],
    tasks: impl Iterator<Item = T> + Send,
    work: impl Fn(&mut W, T) + Sync,
) {
    let tasks = Mutex::new(tasks);
    let next = || tasks.lock().ok()?.next();
    let run = |worker: &mut W| std::iter::from_fn(next).for_each(|task| work(worker, task));
    let (own, others) = workers.split_first_mut().expect("there is at least one worker");
    thread::scope(|scope| {
        for worker in others {
            // A thread that the system refuses leaves its share to the rest.
            let _ = thread::Builder::new().spawn_scoped(scope, || run(worker));
        }
        run(own);
    });
}

/// Does `work`, and meanwhile `ahead` if there is a thread for it. Nothing may depend on the latter.
pub fn with_background<R>(jobs: usize, ahead: impl FnOnce() + Send, work: impl FnOnce() -> R) -> R {
    thread::scope(|scope| {
        if jobs > 1 {
            let _ = thread::Builder::new().spawn_scoped(scope, ahead);
        }
        work()
    })
}
