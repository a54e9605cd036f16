//! The limits on what a repository or registry may answer.

use crate::assert_refused;
use crate::project::Project;
use crate::server::{Asked, Server, repository, response};

fn announcing(bytes: usize) -> Vec<u8> {
    format!("HTTP/1.1 200 X\r\nContent-Length: {bytes}\r\n\r\nstart").into_bytes()
}

/// Gives how many requests it took. `HOST` in the arguments is the server.
#[track_caller]
fn refused(
    arguments: &str,
    answer: impl Fn(&Asked) -> Vec<u8> + Send + Sync + 'static,
    cause: &str,
) -> usize {
    let server = Server::new(answer);
    let line = format!("template {}", arguments.replace("HOST", &server.host));
    assert_refused(&Project::new(), &Vec::from_iter(line.split(' ')), cause);
    server.asked().len()
}

const LISTED: &str = "app --repo http://HOST";

#[test]
fn large_answers() {
    refused(LISTED, |_| announcing(1 << 40), "128 MiB");
    refused(
        LISTED,
        |asked| if asked.path.ends_with(".tgz") { announcing(101 << 20) } else { repository(asked) },
        "100 MiB",
    );
    refused("oci://HOST/app", |_| [&b"HTTP/1.1 200 X\r\n\r\n"[..], &vec![b' '; 5 << 20]].concat(), "4 MiB");
}

#[test]
fn an_index_that_is_deep_or_long() {
    refused(LISTED, |_| response(200, "", "[".repeat(1_000_000)), "1000 levels");
    let entries = format!("apiVersion: v1\nentries:\n app:\n{}", " - version: 1\n".repeat(500_001));
    refused(LISTED, move |_| response(200, "", &entries), "more than 500000 versions");
}

#[test]
fn endless_redirects_and_pages() {
    refused(LISTED, |_| response(302, "Location: /again\r\n", ""), "more than 10 times");
    refused("oci://HOST/app", |_| response(200, "Link: <?again>\r\n", "{}"), "more than 100 pages");
}

#[test]
fn a_server_that_stays_busy() {
    assert_eq!(refused(LISTED, |_| response(503, "Retry-After: 0\r\n", ""), "status 503"), 4);
    assert_eq!(refused(LISTED, |_| response(429, "Retry-After: 3600\r\n", ""), "status 429"), 1);
}
