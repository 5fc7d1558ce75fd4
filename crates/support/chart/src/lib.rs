//! Tables and line charts, as text and SVG. The crate knows no chess.
//!
//! [`table`] aligns text in columns:
//!
//! ```
//! use kibitzer_chart::{FirstColumn, table};
//!
//! let rows = [[("name", "José"), ("games", "7")], [("name", "Li"), ("games", "120")]];
//! assert_eq!(table(rows, FirstColumn::Left), "name  games\nJosé      7\nLi      120\n");
//! assert_eq!(table(rows, FirstColumn::Right), "name  games\nJosé      7\n  Li    120\n");
//! ```
//!
//! With the feature `svg`, the function `svg` draws rows of `Panel`s, each with a line for each of
//! its `Series`.

#[cfg(feature = "svg")]
mod draw;
#[cfg(feature = "svg")]
mod panel;
mod spreadsheet;
mod table;

#[cfg(feature = "svg")]
pub use draw::{DrawError, svg};
#[cfg(feature = "svg")]
pub use panel::{Panel, Point, Series};
pub use spreadsheet::{csv_line, text_cell};
pub use table::{FirstColumn, table};
