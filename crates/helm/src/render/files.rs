//! `.Files`.

use std::cell::OnceCell;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tfvalues_data::Node;
use tfvalues_data::yaml::{self, Style};
use tfvalues_gotemplate::{Data, Error, Map, Object, Param, Result, Value};
use tfvalues_source::{Mark, Text};

use super::objects::string_argument;
use crate::chart::{File, base_name};
use crate::glob::Glob;

pub(super) struct Files {
    files: Vec<Arc<File>>,
    by_name: OnceCell<Value>,
}

impl Files {
    pub fn value(files: Vec<Arc<File>>) -> Value {
        Value::object(Files { files, by_name: OnceCell::new() })
    }

    fn find(&self, name: &str) -> Option<&File> {
        self.files.iter().rfind(|file| file.name == name).map(|file| &**file)
    }

    /// A pattern that does not parse matches everything.
    fn glob(&self, pattern: &str) -> Value {
        let glob = Glob::of_files(pattern);
        let matches = |file: &&Arc<File>| glob.as_ref().is_none_or(|glob| glob.matches(&file.name));
        Files::value(self.files.iter().filter(matches).cloned().collect())
    }

    fn as_yaml(&self, content: fn(&File) -> Text) -> Value {
        let entries =
            self.files.iter().map(|file| (base_name(&file.name).into(), Node::string(content(file))));
        yaml::encode(&Node::map(entries.collect()), Style::Helm).select(without_last_newline).into()
    }
}

impl Object for Files {
    fn type_name(&self) -> &'static str {
        "engine.files"
    }

    fn field(&self, name: &str) -> Option<Value> {
        Some(bytes(self.find(name)))
    }

    fn method(&self, name: &str) -> Option<&'static [Param]> {
        match name {
            "Get" | "GetBytes" | "Glob" | "Lines" => Some(&[Param::String]),
            "AsConfig" | "AsSecrets" => Some(&[]),
            _ => None,
        }
    }

    fn call(&self, name: &str, arguments: &[Value]) -> Result<Value> {
        let argument = string_argument(arguments);
        Ok(match name {
            "Get" => self.find(argument).map_or_else(|| "".into(), string),
            "GetBytes" => bytes(self.find(argument)),
            "Glob" => self.glob(argument),
            "Lines" => Value::strings(self.find(argument).map_or(Ok(Vec::new()), lines)?),
            "AsConfig" => self.as_yaml(|file| file.text().clone()),
            _ => self.as_yaml(|file| BASE64_STANDARD.encode(&file.bytes).into()),
        })
    }

    fn underlying(&self) -> Option<Value> {
        let entries = || self.files.iter().map(|file| (file.name.as_str(), bytes(Some(file))));
        Some(self.by_name.get_or_init(|| entries().collect::<Map>().into()).clone())
    }
}

fn bytes(file: Option<&File>) -> Value {
    Data::Bytes(file.map(|file| file.bytes.as_slice()).unwrap_or_default().into()).into()
}

fn string(file: &File) -> Value {
    match std::str::from_utf8(&file.bytes) {
        Ok(_) => file.text().clone().into(),
        Err(_) => Value::string_of_bytes(&file.bytes, Mark::NONE),
    }
}

fn lines(file: &File) -> Result<Vec<Text>> {
    if file.bytes.is_empty() {
        return Err(Error::other("error calling Lines: runtime error: index out of range [-1]"));
    }
    let text = file.text();
    Ok(without_last_newline(text.as_str())
        .split('\n')
        .scan(0, |start, line| {
            let range = *start..*start + line.len();
            *start = range.end + 1;
            Some(text.slice(range))
        })
        .collect())
}

fn without_last_newline(text: &str) -> &str {
    text.strip_suffix('\n').unwrap_or(text)
}
