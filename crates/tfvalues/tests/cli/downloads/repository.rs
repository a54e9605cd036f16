//! HTTP repositories and the cache.

use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier};

use super::{assert_partial, outcome, release, versions, with_release};
use crate::project::Project;
use crate::server::{Server, recorded, repository, response};

#[test]
fn the_version_is_the_one_that_helm_chooses() {
    let (server, project) = (Server::new(repository), Project::new());
    let choices: serde_json::Value =
        serde_json::from_slice(&fs::read(recorded("choices.json")).unwrap()).unwrap();
    // One cache serves them all, so what it has gathered must change no answer.
    for case in choices["cases"].as_array().unwrap() {
        let flags = case[0].as_array().unwrap().iter().map(|flag| flag.as_str().unwrap());
        let run =
            project.run(&Vec::from_iter(["template", "app", "--repo", &server.url].into_iter().chain(flags)));
        assert_eq!(versions(&run), Vec::from_iter(case[1].as_str()), "{case}\n{run}");
    }
}

#[test]
fn the_index_and_each_archive_are_asked_for_once() {
    let server = Server::new(repository);
    let url = format!("{}/stable?key=1", server.url);
    let wanted = ["1.0.0", "1.1.3", "~1.1", "1.0.0"];
    let releases: String =
        wanted.iter().zip('a'..).map(|(it, name)| release(&name.to_string(), &url, it, "")).collect();
    let project = Project::new().file("one/main.tf", &releases).file("two/main.tf", &releases);
    assert_eq!(outcome(&project, &[]), "checked");
    let mut paths = server.paths();
    paths.sort();
    assert_eq!(
        paths,
        ["/stable/app-1.0.0.tgz?key=1", "/stable/app-1.1.3.tgz?key=1", "/stable/index.yaml?key=1"]
    );
}

#[test]
fn downloads_overlap() {
    let both = Arc::new(Barrier::new(2));
    let server = Server::new(move |asked| {
        if asked.path.ends_with(".tgz") {
            both.wait();
        }
        repository(asked)
    });
    let releases = ["a", "b"].map(|name| release(name, &format!("{}/{name}", server.url), "1.0.0", ""));
    let run = Project::new().file("main.tf", releases.concat()).run(&["check", "--fail-on-skipped"]);
    assert_eq!(run.status, Some(0), "{run}");
}

#[test]
fn the_cache_answers_for_a_pinned_chart_and_approximates_a_range() {
    let server = Server::new(repository);
    let project = with_release(&server.url, "1.1.0", "");
    assert_partial(&project, &["--offline"], "the chart app 1.1.0 is not at hand");
    assert_eq!(server.paths(), [""; 0]);
    for flags in [&[][..], &[], &["--offline"]] {
        assert_eq!(outcome(&project, flags), "checked");
    }
    assert_eq!(server.paths(), ["/index.yaml", "/app-1.1.0.tgz"]);

    let project = project.file("main.tf", release("a", &server.url, "~1.1", ""));
    assert_partial(&project, &["--offline"], "checked with app 1.1.0");
    assert_eq!(versions(&project.run(&["show", "--manifests"])), ["1.1.3"]);
}

#[test]
fn a_damaged_cache_is_mended() {
    let server = Server::new(repository);
    let project = with_release(&server.url, "1.0.0", "");
    let run = || {
        let mut command = project.command(crate::project::BINARY);
        let status = command.env("TFVALUES_CACHE_DIR", "cache").args(["check", "--fail-on-skipped"]).output();
        assert!(status.unwrap().status.success());
    };
    std::thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(run)));
    let only_entry = |folder| {
        let entries: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        <[_; 1]>::try_from(entries).map(|[entry]| entry).unwrap()
    };
    let archive = only_entry(only_entry(project.path("cache/charts-v1")));
    fs::copy(recorded("app-1.1.0.tgz"), &archive).unwrap();
    run();
    assert_eq!(fs::read(archive).unwrap(), fs::read(recorded("app-1.0.0.tgz")).unwrap());
}

#[test]
fn a_mirror_comes_first_only_for_its_very_version() {
    let server = Server::new(repository);
    let mirrored = |url: &str, version| {
        with_release(url, version, "").file("mirror/app.tgz", fs::read(recorded("app-1.1.0.tgz")).unwrap())
    };
    let flags = ["--chart-mirror", "mirror"];
    assert_eq!((&*outcome(&mirrored(&server.url, "1.1.0"), &flags), server.paths().len()), ("checked", 0));
    assert_eq!((&*outcome(&mirrored(&server.url, "~1.1"), &flags), server.paths().len()), ("checked", 2));
    let gone = Server::new(|_| response(404, "", ""));
    assert_partial(&mirrored(&gone.url, "~1.1"), &flags, "checked with app 1.1.0");
}

#[test]
fn an_archive_is_found_by_its_address_and_a_repository_by_its_name() {
    let server = Server::new(repository);
    let stored = format!("repositories:\n- name: ours\n  url: {}\n", server.url);
    let project = Project::new().file(".home/.config/helm/repositories.yaml", &stored);
    let address = format!("{}/app-1.1.0.tgz", server.url);
    for _ in 0..2 {
        assert_eq!(versions(&project.run(&["template", &address])), ["1.1.0"]);
    }
    assert_eq!(server.paths(), ["/app-1.1.0.tgz"]);
    #[cfg(target_os = "linux")]
    assert_eq!(versions(&project.run(&["template", "ours/app", "--version", "1.0.0"])), ["1.0.0"]);

    let project = with_release("ours", "1.0.0", "").file("list.yaml", stored);
    assert_partial(&project, &[], "no repository named `ours`");
    let project =
        project.file("provider.tf", "provider \"helm\" {\nrepository_config_path = \"list.yaml\"\n}");
    assert_eq!(outcome(&project, &[]), "checked");
}

#[test]
fn dependencies_are_supplied_in_memory() {
    let server = Server::new(repository);
    let listed =
        |version| format!("dependencies: [{{name: app, version: {version}, repository: '{}'}}]", server.url);
    for (update, version) in [(true, "1.1.3"), (false, "1.1.0")] {
        let project = with_release(".", "", &format!("dependency_update = {update}"))
            .file(
                "app/Chart.yaml",
                format!("apiVersion: v2\nname: outer\nversion: 1.0.0\n{}", listed("~1.1")),
            )
            .file("app/Chart.lock", listed("1.1.0"));
        assert_eq!(versions(&project.run(&["show", "--manifests"])), [version]);
        assert_eq!(project.run(&["check"]).stdout.contains("missing-dependency"), !update);
        assert!(!project.path("app/charts").exists());
    }
}

#[test]
fn a_dependency_may_name_a_repository_that_helm_has_stored() {
    let server = Server::new(repository);
    for written in ["@ours", "alias:ours"] {
        let dependency = format!("{{name: app, version: ~1.1, repository: '{written}'}}");
        let project = with_release(".", "", "dependency_update = true")
            .file("provider.tf", "provider \"helm\" {\nrepository_config_path = \"list.yaml\"\n}")
            .file(
                "app/Chart.yaml",
                format!("apiVersion: v2\nname: outer\nversion: 1.0.0\ndependencies: [{dependency}]"),
            );
        assert_partial(&project, &[], "no repository named `ours`");
        let project =
            project.file("list.yaml", format!("repositories: [{{name: ours, url: '{}'}}]", server.url));
        assert_eq!(versions(&project.run(&["show", "--manifests"])), ["1.1.3"], "{written}");
    }
}

#[test]
fn a_version_that_is_not_published_is_a_warning() {
    let server = Server::new(repository);
    let report = with_release(&server.url, "1.1.1", "").run(&["check", "--format=json"]);
    let finding = &report.json()["findings"][0];
    assert!(finding["rule"] == "chart-not-published" && finding["severity"] == "warning", "{report}");
    assert!(
        finding["location"]["line"] == 5 && report.stdout.contains("1.0.0, 1.1.0, 1.1.3, 1.2"),
        "{report}"
    );
}

#[test]
fn a_busy_server_is_asked_again() {
    let count = AtomicUsize::new(0);
    let server = Server::new(move |asked| match count.fetch_add(1, Ordering::Relaxed) {
        0 => response(429, "Retry-After: 0\r\n", ""),
        1 => response(503, "", ""),
        3 => b"HTTP/1.1 200 X\r\nContent-Length: 100\r\n\r\ncut short".to_vec(),
        _ => repository(asked),
    });
    assert_eq!(outcome(&with_release(&server.url, "1.0.0", ""), &[]), "checked");
    assert_eq!(server.paths().len(), 5);
}

#[test]
fn a_chart_that_cannot_be_had_makes_its_release_partial() {
    let other = fs::read(recorded("app-1.1.0.tgz")).unwrap();
    for (ending, answer, cause) in [
        (".yaml", response(200, "", "<html>Sign in</html>"), "is not a chart index"),
        (".yaml", response(404, "", ""), "index.yaml answers with status 404"),
        (".yaml", response(403, "", ""), "refuses access"),
        (".tgz", response(200, "", other), "does not match the digest"),
    ] {
        let server =
            Server::new(
                move |asked| if asked.path.ends_with(ending) { answer.clone() } else { repository(asked) },
            );
        let project = with_release(&server.url, "1.0.0", "");
        assert_partial(&project, &[], cause);
        assert_eq!(project.run(&["check"]).status, Some(0));
    }
    let without_tls = Server::new(repository);
    assert_partial(
        &with_release(&format!("https://{}", without_tls.host), "1.0.0", ""),
        &[],
        "cannot be reached",
    );
    assert_partial(&with_release("s3://bucket", "1.0.0", ""), &[], "needs a Helm plugin");
}

#[test]
fn a_proxy_is_used() {
    let (proxy, project) = (Server::new(repository), with_release("http://charts.invalid", "1.0.0", ""));
    project.command(crate::project::BINARY).env("HTTP_PROXY", &proxy.url).arg("check").output().unwrap();
    assert_eq!(proxy.paths(), ["http://charts.invalid/index.yaml", "http://charts.invalid/app-1.0.0.tgz"]);
}
