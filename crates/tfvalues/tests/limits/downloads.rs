//! The limits on what a repository or registry may answer.

use std::net::TcpListener;
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::Duration;

use crate::project::{Project, Run};
use crate::server::{Asked, Server, repository, response};
use crate::{assert_refused, capped, capped_with};

/// The caps count CPU time, so a server that is waited for gives up by itself. The test then fails and does not hang.
const PATIENCE: Duration = Duration::from_secs(120);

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
    assert_eq!(refused(LISTED, |_| response(429, "Retry-After: 21\r\n", ""), "status 429"), 1);
}

#[test]
fn a_connection_that_keeps_breaking() {
    assert_eq!(refused(LISTED, |_| announcing(100), "cannot be reached"), 4);
}

/// A root whose releases each have a repository of their own on that server.
fn with_releases(count: usize, url: &str) -> Project {
    let release = |number| {
        format!(
            "resource \"helm_release\" \"r{number}\" {{\nname = \"r{number}\"\nchart = \"app\"\n\
             repository = \"{url}/{number}\"\n}}\n"
        )
    };
    Project::new().file("main.tf", (0..count).map(release).collect::<String>())
}

const CHECK: &[&str] = &["check", "--format", "json"];

#[track_caller]
fn assert_all_partial(run: &Run, count: usize, cause: &str) {
    let report = run.json();
    let reasons = report["releases"].as_array().unwrap().iter().filter_map(|it| it["reason"].as_str());
    assert_eq!(reasons.filter(|reason| reason.contains(cause)).count(), count, "{run}");
}

#[test]
fn a_host_that_never_completes_a_connection() {
    // The system accepts the connection, and nobody answers the TLS handshake.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let project = with_releases(1, &format!("https://{}", listener.local_addr().unwrap()));
    thread::spawn(move || {
        thread::sleep(PATIENCE);
        drop(listener);
    });
    assert_all_partial(&capped(&project, CHECK), 1, "no connection in 10 seconds");
}

#[test]
fn a_host_that_falls_silent_is_not_asked_again() {
    let server = Server::streaming(|asked, stream| {
        if asked.path.starts_with("/0/") {
            _ = stream.write_all(&announcing(100));
        }
        thread::sleep(PATIENCE);
    });
    assert_all_partial(&capped(&with_releases(20, &server.url), CHECK), 20, "it was silent for 30 seconds");
    assert_eq!(server.asked().len(), 8);
}

#[test]
fn an_answer_that_trickles() {
    let server = Server::streaming(|_, stream| {
        let pause = Duration::from_millis(100);
        _ = stream.write_all(&announcing(1 << 20));
        for _ in 0..PATIENCE.as_millis() / pause.as_millis() {
            thread::sleep(pause);
            _ = stream.write_all(b" ");
        }
    });
    for (seconds, cause) in
        [("2", "its answer took more than 2 seconds"), ("2m", "a whole number of seconds")]
    {
        let project = with_releases(1, &server.url);
        let run = capped_with(&project, CHECK, |shell| shell.env("TFVALUES_DOWNLOAD_TIMEOUT", seconds));
        assert_all_partial(&run, 1, cause);
    }
}

#[test]
fn eight_downloads_run_at_once() {
    #[derive(Default)]
    struct Requests {
        open: usize,
        most: usize,
        are_held: bool,
    }
    let shared = Arc::new((Mutex::new(Requests { are_held: true, ..Requests::default() }), Condvar::new()));
    let watched = shared.clone();
    let server = Server::new(move |asked| {
        let (requests, changed) = &*watched;
        let mut requests = requests.lock().unwrap();
        requests.open += 1;
        requests.most = requests.most.max(requests.open);
        changed.notify_all();
        // The first are held until eight have come, and then a while longer, so that a ninth would be seen.
        requests = changed.wait_timeout_while(requests, PATIENCE, |it| it.are_held && it.most < 8).unwrap().0;
        requests = changed.wait_timeout_while(requests, Duration::from_secs(1), |it| it.are_held).unwrap().0;
        requests.are_held = false;
        requests.open -= 1;
        repository(asked)
    });
    let run = capped(&with_releases(20, &server.url), &["check", "--fail-on-skipped"]);
    assert_eq!((run.status, shared.0.lock().unwrap().most), (Some(0), 8), "{run}");
}
