//! Whom a connection trusts, and which certificate it shows.

use std::path::Path;
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, CryptoProvider};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{
    AlertDescription, CertificateError, ClientConfig, DigitallySignedStruct, Error, InconsistentKeys,
    SignatureScheme,
};
use rustls_platform_verifier::Verifier;
use tfvalues_helm::download::Tls;
use tfvalues_source::World;

const MAX_PEM_BYTES: usize = 4 << 20;

/// No path is in a message, because a key's text is sometimes given in its place.
#[derive(Debug, thiserror::Error)]
pub(super) enum TlsError {
    #[error("cannot read its {0} file: {1}")]
    Read(&'static str, std::io::Error),
    #[error("its {0} file holds no certificate in PEM")]
    NoCertificate(&'static str),
    #[error("its key file holds no unencrypted key in PEM")]
    NoKey,
    #[error("its key file does not go with its certificate file")]
    WrongKey,
    #[error("cannot set up TLS: {0}")]
    Other(#[from] Error),
}

pub(super) fn client_config(world: &dyn World, tls: &Tls) -> Result<ClientConfig, TlsError> {
    #[allow(deprecated, reason = "the other provider needs a much larger C library to be built")]
    let provider = Arc::new(crypto::ring::default_provider());
    let listed = tls.ca_file.as_ref().map_or(Ok(Vec::new()), |path| certificates(world, path, "CA"))?;
    let chains = Verifier::new_with_extra_roots(listed.clone(), provider.clone());
    let builder = ClientConfig::builder_with_provider(provider.clone())
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(Trust { chains, listed, provider: provider.clone() }));
    Ok(match (&tls.cert_file, &tls.key_file) {
        (Some(certificate), Some(key)) => {
            let identity = identity(world, certificate, key, &provider)?;
            builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(identity)))
        }
        _ => builder.with_no_client_auth(),
    })
}

fn read(world: &dyn World, path: &Path, role: &'static str) -> Result<Vec<u8>, TlsError> {
    world.read(path, MAX_PEM_BYTES).map_err(|error| TlsError::Read(role, error))
}

fn certificates(
    world: &dyn World,
    path: &Path,
    role: &'static str,
) -> Result<Vec<CertificateDer<'static>>, TlsError> {
    let found: Vec<_> = CertificateDer::pem_slice_iter(&read(world, path, role)?).flatten().collect();
    if found.is_empty() { Err(TlsError::NoCertificate(role)) } else { Ok(found) }
}

fn identity(
    world: &dyn World,
    certificate: &Path,
    key: &Path,
    provider: &CryptoProvider,
) -> Result<CertifiedKey, TlsError> {
    let chain = certificates(world, certificate, "certificate")?;
    let key = PrivateKeyDer::from_pem_slice(&read(world, key, "key")?).map_err(|_| TlsError::NoKey)?;
    let identity = CertifiedKey::new(chain, provider.key_provider.load_private_key(key)?);
    // The rest is for the server to judge: rustls cannot even parse the version 1 that `openssl x509` makes.
    match identity.keys_match() {
        Err(Error::InconsistentKeys(InconsistentKeys::KeyMismatch)) => Err(TlsError::WrongKey),
        _ => Ok(identity),
    }
}

/// Why a handshake failed, in words that say what to do.
pub(super) fn explained(error: &Error) -> String {
    match error {
        Error::InvalidCertificate(CertificateError::UnknownIssuer | CertificateError::Other(_)) => {
            "no trusted CA signed its certificate; give the one that did as `repository_ca_file` or `--ca-file`, \
             or to `helm repo add` if Helm has stored the repository"
                .to_owned()
        }
        Error::AlertReceived(AlertDescription::CertificateRequired) => {
            "it wants a client's certificate; give `repository_cert_file` and `repository_key_file`, \
             or `--cert-file` and `--key-file`"
                .to_owned()
        }
        other => other.to_string(),
    }
}

/// The system's authorities, and the certificates of a CA file.
#[derive(Debug)]
struct Trust {
    /// A system with no certificates fails only a handshake, so that plain HTTP still works there.
    chains: Result<Verifier, Error>,
    listed: Vec<CertificateDer<'static>>,
    provider: Arc<CryptoProvider>,
}

impl ServerCertVerifier for Trust {
    fn verify_server_cert(
        &self,
        shown: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let chains = self.chains.as_ref().map_err(Error::clone)?;
        match chains.verify_server_cert(shown, intermediates, name, ocsp, now) {
            // Go lets a server show the listed authority's own certificate, which `openssl req -x509` makes.
            // webpki objects to that only once it has found the dates in order.
            Err(Error::InvalidCertificate(CertificateError::Other(_))) if self.listed.contains(shown) => {
                rustls::client::verify_server_name(&ParsedCertificate::try_from(shown)?, name)?;
                Ok(ServerCertVerified::assertion())
            }
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        shown: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let algorithms = &self.provider.signature_verification_algorithms;
        crypto::verify_tls12_signature(message, shown, signature, algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        shown: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let algorithms = &self.provider.signature_verification_algorithms;
        crypto::verify_tls13_signature(message, shown, signature, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}
