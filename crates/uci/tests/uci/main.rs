//! Tests of the public interface.

#[cfg(unix)]
mod client;
mod messages;
mod server;
