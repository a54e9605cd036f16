//! X.509 certificates.

use std::cell::LazyCell;
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use pem::Pem;
use rcgen::{
    BasicConstraints, CertificateParams, DistinguishedName, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer,
    KeyUsagePurpose, SanType, SerialNumber,
};
use tfvalues_source::text;

use super::encodings::decode_base64;
use super::keys::{self, failure};
use super::signature::Fresh;
use crate::exec::Context;
use crate::limits::SLOW_CALL_COST;
use crate::{Data, Error, Mode, Object, Param, Result, Value, format};

const CERTIFICATE: Param = Param::Named("sprig.certificate");
const LABEL: &str = "CERTIFICATE";
/// Go's durations end at 292 years.
const MAX_DAYS: u64 = 106_751;

/// Charts often generate a certificate that they then do not use, so its key is made when it is first read.
struct Certificate {
    pems: Rc<LazyCell<Result<Pems>, Maker>>,
    /// We make its key, and those of all that sign it.
    is_generated: bool,
}

type Maker = Box<dyn FnOnce() -> Result<Pems>>;

struct Pems {
    certificate: String,
    key: String,
}

impl Certificate {
    fn of(pems: Pems) -> Certificate {
        Certificate { pems: Rc::new(LazyCell::new(Box::new(|| Ok(pems)))), is_generated: false }
    }
}

/// A `[]interface {}`.
#[derive(Default)]
struct Names<'a>(&'a [Value]);

arguments! {
    &'a Certificate = CERTIFICATE, Opaque, |value| value.as_object();
    Names<'a> = Param::Named("[]interface {}"), Opaque, |value| match &value.data {
        Data::List(list) => Some(Names(list)),
        _ => None,
    };
}

functions! {
    genCA[context](name: &str, days: i64) -> Fresh = issue(context, authority(name, days), None, None)?;
    genCAWithKey[context](name: &str, days: i64, key: &str) -> Fresh = issue(context, authority(name, days), Some(key), None)?;
    genSelfSignedCert[context](name: &str, ips: Names, hosts: Names, days: i64) -> Fresh = {
        issue(context, leaf(name, ips, hosts, days)?, None, None)?
    };
    genSelfSignedCertWithKey[context](name: &str, ips: Names, hosts: Names, days: i64, key: &str) -> Fresh = {
        issue(context, leaf(name, ips, hosts, days)?, Some(key), None)?
    };
    genSignedCert[context](name: &str, ips: Names, hosts: Names, days: i64, signer: &Certificate) -> Fresh = {
        issue(context, leaf(name, ips, hosts, days)?, None, Some(signer))?
    };
    genSignedCertWithKey[context](name: &str, ips: Names, hosts: Names, days: i64, signer: &Certificate, key: &str) -> Fresh = {
        issue(context, leaf(name, ips, hosts, days)?, Some(key), Some(signer))?
    };
    buildCustomCert(certificate: &[u8], key: &[u8]) -> Fresh = Fresh(Value::object(assemble(certificate, key)?));
}

impl Object for Certificate {
    fn type_name(&self) -> &'static str {
        CERTIFICATE.name()
    }

    fn field_names(&self) -> &'static [&'static str] {
        &["Cert", "Key"]
    }

    fn field(&self, name: &str) -> Option<Value> {
        let pems = (**self.pems).as_ref().ok()?;
        match name {
            "Cert" => Some(pems.certificate.as_str().into()),
            "Key" => Some(pems.key.as_str().into()),
            _ => None,
        }
    }
}

fn base(name: &str, days: i64) -> CertificateParams {
    let mut params = CertificateParams::default();
    params.distinguished_name = DistinguishedName::new();
    params.distinguished_name.push(DnType::CommonName, name);
    params.serial_number = Some(SerialNumber::from_slice(&rand::random::<[u8; 16]>()));
    let validity = Duration::from_hours(24 * days.unsigned_abs().min(MAX_DAYS));
    params.not_before = SystemTime::now().into();
    params.not_after = if days < 0 { params.not_before - validity } else { params.not_before + validity };
    params.is_ca = IsCa::ExplicitNoCa;
    params.key_usages = vec![KeyUsagePurpose::KeyEncipherment, KeyUsagePurpose::DigitalSignature];
    params.extended_key_usages =
        vec![ExtendedKeyUsagePurpose::ServerAuth, ExtendedKeyUsagePurpose::ClientAuth];
    params
}

fn authority(name: &str, days: i64) -> CertificateParams {
    let mut params = base(name, days);
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params.key_usages.push(KeyUsagePurpose::KeyCertSign);
    params
}

fn leaf(name: &str, ips: Names<'_>, hosts: Names<'_>, days: i64) -> Result<CertificateParams> {
    fn string<'a>(value: &'a Value, complaint: &str) -> Result<&'a str> {
        match value.as_text() {
            Some(text) => Ok(text.as_str()),
            None => Err(Error::wrong_type(text![complaint, format::display(value)?, " is not a string"])
                .blaming(value)),
        }
    }
    let mut params = base(name, days);
    for host in hosts.0 {
        let host = string(host, "error processing alternate dns name: ")?;
        params.subject_alt_names.push(SanType::DnsName(host.try_into().map_err(failure)?));
    }
    for value in ips.0 {
        let ip = string(value, "error parsing ip: ")?;
        let ip = ip.parse().map_err(|_| Error::other(format!("error parsing ip: {ip}")).blaming(value))?;
        params.subject_alt_names.push(SanType::IpAddress(ip));
    }
    Ok(params)
}

fn issue(
    context: &mut Context,
    params: CertificateParams,
    key: Option<&str>,
    signer: Option<&Certificate>,
) -> Result<Fresh> {
    if context.mode == Mode::StandIn {
        let stand_in = Pems { certificate: keys::stand_in(LABEL), key: keys::stand_in(keys::RSA) };
        return Ok(Fresh(context.impure(Value::object(Certificate::of(stand_in)))));
    }
    context.charge(SLOW_CALL_COST)?;
    let key = key.map(|key| parse_key(key.as_bytes(), "parsing private key: ")).transpose()?;
    let is_generated = key.is_none() && signer.is_none_or(|signer| signer.is_generated);
    let signer = signer.map(|signer| signer.pems.clone());
    let make = move || {
        let signer = signer.as_deref().map(|signer| (**signer).as_ref().map_err(Clone::clone)).transpose()?;
        sign(params, key, signer)
    };
    // Only a key or signer from outside can be at fault, and that must fail at this call.
    let certificate = match is_generated {
        true => Certificate { pems: Rc::new(LazyCell::new(Box::new(make))), is_generated },
        false => Certificate::of(make()?),
    };
    Ok(Fresh(Value::object(certificate)))
}

fn sign(mut params: CertificateParams, key: Option<Pem>, signer: Option<&Pems>) -> Result<Pems> {
    let key = match key {
        Some(key) => key,
        None => Pem::new(keys::RSA, keys::rsa_key(2048)?),
    };
    let pair = keys::signer(&key)?;
    let issued = match signer {
        None => params.self_signed(&pair),
        Some(signer) => {
            params.use_authority_key_identifier_extension = true;
            let signing = keys::signer(&parse_key(signer.key.as_bytes(), "error parsing private key: ")?)?;
            params.signed_by(&pair, &Issuer::from_ca_cert_pem(&signer.certificate, signing).map_err(failure)?)
        }
    };
    let certificate = keys::encode(&Pem::new(LABEL, issued.map_err(failure)?.der().to_vec()));
    Ok(Pems { certificate, key: keys::encode(&key) })
}

fn parse_key(text: &[u8], complaint: &str) -> Result<Pem> {
    keys::parse(text).map_err(|error| Error::other(text![complaint, error.message]))
}

fn assemble(certificate: &[u8], key: &[u8]) -> Result<Certificate> {
    let certificate =
        decode_base64(certificate).map_err(|_| Error::other("unable to decode base64 certificate"))?;
    let key = decode_base64(key).map_err(|_| Error::other("unable to decode base64 private key"))?;
    let first = pem::parse(&certificate).map_err(|_| Error::other("unable to decode certificate"))?;
    x509_parser::parse_x509_certificate(first.contents()).map_err(|_| {
        Error::other("error parsing certificate: decodedCert.Bytes: x509: malformed certificate")
    })?;
    parse_key(&key, "error parsing private key: ")?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ok(Certificate::of(Pems { certificate: text(&certificate), key: text(&key) }))
}
