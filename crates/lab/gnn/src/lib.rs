//! A chess evaluator that sees the board as a graph.
//!
//! ```
//! use kibitzer_board::{Position, Square};
//! use kibitzer_gnn::GraphEvaluator;
//!
//! let model = GraphEvaluator::default();
//! let position: Position = "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3".parse()?;
//! assert!(model.score_move(&position, "Nxh4")? > model.score_move(&position, "a3")?);
//! println!("h4 gets {:.0}% of the attention", 100.0 * model.run(&position).attention(Square::H4));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - A [`Graph`] has a node for each square, and an [`Edge`] for each move, attack and defence.
//! - [`Weights`] are a model's numbers, stored as safetensors. A trained set is built in.
//! - A [`GraphEvaluator`] runs them on one position, with the same bits on every machine. It is an
//!   [`Evaluator`](kibitzer_eval::Evaluator), so a search or a [`OnePly`] player can use it.
//! - [`data`] stores labelled positions.
//!
//! # Features
//!
//! | Feature | Adds | Default |
//! |---|---|---|
//! | `candle` | `Model`, which runs batches on candle, and `training` | yes |
//! | `hdf5` | data as HDF5 files | yes |
//! | `cli` | both of those, and the `kibitzer-gnn` program | yes |
//! | `pgn` | `GraphEvaluator::score`, and PGN input | no |
//! | `cuda` | `Model` and `training` on a GPU. It needs the CUDA toolkit, and has not been run | no |

#![forbid(unsafe_code)]

pub mod data;
mod error;
mod evaluator;
mod files;
mod forward;
mod graph;
#[cfg(feature = "candle")]
mod model;
mod picture;
mod player;
mod scaling;
#[cfg(feature = "candle")]
pub mod training;
mod weights;

#[cfg(feature = "candle")]
pub use candle_core::Device;
pub use error::Error;
pub use evaluator::{Assessment, GraphEvaluator};
pub use graph::{Edge, EdgeKind, Graph};
pub use kibitzer_board as board;
pub use kibitzer_eval as eval;
#[cfg(feature = "candle")]
pub use model::Model;
pub use picture::attention_svg;
pub use player::{Material, OnePly};
pub use scaling::Scaling;
pub use weights::{Sizes, Weights};
