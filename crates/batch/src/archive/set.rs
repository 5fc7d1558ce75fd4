//! Checking that shards belong together.

use std::collections::BTreeMap;

use kibitzer_report::{Provenance, archive::Form};

use super::{InputId, Shard};
use crate::{Error, ErrorKind};

/// What a complete shard says about itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// Its file's.
    pub name: String,
    pub form: Form,
    pub shard: Shard,
    pub provenance: Provenance,
    pub games: u64,
    pub input: InputId,
}

impl Summary {
    /// What shows that the two are of different runs.
    pub fn difference(&self, expected: &Self) -> Option<String> {
        let [count, expected_count] = [self, expected].map(|summary| summary.shard.count());
        if self.form != expected.form {
            Some("another format".into())
        } else if count != expected_count {
            Some(format!("a split into {count} shards, not {expected_count}"))
        } else if self.input != expected.input {
            Some("other input".into())
        } else {
            self.provenance.difference(&expected.provenance)
        }
    }
}

/// Fails unless these are all the shards of one run, each once, in any order.
pub fn check_set(shards: &[Summary]) -> Result<(), Error> {
    const LISTED: usize = 50;

    let refuse = |problem: String| Err(ErrorKind::OtherRun.saying(problem));
    let Some(first) = shards.first() else { return refuse("there are no shards".into()) };
    let mut names = BTreeMap::new();
    for summary @ Summary { name, shard, .. } in shards {
        if let Some(difference) = summary.difference(first) {
            let other = &first.name;
            return refuse(format!(
                "{name} (shard {shard}) does not belong with {other}: it has {difference}"
            ));
        } else if let Some(other) = names.insert(shard.index(), name) {
            return refuse(format!("shard {shard} is given twice: as {other} and as {name}"));
        }
    }
    let count = first.shard.count();
    let absent = (1..=count).filter(|index| !names.contains_key(index)).take(LISTED);
    let list = Vec::from_iter(absent.map(|index| format!("{index}/{count}"))).join(", ");
    match count as usize - names.len() {
        0 => Ok(()),
        1 => refuse(format!("shard {list} is missing")),
        2..=LISTED => refuse(format!("shards {list} are missing")),
        missing => refuse(format!("shards {list} and {} more are missing", missing - LISTED)),
    }
}
