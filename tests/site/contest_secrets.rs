//! contest_secrets
