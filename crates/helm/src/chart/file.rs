//! One file of a chart.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use encoding_rs::UTF_8;
use tfvalues_gotemplate::{Result, Template};
use tfvalues_source::{FileKind, Sources, Text};

#[derive(Debug)]
pub struct File {
    /// Its path inside its own chart, with `/`.
    pub name: String,
    /// Where people find it. Below an archive's path comes the name inside it.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    sources: Arc<Sources>,
    text: OnceLock<Text>,
}

impl File {
    pub(super) fn new(name: String, path: PathBuf, mut bytes: Vec<u8>, sources: &Arc<Sources>) -> File {
        const BOM: &[u8] = "\u{feff}".as_bytes();
        if bytes.starts_with(BOM) {
            bytes.drain(..BOM.len());
        }
        File { name, path, bytes, sources: sources.clone(), text: OnceLock::new() }
    }

    /// Its text, which joins the sources when it is first asked for.
    pub fn text(&self) -> &Text {
        self.text.get_or_init(|| {
            // Helm's YAML parser obeys a UTF-16 byte order mark. Templates get every other file as it is.
            let text = match self.name.as_str() {
                "Chart.yaml" | "values.yaml" => UTF_8.decode(&self.bytes).0,
                _ => UTF_8.decode_without_bom_handling(&self.bytes).0,
            };
            Text::of_file(&self.sources.add(&self.path, FileKind::Chart, text))
        })
    }
}

#[derive(Debug)]
pub(crate) struct TemplateFile {
    pub file: File,
    parsed: OnceLock<Result<Arc<Template>>>,
}

impl TemplateFile {
    pub(super) fn new(file: File) -> TemplateFile {
        TemplateFile { file, parsed: OnceLock::new() }
    }

    pub fn parsed(&self) -> &Result<Arc<Template>> {
        self.parsed.get_or_init(|| Template::parse(self.file.text().clone()).map(Arc::new))
    }

    /// Whether it only defines templates for others, and is not rendered itself.
    pub fn is_partial(&self) -> bool {
        super::base_name(&self.file.name).starts_with('_')
    }
}
