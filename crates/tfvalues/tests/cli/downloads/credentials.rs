//! A login goes to the host that it is for, and nowhere else.

use std::fs;

use super::{BASIC, LOGIN, assert_partial, outcome, with_release};
use crate::project::Project;
use crate::server::{Asked, Server, recorded, repository, response};

fn guarded(answer: impl Fn(&Asked) -> Vec<u8> + Send + Sync + 'static) -> Server {
    Server::new(move |asked| {
        if asked.authorization.as_deref() == Some(BASIC) { answer(asked) } else { response(401, "", "") }
    })
}

/// A guarded repository whose index puts the archives on `other`.
fn pointing_to(other: &Server) -> Server {
    let index = fs::read_to_string(recorded("index.yaml"))
        .unwrap()
        .replace("- app-", &format!("- {}/app-", other.url));
    guarded(move |_| response(200, "", &index))
}

fn got_login(server: &Server) -> bool {
    let asked = server.asked();
    assert!(!asked.is_empty());
    asked.iter().any(|asked| asked.authorization.is_some())
}

fn with_stored_login(project: Project, url: &str) -> Project {
    let stored = format!("repositories: [{{name: ours, url: '{url}', username: user, password: hunter2}}]");
    project
        .file("list.yaml", stored)
        .file("provider.tf", "provider \"helm\" {\nrepository_config_path = \"list.yaml\"\n}")
}

#[test]
fn a_login_comes_from_the_release_the_address_or_helm() {
    let server = guarded(repository);
    assert_partial(&with_release(&server.url, "1.0.0", ""), &[], "refuses access");
    let in_address = format!("http://user:hunter2@{}", server.host);
    for project in [
        with_release(&server.url, "1.0.0", LOGIN),
        with_release(&in_address, "1.0.0", ""),
        with_stored_login(with_release(&server.url, "1.0.0", ""), &server.url),
        with_stored_login(with_release("ours", "1.0.0", ""), &server.url),
    ] {
        assert_eq!(outcome(&project, &[]), "checked");
    }
}

#[test]
fn no_message_holds_a_login() {
    let server = Server::new(|_| response(404, "", ""));
    let address = format!("http://user:hunter2@{}/a?token=hunter2", server.host);
    assert_partial(&with_release(&address, "1.0.0", ""), &[], "/a/index.yaml answers with status 404");
    let secret = format!("{}/${{sensitive(\"hunter2\")}}", server.url);
    assert_partial(&with_release(&secret, "1.0.0", ""), &[], "is not at hand");
}

#[test]
fn an_unknown_login_is_not_sent() {
    let server = guarded(repository);
    let project = with_release(&server.url, "1.0.0", &LOGIN.replace("hunter2", "a${timestamp()}"));
    assert_partial(&project, &[], "refuses access");
    assert!(!got_login(&server));
}

#[test]
fn another_host_gets_a_login_only_when_its_owner_says_so() {
    let other = Server::new(repository);
    let server = pointing_to(&other);
    let pass = "pass_credentials = true";
    for (project, is_passed) in [
        (with_release(&server.url, "1.0.0", LOGIN), false),
        (with_release(&server.url, "1.0.0", &format!("{LOGIN}\n{pass}")), true),
        (with_stored_login(with_release(&server.url, "1.0.0", pass), &server.url), false),
        (with_stored_login(with_release(&other.url, "1.0.0", pass), &server.url), false),
    ] {
        assert_eq!((&*outcome(&project, &[]), got_login(&other)), ("checked", is_passed));
    }
}

#[test]
fn a_redirect_to_another_host_drops_the_login() {
    let other = Server::new(|asked| match asked.path.strip_prefix("/again") {
        Some(path) => response(302, &format!("Location: {path}\r\n"), ""),
        None => repository(asked),
    });
    let url = other.url.clone();
    let server = guarded(move |asked| response(307, &format!("Location: {url}/again{}\r\n", asked.path), ""));
    let project = with_release(&server.url, "1.0.0", &format!("{LOGIN}\npass_credentials = true"));
    assert_eq!((&*outcome(&project, &[]), got_login(&other)), ("checked", false));
}

#[test]
fn nothing_that_rests_on_a_private_file_is_sent() {
    let server = Server::new(repository);
    let secret = "${file(\"~/.token\")}";
    let project =
        with_release(&format!("{}/{secret}", server.url), "1.0.0", "").file(".home/.token", "hunter2");
    assert_partial(&project, &[], "may rest on the private file");
    assert!(server.asked().is_empty());

    let project =
        with_release(&server.url, "1.0.0", &LOGIN.replace("hunter2", secret)).file(".home/.token", "hunter2");
    assert_eq!((&*outcome(&project, &[]), got_login(&server)), ("checked", false));
}
