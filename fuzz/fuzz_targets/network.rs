//! Network files: one that loads evaluates alike on two back ends, and survives an export.
//!
//! A whole network is beyond a fuzzer's reach, so the input is a list of edits to a sound one.

#![no_main]

use std::sync::LazyLock;

use kibitzer_fuzz::{LAYOUTS, start, weights};
use kibitzer_nnue::{Backend, Compression, Layout, Loader, Network};

/// Each with the layout to give, if the file does not say.
static FILES: LazyLock<Vec<(Option<Layout>, Vec<u8>)>> = LazyLock::new(|| {
    let mut files = Vec::new();
    for network in LAYOUTS.map(|layout| weights(layout).build()) {
        let layout = network.layout().quantisation().map(|_| network.layout());
        for compression in [Compression::Raw, Compression::Leb128] {
            let mut bytes = Vec::new();
            if network.export().with_compression(compression).write(&mut bytes).is_ok() {
                files.push((layout, bytes));
            }
        }
    }
    files
});

fn edit(file: &mut Vec<u8>, [action, value, place @ ..]: [u8; 5]) {
    let offset = u32::from_le_bytes([place[0], place[1], place[2], 0]) as usize;
    let Some(last) = file.len().checked_sub(1) else { return };
    // Headers lie near one end or the other.
    let at = if action & 1 == 0 { offset.min(last) } else { last.saturating_sub(offset) };
    match action >> 1 & 7 {
        0 => file.truncate(at),
        1 => file.insert(at, value),
        2 => _ = file.remove(at),
        3 => file[at..].iter_mut().take(4096).for_each(|byte| *byte = value),
        _ => file[at] = value,
    }
}

fn check(loader: Loader, bytes: &[u8]) {
    let loaded = loader.from_bytes(bytes).map_err(|error| error.to_string());
    let Ok(network) = loaded else { return };
    let mut exported = Vec::new();
    network.export().write(&mut exported).unwrap();
    let plain = loader.with_backend(Backend::SCALAR).from_reader(&exported[..]).unwrap();
    for position in (0..5).map(start) {
        let output = network.output(&position);
        assert_eq!(output, plain.output(&position));
        network.scale().wdl(network.value(output), &position);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert!(Network::from_bytes(bytes).is_err() || bytes.len() > 20_000);
    let Some((&first, edits)) = bytes.split_first() else { return };
    let (layout, mut file) = FILES[usize::from(first) % FILES.len()].clone();
    edits.as_chunks().0.iter().for_each(|&change| edit(&mut file, change));
    check(layout.map_or_else(Loader::new, |layout| Loader::new().with_layout(layout)), &file);
});
