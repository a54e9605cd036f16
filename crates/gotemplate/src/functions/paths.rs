//! Go's `path` package. The `os` variants are those of Helm on Linux and macOS.

functions! {
    base | osBase(path: &str) -> String = base(path).into();
    dir | osDir(path: &str) -> String = clean(path.rfind('/').map_or("", |slash| &path[..=slash]));
    clean | osClean(path: &str) -> String = clean(path);
    ext | osExt(path: &str) -> String = extension(path).into();
    isAbs | osIsAbs(path: &str) -> bool = path.starts_with('/');
}

fn base(path: &str) -> &str {
    path.rsplit('/').find(|part| !part.is_empty()).unwrap_or(if path.is_empty() { "." } else { "/" })
}

fn extension(path: &str) -> &str {
    path.rfind(['.', '/']).map(|at| &path[at..]).filter(|tail| tail.starts_with('.')).unwrap_or_default()
}

fn clean(path: &str) -> String {
    let (is_rooted, mut parts) = (path.starts_with('/'), Vec::new());
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if is_rooted || parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    match (is_rooted, parts.join("/")) {
        (true, joined) => format!("/{joined}"),
        (false, joined) if joined.is_empty() => ".".into(),
        (false, joined) => joined,
    }
}
