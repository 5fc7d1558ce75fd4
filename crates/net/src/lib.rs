//! Kibitzer's default NNUE chess network, as data.
//!
//! ```
//! assert!(kibitzer_net::BYTES.len() <= 8_000_000);
//! ```
//!
//! `kibitzer_nnue::Network::from_bytes(kibitzer_net::BYTES)` makes it ready to evaluate, and the
//! `kibitzer` crate's engine does that for you.
//!
//! It was trained with `kibitzer-train` on self-play positions, engine-labelled by the network of
//! Stockfish 19 (CC0). A later release may hold a stronger network.

#![no_std]
#![forbid(unsafe_code)]

/// The network's file, which describes its own layout and scale.
pub static BYTES: &[u8] = include_bytes!("../default.nnue");
