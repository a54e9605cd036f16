//! The attributes that common providers declare sensitive.

use super::member::Member;
use crate::Mode;

/// The secret attributes that are particular to a resource's or data source's type.
pub(super) fn of_type(member: &Member) -> &'static [&'static str] {
    match member.block.label(0).unwrap_or_default().trim_end_matches("_v1") {
        "random_password" => &["result", "bcrypt_hash"],
        "random_bytes" => &["base64", "hex"],
        "tls_private_key" => &["private_key_pem", "private_key_openssh", "private_key_pem_pkcs8"],
        "local_sensitive_file" => &["content", "content_base64"],
        "kubernetes_secret" => &["data", "binary_data"],
        "aws_secretsmanager_secret_version" => &["secret_string", "secret_binary"],
        "aws_ssm_parameter" | "azurerm_key_vault_secret" | "azuread_application_password" => &["value"],
        "aws_iam_access_key" => &["secret", "ses_smtp_password_v4"],
        "google_secret_manager_secret_version" => &["secret_data"],
        "vault_generic_secret" | "vault_kv_secret" | "vault_kv_secret_v2" => &["data", "data_json"],
        "sops_file" => &["data", "raw"],
        _ => &[],
    }
}

pub(super) fn is_secret(member: &Member, attribute: &str) -> bool {
    member.mode == Some(Mode::Ephemeral)
        || of_type(member).contains(&attribute)
        || ["password", "_sensitive", "_wo"].iter().any(|ending| attribute.ends_with(ending))
        || matches!(attribute, "auth_token" | "client_secret" | "private_key" | "token")
}
