//! The version and hashes that identify the shape of a Stockfish or Kibitzer network.

use crate::{Family, Layout};

/// Each family with its version and the seed of its transformer hash. `HmB` shares its header with
/// `HmC`, so detection, which takes the first match, never yields it.
const FAMILIES: [(Family, u32, u32); 10] = [
    (Family::Kp, 0x7AF3_2F16, 0x5D69_D5B8),
    (Family::Ka, 0x7AF3_2F20, 0x5F23_4CB8),
    (Family::HmA, 0x7AF3_2F20, 0x7F23_4CB8),
    (Family::HmC, 0x7AF3_2F20, 0x7F23_4CB8),
    (Family::HmB, 0x7AF3_2F20, 0x7F23_4CB8),
    (Family::T18, 0x7AF3_2F20, 0x8F23_4CB8),
    (Family::T19, 0x6A44_8AFA, 0xCB68_5B13),
    // "KBZ1": a version of our own, which Stockfish refuses.
    (Family::Kz, 0x315A_424B, 0x5A4B_0000),
    // "KBZ2".
    (Family::Kt, 0x325A_424B, 0x544B_0000),
    // "KBZ3".
    (Family::Km, 0x335A_424B, 0x4D4B_0000),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Header {
    pub version: u32,
    pub file: u32,
    pub transformer: u32,
}

impl Header {
    pub fn is_known_version(version: u32) -> bool {
        FAMILIES.iter().any(|&(_, known, _)| known == version)
    }

    /// `None` for a flat layout.
    pub fn of(layout: Layout) -> Option<Self> {
        let &(_, version, seed) = FAMILIES.iter().find(|entry| entry.0 == layout.family())?;
        let dense =
            |hash: u32, outputs: usize| (0xCC03_DAE4 + outputs as u32) ^ hash.rotate_right(1);
        let relu = |hash: u32| hash.wrapping_add(0x538D_24C7);
        let both_sides = 2 * layout.width() as u32;
        let [(_, first), (_, second), (_, last)] = layout.stack()?.layers;
        let stack = dense(relu(dense(relu(dense(0xEC42_E90D ^ both_sides, first)), second)), last);
        let transformer = seed ^ both_sides;
        Some(Self { version, file: transformer ^ stack, transformer })
    }

    pub fn stack(self) -> u32 {
        self.file ^ self.transformer
    }

    /// The layout with this header, at whatever width the hashes imply.
    pub fn layout(self) -> Option<Layout> {
        FAMILIES.iter().find_map(|&(family, _, seed)| {
            let layout = Layout::new(family, (self.transformer ^ seed) as usize / 2).ok()?;
            (Self::of(layout) == Some(self)).then_some(layout)
        })
    }
}
