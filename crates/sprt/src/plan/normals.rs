//! Normal deviates from a generator of our own, whose stream no dependency's update can change.

/// SplitMix64 under Marsaglia's polar method.
pub(super) struct Normals {
    state: u64,
    spare: Option<f64>,
}

impl Normals {
    /// Different `stream`s of one seed are independent.
    pub fn new(seed: u64, stream: [u64; 2]) -> Self {
        let mut normals = Self { state: seed, spare: None };
        for word in stream {
            normals.state = normals.bits() ^ word;
        }
        normals
    }

    fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut x = self.state;
        x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ (x >> 31)
    }

    pub fn sample(&mut self) -> f64 {
        if let Some(spare) = self.spare.take() {
            return spare;
        }
        loop {
            let [x, y] =
                [self.bits(), self.bits()].map(|bits| bits as i64 as f64 / i64::MAX as f64);
            let square = x * x + y * y;
            if 0.0 < square && square < 1.0 {
                let scale = (-2.0 * libm::log(square) / square).sqrt();
                self.spare = Some(y * scale);
                return x * scale;
            }
        }
    }
}
