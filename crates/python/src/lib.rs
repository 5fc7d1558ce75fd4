//! The Python module. `kibitzer.pyi` describes it.

mod batch;
mod diagram;
mod engine;
mod errors;
mod games;
mod interrupt;
mod node;
mod pickle;
mod positions;
mod results;
mod review;

/// A strong, deterministic chess engine, game review and a fast PGN reader.
#[pyo3::pymodule(name = "kibitzer")]
mod module {
    #[pymodule_export]
    use crate::{
        diagram::diagram,
        engine::Engine,
        errors::{EngineError, Error, MoveError, NetworkError, PgnError, PositionError},
        games::{Game, GameReader, read_games},
        node::Node,
        results::{Line, Score, SearchResult, Threat},
        review::{MoveReview, Review, present},
    };
}

// Python aligns its objects to 16 bytes at most, so anything with vectors in it must be boxed.
const _: () =
    assert!(align_of::<(engine::Engine, games::Game, games::GameReader, review::Review)>() <= 16);
