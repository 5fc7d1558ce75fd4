//! UCI: a message that is read is written as one line, which reads back the same.

#![no_main]

use std::{fmt::Debug, str::FromStr};

use kibitzer_uci::{Command, ParseError, Reply};

fn round_trip<T: FromStr<Err = ParseError> + ToString + PartialEq + Debug>(line: &str) {
    let Ok(message) = line.parse::<T>().map_err(|error| error.to_string()) else { return };
    let written = message.to_string();
    assert!(!written.contains(['\n', '\r']), "{written:?}");
    let again: T = written.parse().unwrap();
    // Control codes are written as spaces.
    if !line.contains(char::is_control) {
        assert_eq!(again, message, "{written:?}");
    }
}

libfuzzer_sys::fuzz_target!(|line: &str| {
    round_trip::<Command>(line);
    round_trip::<Reply>(line);
});
