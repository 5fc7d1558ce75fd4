//! The Python module. `kibitzer.pyi` describes it.

mod batch;
mod engine;
mod errors;
mod games;
mod interrupt;
mod positions;
mod results;
mod review;

/// A strong, deterministic chess engine, game review and a fast PGN reader.
#[pyo3::pymodule(name = "kibitzer")]
mod module {
    #[pymodule_export]
    use crate::{
        engine::Engine,
        errors::{EngineError, Error, MoveError, NetworkError, PgnError, PositionError},
        games::{Game, GameReader, read_games},
        results::{Line, Score, SearchResult},
        review::{MoveReview, Review, present},
    };
}

// Python aligns its objects to 16 bytes at most, so anything with vectors in it must be boxed.
const _: () =
    assert!(align_of::<(engine::Engine, games::Game, games::GameReader, review::Review)>() <= 16);
