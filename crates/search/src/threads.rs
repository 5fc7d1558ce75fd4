//! The helper threads of lazy SMP.

use std::{hint::black_box, io, sync::RwLock, thread};

use kibitzer_eval::Evaluator;

use crate::{deepening::Goal, worker::Worker};

const STACK_BYTES: usize = 16 << 20;
/// A helper's histories and, generously, its evaluator's accumulators.
const HEAP_BYTES: usize = 6 << 20;

/// The system cannot run as many threads as were asked for.
#[derive(Debug, thiserror::Error)]
#[error("cannot start {threads} search threads: {cause}")]
#[non_exhaustive]
pub struct ThreadsError {
    /// How many were asked for.
    pub threads: usize,
    cause: io::Error,
}

/// Tries out the memory and the threads that `helpers` need, and gives them back. An allocation
/// that failed later would abort the program.
pub fn check_room(helpers: usize) -> Result<(), ThreadsError> {
    let error = |cause| ThreadsError { threads: helpers + 1, cause };
    // One block each, as a system may refuse a huge block and still grant its parts.
    let mut blocks = vec![Vec::<u8>::new(); helpers];
    for block in &mut blocks {
        block.try_reserve_exact(STACK_BYTES + HEAP_BYTES).map_err(|cause| error(cause.into()))?;
    }
    drop(black_box(blocks));

    let gate = RwLock::new(());
    thread::scope(|scope| {
        let _closed = gate.write();
        (0..helpers).try_for_each(|_| builder().spawn_scoped(scope, || drop(gate.read())).map(drop))
    })
    .map_err(error)
}

fn builder() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

/// Runs `main` while the helpers search the same position. They help through the table and
/// the corrections.
pub fn with_helpers<E: Evaluator + Send, T>(
    helpers: &mut [Worker<E>],
    goal: &Goal<'_>,
    main: impl FnOnce() -> T,
) -> T {
    let goal = &Goal { finish_first_iteration: false, ..*goal };
    thread::scope(|scope| {
        for helper in helpers {
            // If the system has no thread to give any more, the search is only slower.
            if builder().spawn_scoped(scope, move || drop(helper.deepen(goal, |_, _| {}))).is_err()
            {
                break;
            }
        }
        main()
    })
}
