//! Long work that answers Ctrl-C.

use std::{
    panic::resume_unwind,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use kibitzer::StopHandle;
use pyo3::prelude::*;

const PATIENCE: Duration = Duration::from_millis(50);
/// A search recurses with a position and a move list in each frame.
const STACK_BYTES: usize = 16 << 20;

/// Does `work` on another thread, without the interpreter's lock. Only the calling thread can run
/// Python's signal handlers: if one raises, `work` is stopped and that is the result.
pub fn interruptibly<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&StopHandle) -> PyResult<T> + Send,
) -> PyResult<T> {
    let stop = &StopHandle::new();
    py.detach(|| {
        thread::scope(|scope| {
            let (alive, ended) = mpsc::channel::<()>();
            let worker =
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                    let _alive = alive;
                    work(stop)
                })?;
            let mut signals = Ok(());
            while signals.is_ok() && ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout)
            {
                signals = Python::attach(|py| py.check_signals());
            }
            stop.stop();
            let result = worker.join().unwrap_or_else(|panic| resume_unwind(panic));
            signals.and(result)
        })
    })
}
