//! `sslmode` and the certificate files, with the meanings that libpq gives them.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::{Error, Result};

pub(super) struct Tls {
    mode: SslMode,
    pub connector: MakeRustlsConnect,
    /// Whether a failed handshake is followed by a try without TLS.
    pub is_optional: bool,
}

impl Tls {
    pub fn new(parameters: &BTreeMap<String, String>) -> Result<Self> {
        let get = |name| parameters.get(name).map(String::as_str);
        let roots = get("sslrootcert");
        let name = get("sslmode").unwrap_or(if roots == Some("system") { "verify-full" } else { "prefer" });
        let mode = match name {
            "disable" => SslMode::Disable,
            "allow" | "prefer" => SslMode::Prefer,
            "require" | "verify-ca" | "verify-full" => SslMode::Require,
            _ => {
                return Err(Error::invalid(
                    "sslmode is none of disable, prefer, require, verify-ca and verify-full",
                ));
            }
        };

        #[expect(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but builds with a C compiler alone"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let algorithms = provider.signature_verification_algorithms;
        let unusable = |cause: rustls::Error| Error::invalid(format!("cannot set up TLS: {cause}"));
        let verifier: Arc<dyn ServerCertVerifier> = match (name, roots) {
            ("verify-full", None | Some("system")) => {
                Arc::new(rustls_platform_verifier::Verifier::new(Arc::clone(&provider)).map_err(unusable)?)
            }
            // Anyone can get some certificate from a public authority.
            ("verify-ca", None) | (_, Some("system")) => {
                return Err(Error::invalid(format!(
                    "sslmode={name} would trust any public certificate: use verify-full, or give sslrootcert=FILE"
                )));
            }
            (_, file) => {
                let file = file.filter(|_| mode != SslMode::Disable);
                let trusted = file.map(|file| certificates("sslrootcert", file)).transpose()?;
                Arc::new(Verifier { trusted, checks_name: name == "verify-full", algorithms })
            }
        };
        let builder = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .map_err(unusable)?
            .dangerous()
            .with_custom_certificate_verifier(verifier);
        let mut config = match (get("sslcert"), get("sslkey")) {
            (None, None) => builder.with_no_client_auth(),
            (Some(chain), Some(key)) => {
                let key = PrivateKeyDer::from_pem_file(key).map_err(|_| {
                    Error::invalid(format!("sslkey: cannot read an unencrypted PEM key from {key}"))
                })?;
                builder.with_client_auth_cert(certificates("sslcert", chain)?, key).map_err(unusable)?
            }
            _ => return Err(Error::invalid("sslcert and sslkey go together: give both")),
        };
        config.alpn_protocols = vec![b"postgresql".to_vec()];
        let is_optional = mode == SslMode::Prefer && roots.is_none();
        Ok(Self { mode, connector: MakeRustlsConnect::new(config), is_optional })
    }

    /// A Unix socket never uses TLS.
    pub fn mode(&self, host: &str) -> SslMode {
        if host.starts_with('/') { SslMode::Disable } else { self.mode }
    }
}

fn certificates(parameter: &str, file: &str) -> Result<Vec<CertificateDer<'static>>> {
    match CertificateDer::pem_file_iter(file).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(found) if found.is_empty() => {
            Err(Error::invalid(format!("{parameter}: {file} holds no PEM certificate")))
        }
        found => found.map_err(|cause| Error::invalid(format!("{parameter}: cannot read {file}: {cause}"))),
    }
}

/// Checks as much of the server's certificate as the mode asks for.
#[derive(Debug)]
struct Verifier {
    /// With none, the connection is encrypted and the server is taken at its word.
    trusted: Option<Vec<CertificateDer<'static>>>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let Some(trusted) = &self.trusted else { return Ok(ServerCertVerified::assertion()) };
        let (parsed, mut roots) = (ParsedCertificate::try_from(certificate)?, RootCertStore::empty());
        roots.add_parsable_certificates(trusted.iter().cloned());
        match verify_server_cert_signed_by_trust_anchor(
            &parsed,
            &roots,
            intermediates,
            now,
            self.algorithms.all,
        ) {
            // A self-signed certificate usually calls itself an authority, which rustls refuses in a server. It
            // checks the dates first, and this very certificate is one that the user chose to trust.
            Err(rustls::Error::InvalidCertificate(CertificateError::Other(_)))
                if trusted.contains(certificate) => {}
            verdict => verdict?,
        }
        if self.checks_name {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
