//! Keys and certificates are real where the output may be applied.

use tfvalues_gotemplate::{Map, Mode};
use x509_parser::extensions::GeneralName;

use crate::support::render_files;

fn render(template: &str) -> String {
    render_files(&[("main", template.into())], &Map::new().into(), Mode::Real)
        .unwrap()
        .text
        .as_str()
        .to_owned()
}

#[test]
fn a_certificate_names_its_hosts_and_its_authority() {
    let template = "{{ $ca := genCA `root` 9 }}{{ $ca.Cert }}\
        {{ (genSignedCert `app` (list `10.0.0.1`) (list `app.example`) 2 $ca).Cert }}";
    let blocks = pem::parse_many(render(template)).unwrap();
    let [authority, leaf] =
        [0, 1].map(|position| x509_parser::parse_x509_certificate(blocks[position].contents()).unwrap().1);
    assert!(authority.is_ca() && !leaf.is_ca());
    assert_eq!([leaf.subject().to_string(), leaf.issuer().to_string()], ["CN=app", "CN=root"]);
    assert_eq!(leaf.validity().not_after.timestamp() - leaf.validity().not_before.timestamp(), 2 * 86_400);
    let names = &leaf.subject_alternative_name().unwrap().unwrap().value.general_names;
    assert_eq!(*names, [GeneralName::DNSName("app.example"), GeneralName::IPAddress(&[10, 0, 0, 1])]);
    leaf.verify_signature(Some(authority.public_key())).unwrap();
}

#[test]
fn a_password_hash_verifies() {
    assert!(bcrypt::verify("open", &render("{{ bcrypt `open` }}")).unwrap());
}

#[test]
fn nothing_random_repeats() {
    for call in ["randAlphaNum 24", "randBytes 24", "uuidv4", "genPrivateKey `ed25519`", "encryptAES `a` `b`"]
    {
        let template = format!("{{{{ {call} }}}}");
        assert_ne!(render(&template), render(&template));
    }
}
