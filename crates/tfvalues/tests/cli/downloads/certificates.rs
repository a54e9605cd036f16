//! Repositories and registries with a CA of their own, or that want a client's certificate.

use std::fs;
use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair, date_time_ymd};
use rustls::pki_types::PrivateKeyDer;
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{BASIC, LOGIN, assert_partial, outcome, with_release};
use crate::server::{Server, recorded, repository, response};

const CA_FILE: &str = "repository_ca_file = \"ca.pem\"";
const UNTRUSTED: &str = "no trusted CA signed its certificate";
const LOOPBACK: &str = "127.0.0.1";

type Identity = CertifiedIssuer<'static, KeyPair>;

fn parameters(host: &str) -> CertificateParams {
    let mut parameters = CertificateParams::new([host.to_owned()]).unwrap();
    parameters.distinguished_name.push(DnType::CommonName, host);
    parameters
}

/// As `openssl req -x509` makes it.
fn authority(mut parameters: CertificateParams) -> Identity {
    parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    CertifiedIssuer::self_signed(parameters, KeyPair::generate().unwrap()).unwrap()
}

fn signed_by(authority: &Identity, host: &str) -> Identity {
    CertifiedIssuer::signed_by(parameters(host), KeyPair::generate().unwrap(), authority).unwrap()
}

/// With `clients`, it wants a certificate that this authority has signed.
fn showing(identity: &Identity, clients: Option<&Identity>) -> ServerConfig {
    #[allow(deprecated, reason = "it is the one that the binary uses")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let verifier = clients.map_or_else(WebPkiClientVerifier::no_client_auth, |authority| {
        let mut roots = RootCertStore::empty();
        roots.add(authority.der().clone()).unwrap();
        WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone()).build().unwrap()
    });
    let key = PrivateKeyDer::try_from(identity.key().serialize_der()).unwrap();
    let builder =
        ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions().unwrap();
    builder.with_client_cert_verifier(verifier).with_single_cert(vec![identity.der().clone()], key).unwrap()
}

/// The outcome for a repository that shows `identity`, when the CA file holds `trusted`.
fn outcome_trusting(trusted: &Identity, identity: &Identity) -> String {
    let server = Server::secure(showing(identity, None), repository);
    outcome(&with_release(&server.url, "1.0.0", CA_FILE).file("ca.pem", trusted.pem()), &[])
}

#[test]
fn a_ca_file_admits_what_it_signed_for_that_host() {
    let ca = authority(parameters("ca"));
    assert_eq!(outcome_trusting(&ca, &signed_by(&ca, LOOPBACK)), "checked");
    assert!(outcome_trusting(&ca, &signed_by(&ca, "other")).contains("not valid for name"));
    assert!(outcome_trusting(&ca, &signed_by(&authority(parameters("other")), LOOPBACK)).contains(UNTRUSTED));
}

#[test]
fn a_server_may_show_the_very_certificate_in_the_ca_file() {
    let own = authority(parameters(LOOPBACK));
    assert_eq!(outcome_trusting(&own, &own), "checked");
    assert!(outcome_trusting(&own, &authority(parameters(LOOPBACK))).contains(UNTRUSTED));

    let misnamed = authority(parameters("other"));
    assert!(outcome_trusting(&misnamed, &misnamed).contains("not valid for name"));
    let mut past = parameters(LOOPBACK);
    past.not_after = date_time_ymd(2001, 1, 1);
    let expired = authority(past);
    assert!(outcome_trusting(&expired, &expired).contains("certificate expired"));
}

#[test]
fn a_ca_file_that_is_missing_or_holds_no_certificate_is_named() {
    let server = Server::secure(showing(&authority(parameters(LOOPBACK)), None), repository);
    assert_partial(&with_release(&server.url, "1.0.0", ""), &[], UNTRUSTED);
    let project = with_release(&server.url, "1.0.0", CA_FILE);
    assert_partial(&project, &[], "cannot read its CA file");
    assert_partial(&project.file("ca.pem", "hunter2"), &[], "its CA file holds no certificate in PEM");
    assert!(server.asked().is_empty());
}

#[test]
fn a_clients_certificate_is_shown() {
    let ca = authority(parameters("ca"));
    let server = Server::secure(showing(&signed_by(&ca, LOOPBACK), Some(&ca)), repository);
    let project = |more: &str| with_release(&server.url, "1.0.0", more).file("ca.pem", ca.pem());
    assert_partial(&project(CA_FILE), &[], "it wants a client's certificate");

    let client = signed_by(&ca, "client");
    let files =
        format!("{CA_FILE}\nrepository_cert_file = \"client.pem\"\nrepository_key_file = \"key.pem\"");
    let with_key = |key: &str| project(&files).file("client.pem", client.pem()).file("key.pem", key);
    assert_eq!(outcome(&with_key(&client.key().serialize_pem()), &[]), "checked");
    assert_partial(
        &with_key(&ca.key().serialize_pem()),
        &[],
        "its key file does not go with its certificate",
    );
    assert_partial(&with_key("hunter2"), &[], "its key file holds no unencrypted key");
}

#[test]
fn a_registry_that_only_the_ca_file_vouches_for_gets_no_stored_login() {
    let archive = fs::read(recorded("app-1.0.0.tgz")).unwrap();
    let layer = json!({"mediaType": "application/tar+gzip", "digest": hex::encode(Sha256::digest(&archive))});
    let ca = authority(parameters("ca"));
    let server = Server::secure(showing(&signed_by(&ca, LOOPBACK), None), move |asked| {
        if asked.authorization.as_deref() != Some(BASIC) {
            response(401, "", "")
        } else if asked.path.contains("/manifests/") {
            response(200, "", json!({"layers": [layer]}).to_string())
        } else {
            response(200, "", &archive)
        }
    });
    let stored = json!({"auths": {&server.host: {"auth": BASIC.trim_start_matches("Basic ")}}});
    let project = |more: &str| {
        with_release(&format!("oci://{}/charts", server.host), "1.0.0", more)
            .file("ca.pem", ca.pem())
            .file(".home/.docker/config.json", stored.to_string())
    };
    assert_partial(&project(""), &[], UNTRUSTED);
    assert_partial(&project(CA_FILE), &[], "refuses access");
    assert_eq!(outcome(&project(&format!("{CA_FILE}\n{LOGIN}")), &[]), "checked");
}
