//! The engine over UCI, and all of [`kibitzer_uci`].
//!
//! ```
//! use kibitzer::uci::{FrontEnd, serve};
//!
//! let input = "position startpos moves e2e4\ngo depth 5\n".as_bytes(); // or io::stdin()
//! serve(&mut FrontEnd::default(), input, std::io::stdout())?;
//! # Ok::<(), std::io::Error>(())
//! ```

mod commands;
mod front_end;
mod openings;

pub use front_end::FrontEnd;
pub use kibitzer_uci::*;
