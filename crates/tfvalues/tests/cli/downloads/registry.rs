//! What hosted registries do, and the one in the live tests does not: tokens, pages and redirects.

use std::fs;

use serde_json::json;
use sha2::{Digest, Sha256};

use super::{BASIC, LOGIN, assert_partial, outcome, versions, with_release};
use crate::project::Project;
use crate::server::{Server, recorded, response};

struct Hosted {
    registry: Server,
    tokens: Server,
    storage: Server,
    url: String,
}

/// It has `charts/app` 1.1.3, and tags for two more versions.
fn hosted(is_public: bool) -> Hosted {
    let archive = fs::read(recorded("app-1.1.3.tgz")).unwrap();
    let digest = format!("sha256:{}", hex::encode(Sha256::digest(&archive)));
    let layer = json!({"mediaType": "application/vnd.cncf.helm.chart.content.v1.tar+gzip", "digest": digest});
    let storage = Server::new(move |_| response(200, "", &archive));
    let tokens = Server::new(move |asked| match asked.authorization.as_deref() {
        given if given == (!is_public).then_some(BASIC) => response(200, "", r#"{"token": "pass"}"#),
        _ => response(403, "", ""),
    });
    let challenge = format!("WWW-Authenticate: Bearer realm=\"{}/token\",service=\"hub\"\r\n", tokens.url);
    let moved = format!("Location: {}/blob\r\n", storage.url);
    let registry = Server::new(move |asked| match asked.path.trim_start_matches("/v2/charts/app/") {
        _ if asked.authorization.as_deref() != Some("Bearer pass") => response(401, &challenge, ""),
        "tags/list" => {
            let next = "Link: </v2/charts/app/tags/list?last=latest>; rel=\"next\"\r\n";
            response(200, next, r#"{"tags": ["1.0.0", "latest"]}"#)
        }
        "tags/list?last=latest" => response(200, "", r#"{"tags": ["1.1.3", "2.0.0-rc.1"]}"#),
        "manifests/1.1.3" => response(200, "", json!({"layers": [layer]}).to_string()),
        path if path == format!("blobs/{digest}") => response(307, &moved, ""),
        _ => response(404, "", ""),
    });
    Hosted { url: format!("oci://{}/charts", registry.host), registry, tokens, storage }
}

#[test]
fn a_range_is_matched_against_every_page_of_tags() {
    let hub = hosted(true);
    let run = Project::new().run(&["template", &format!("{}/app", hub.url)]);
    assert_eq!(versions(&run), ["1.1.3"], "{run}");
    assert_eq!(hub.tokens.paths(), ["/token?service=hub&scope=repository%3Acharts%2Fapp%3Apull"]);
    assert_eq!(hub.storage.asked()[0].authorization, None);
    assert_partial(&with_release(&hub.url, "1.1.4", ""), &[], "no such version");
}

#[test]
fn a_public_chart_does_not_need_a_valid_login() {
    assert_eq!(outcome(&with_release(&hosted(true).url, "1.1.3", LOGIN), &[]), "checked");
}

#[test]
fn a_login_comes_from_the_release_the_provider_or_docker() {
    let hub = hosted(false);
    let project = |more| with_release(&hub.url, "1.1.3", more);
    let provider =
        |body: String| project("").file("provider.tf", format!("provider \"helm\" {{\n{body}\n}}"));
    let fields = |url: &str| format!("{{\nurl = \"{url}\"\nusername = \"user\"\npassword = \"hunter2\"\n}}");
    let stored =
        json!({"auths": {&hub.registry.host: {"auth": BASIC.trim_start_matches("Basic ")}}}).to_string();
    for project in [
        project(LOGIN),
        provider(format!("registry {}", fields(&hub.url))),
        provider(format!("registries = [{}]", fields(&hub.url))),
        provider("registry_config_path = \"logins.json\"".into()).file("logins.json", &stored),
        project("").file(".home/.docker/config.json", &stored),
    ] {
        assert_eq!(outcome(&project, &[]), "checked");
    }
    let elsewhere = fields(&format!("oci://{}", hub.storage.host));
    assert_partial(&provider(format!("registry {elsewhere}")), &[], "refuses access");
}

#[cfg(unix)]
#[test]
fn only_the_users_own_configuration_may_name_a_helper() {
    use std::os::unix::fs::PermissionsExt;

    let (hub, config) = (hosted(false), r#"{"credsStore": "test"}"#);
    let helper = "#!/bin/sh\nread host\necho '{\"Username\": \"user\", \"Secret\": \"hunter2\"}'\n";
    let project = with_release(&hub.url, "1.1.3", "")
        .file("bin/docker-credential-test", helper)
        .file("logins.json", config)
        .file("provider.tf", "provider \"helm\" {\nregistry_config_path = \"logins.json\"\n}");
    fs::set_permissions(project.path("bin/docker-credential-test"), PermissionsExt::from_mode(0o755))
        .unwrap();
    let is_checked = |variable| {
        let mut command = project.command(crate::project::BINARY);
        command
            .env("PATH", project.path("bin"))
            .env(variable, "logins.json")
            .args(["check", "--fail-on-skipped"]);
        command.output().unwrap().status.success()
    };
    assert!(!is_checked("UNRELATED"));
    assert!(is_checked("HELM_REGISTRY_CONFIG"));
}
