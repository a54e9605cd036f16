//! A repository's `index.yaml`, of which only what finds an archive is kept.

use std::collections::HashMap;

use tfvalues_data::yaml::Step::{Index as Item, Key};
use tfvalues_data::yaml::{self, Step};
use tfvalues_source::Text;

use super::http::{Endpoint, Http};
use super::{Result, sha256_in, unusable};

const MAX_BYTES: usize = 128 << 20;
const MAX_ENTRIES: usize = 500_000;
/// That of `entries.NAME[0].urls[0]`.
const DEPTH: usize = 5;

#[derive(Default)]
pub(super) struct Index {
    has_api_version: bool,
    charts: HashMap<String, Vec<Entry>>,
    count: usize,
}

#[derive(Default)]
pub(super) struct Entry {
    pub version: String,
    pub url: String,
    digest: String,
    /// Its place in its chart's list.
    position: usize,
}

impl Entry {
    /// Some repositories list no digest, or one of their own kind.
    pub fn sha256(&self) -> Option<&str> {
        sha256_in(&self.digest)
    }
}

impl Index {
    pub fn download(http: &Http, endpoint: &Endpoint) -> Result<Index> {
        let bytes = http.bytes(endpoint, MAX_BYTES, &format!("index of {}", endpoint.host()))?;
        let refuse = |why: &str| unusable(format!("{} is not a chart index: {why}", endpoint.shown()));
        let text = Text::from(String::from_utf8(bytes).map_err(|_| refuse("it is not UTF-8"))?);
        let mut index = Index::default();
        yaml::scan(&text, DEPTH, |way, value| index.add(way, value))
            .map_err(|error| refuse(&error.yaml_message().to_string()))?;
        if index.count > MAX_ENTRIES {
            return Err(unusable(format!("{} lists more than {MAX_ENTRIES} versions", endpoint.shown())));
        }
        if index.has_api_version { Ok(index) } else { Err(refuse("it has no `apiVersion`")) }
    }

    pub fn entries(&self, name: &str) -> &[Entry] {
        self.charts.get(name).map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, way: &[Step], value: &str) {
        self.has_api_version |= way == [Key("apiVersion")];
        let [Key("entries"), Key(name), Item(position), within @ ..] = way else { return };
        let field: fn(&mut Entry) -> &mut String = match within {
            _ if self.count > MAX_ENTRIES => return,
            [Key("version")] => |entry| &mut entry.version,
            [Key("digest")] => |entry| &mut entry.digest,
            [Key("urls"), Item(0)] => |entry| &mut entry.url,
            _ => return,
        };
        let entries = self.charts.entry((*name).to_owned()).or_default();
        if entries.last().is_none_or(|last| last.position != *position) {
            entries.push(Entry { position: *position, ..Entry::default() });
            self.count += 1;
        }
        if let Some(entry) = entries.last_mut() {
            value.clone_into(field(entry));
        }
    }
}
