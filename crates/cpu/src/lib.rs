//! Proof, as a value, of what this processor can do.

#![no_std]
