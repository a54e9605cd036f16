//! A way into a tree, written `a.b[0]["c.d"]`.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Segment {
    Key(Arc<str>),
    Index(usize),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KeyPath(pub Vec<Segment>);

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a key path; write it like `a.b[0][\"c.d\"]`")]
pub struct KeyPathError(String);

impl KeyPath {
    pub fn root() -> KeyPath {
        KeyPath::default()
    }

    pub fn of_keys<'a>(keys: impl IntoIterator<Item = &'a str>) -> KeyPath {
        KeyPath(keys.into_iter().map(|key| Segment::Key(key.into())).collect())
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn key(&self, key: &str) -> KeyPath {
        self.join(&[Segment::Key(key.into())])
    }

    pub fn index(&self, index: usize) -> KeyPath {
        self.join(&[Segment::Index(index)])
    }

    pub fn join(&self, rest: &[Segment]) -> KeyPath {
        KeyPath([&self.0, rest].concat())
    }

    pub fn parent(&self) -> Option<KeyPath> {
        self.0.split_last().map(|(_, parent)| KeyPath(parent.to_vec()))
    }

    /// The last segment, if it is a key.
    pub fn last_key(&self) -> Option<&str> {
        self.0.last()?.as_key()
    }

    /// Whether this is `ancestor` or lies below it.
    pub fn starts_with(&self, ancestor: &KeyPath) -> bool {
        self.0.starts_with(&ancestor.0)
    }
}

impl Segment {
    pub fn as_key(&self) -> Option<&str> {
        match self {
            Segment::Key(key) => Some(key),
            Segment::Index(_) => None,
        }
    }
}

fn is_bare(key: &str) -> bool {
    key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && key.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-')
}

impl fmt::Display for KeyPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, segment) in self.0.iter().enumerate() {
            match segment {
                Segment::Key(key) if is_bare(key) && position == 0 => write!(f, "{key}")?,
                Segment::Key(key) if is_bare(key) => write!(f, ".{key}")?,
                Segment::Key(key) => write!(f, "[{}]", serde_json::Value::from(&**key))?,
                Segment::Index(index) => write!(f, "[{index}]")?,
            }
        }
        Ok(())
    }
}

impl FromStr for KeyPath {
    type Err = KeyPathError;

    fn from_str(text: &str) -> Result<KeyPath, KeyPathError> {
        let (mut segments, mut rest) = (Vec::new(), text);
        while !rest.is_empty() {
            let (segment, after) = next_segment(rest).ok_or_else(|| KeyPathError(text.to_owned()))?;
            segments.push(segment);
            rest = after;
        }
        Ok(KeyPath(segments))
    }
}

fn next_segment(text: &str) -> Option<(Segment, &str)> {
    let Some(inside) = text.strip_prefix('[') else {
        let text = text.strip_prefix('.').unwrap_or(text);
        let (key, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
        return (!key.is_empty()).then(|| (Segment::Key(key.into()), rest));
    };
    let mut literals = serde_json::Deserializer::from_str(inside).into_iter::<serde_json::Value>();
    let segment = match literals.next()?.ok()? {
        serde_json::Value::String(key) => Segment::Key(key.into()),
        other => Segment::Index(other.as_u64()?.try_into().ok()?),
    };
    Some((segment, inside.get(literals.byte_offset()..)?.strip_prefix(']')?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_reads_back_as_written() {
        let path = KeyPath::of_keys(["a", "b-c"]).index(0).key("c.d").key("\"]").key("0");
        assert_eq!(path.to_string(), r#"a.b-c[0]["c.d"]["\"]"]["0"]"#);
        assert_eq!(path.to_string().parse::<KeyPath>().unwrap(), path);
    }

    #[test]
    fn a_broken_path_is_refused() {
        for text in ["a..b", "a[", "a[-1]", "a[b]", "a."] {
            assert!(text.parse::<KeyPath>().is_err(), "{text}");
        }
    }
}
