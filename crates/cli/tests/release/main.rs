//! What the release accepted is still accepted, and what it stored still opens whole.
//!
//! `write-fixtures` made the folder `stored` from `inputs`, with the program of commit ebd3b6f.
//! `write-fixtures-0.1.1` made `stored-0.1.1`, with that of 8a3912b.

mod analyses;
mod interface;
#[cfg(unix)]
mod matches;
mod second;
mod studies;
mod support;
mod training;

use support::{PROGRAM, stored};

#[test]
fn every_flag_is_accepted() {
    interface::check_flags(PROGRAM, &stored("flags.txt"));
}

#[test]
fn every_uci_option_takes_its_values() {
    interface::check_options(PROGRAM, &stored("options.txt"));
}
