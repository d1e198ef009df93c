//! Posted forms. Each is read and checked for its CSRF token before any handler runs.

use std::future::{Ready, ready};
use std::io::Write;
use std::rc::Rc;

use actix_multipart::Multipart;
use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpMessage, HttpRequest};
use derive_more::Deref;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use tempfile::NamedTempFile;

use super::fields;
use super::limits::{BodyReader, Limits};
use super::visitor::Visitor;
use crate::account::User;
use crate::error::{Error, Result};
use crate::text::grouped;

const MIB: usize = 1 << 20;
/// Room for the largest test suite, which percent-encoding can triple.
const SIGNED_IN_LIMIT: usize = 13 * MIB;
/// Room for a source file, so that one posted after its session ended can be handed back.
const VISITOR_LIMIT: usize = MIB;
/// Room for the largest package. Files go to disk as they arrive.
const STAFF_FILES_LIMIT: usize = 513 * MIB;
const MAX_FILES: usize = 200;
const MAX_FIELDS: usize = 100_000;
/// The memory that a field takes however short it is.
const BYTES_FOR_A_FIELD: usize = 50;

/// A posted form's fields as `T`. `posted` has its files.
#[derive(Deref)]
pub struct Form<T> {
    #[deref]
    pub fields: T,
    pub posted: Rc<Posted>,
}

impl<T: DeserializeOwned> FromRequest for Form<T> {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let posted = request.extensions().get::<Rc<Posted>>().cloned().unwrap_or_default();
        ready(fields::read("form", &posted.fields).map(|fields| Self { fields, posted }))
    }
}

#[derive(Default)]
pub struct Posted {
    pub fields: Vec<(String, String)>,
    files: Vec<Upload>,
}

pub struct Upload {
    field: String,
    pub file_name: String,
    pub file: NamedTempFile,
    digest: [u8; 32],
}

impl Upload {
    /// The file's text, in whatever encoding it was saved.
    pub async fn text(&self) -> Result<String> {
        // Staff may send files the size of a package, which must stay on disk.
        if self.file.as_file().metadata()?.len() > SIGNED_IN_LIMIT as u64 {
            return Err(Error::TooLarge(
                "The file is too large: source may be at most 256 KiB, and a test suite or a case at most 4 MiB."
                    .into(),
            ));
        }
        let bytes = tokio::fs::read(self.file.path()).await?;
        tokio::task::spawn_blocking(move || Ok(crate::text::decode(&bytes)?.into_owned())).await?
    }
}

impl Posted {
    pub async fn read(limits: &Limits, request: &HttpRequest, payload: Payload, visitor: &Visitor) -> Result<Self> {
        let text_limit = if visitor.user.is_some() { SIGNED_IN_LIMIT } else { VISITOR_LIMIT };
        let is_multipart = request.content_type().eq_ignore_ascii_case("multipart/form-data");
        let is_staff = visitor.user().is_some_and(User::is_staff);
        let limit = if is_multipart && is_staff { STAFF_FILES_LIMIT } else { text_limit };
        // Staff's forms may run for minutes, and a class's sign-ins wait in a line of their own.
        let needs_slot = visitor.user.is_some() && !is_staff;
        let mut reader = BodyReader::start(limits, request, visitor.sender, limit, too_large).await?;
        let mut posted = Self::default();
        if is_multipart {
            let parts = Multipart::new(request.headers(), payload);
            posted.read_parts(&mut reader, parts, Budget::new(text_limit), is_staff).await?;
            reader.admit(needs_slot).await?;
        } else {
            let body = reader.read_whole(payload).await?;
            let count = body.split(|&byte| byte == b'&').take(MAX_FIELDS + 1).count();
            check_field_count(count)?;
            reader.count_bytes(count * BYTES_FOR_A_FIELD);
            reader.admit(needs_slot).await?;
            posted.fields = serde_urlencoded::from_bytes(&body)
                .map_err(|cause| Error::Invalid(format!("The form could not be read: {cause}.")))?;
        }
        // Browsers send every line break as CRLF.
        for (_, value) in posted.fields.iter_mut().filter(|(_, value)| value.contains('\r')) {
            *value = value.replace("\r\n", "\n");
        }
        Ok(posted)
    }

    async fn read_parts(
        &mut self,
        reader: &mut BodyReader<'_>,
        mut parts: Multipart,
        mut budget: Budget,
        is_staff: bool,
    ) -> Result<()> {
        let mut staff_files = Budget::new(STAFF_FILES_LIMIT);
        while let Some(mut part) = reader.next(&mut parts).await? {
            let field = part.name().unwrap_or_default().to_owned();
            budget.spend(field.len() + 1)?;
            reader.count_bytes(field.len() + BYTES_FOR_A_FIELD);
            // A file input that was left empty arrives as a file with no name.
            let file_name = part.content_disposition().and_then(|header| header.get_filename());
            if let Some(file_name) = file_name.filter(|name| !name.is_empty()).map(str::to_owned) {
                if self.files.len() == MAX_FILES {
                    return Err(Error::TooLarge(format!("A form may carry at most {MAX_FILES} files.")));
                }
                reader.count_file();
                let mut file = crate::db::temporary::file()?;
                let mut hasher = Sha256::new();
                while let Some(chunk) = reader.next(&mut part).await? {
                    if is_staff {
                        staff_files.spend(chunk.len())?;
                        reader.count_progress(chunk.len());
                    } else {
                        // A learner's file is text, which its handler reads whole.
                        budget.spend(chunk.len())?;
                        reader.count_bytes(chunk.len());
                    }
                    hasher.update(&chunk);
                    file.write_all(&chunk)?;
                }
                self.files.push(Upload { field, file_name, file, digest: hasher.finalize().into() });
            } else {
                check_field_count(self.fields.len() + 1)?;
                let mut value = Vec::new();
                while let Some(chunk) = reader.next(&mut part).await? {
                    budget.spend(chunk.len())?;
                    reader.count_bytes(chunk.len());
                    value.extend_from_slice(&chunk);
                }
                self.fields.push((field, String::from_utf8_lossy(&value).into_owned()));
            }
        }
        Ok(())
    }

    pub(super) fn check_csrf(&self, visitor: &Visitor) -> Result<()> {
        let token = self.value("csrf");
        if token.as_bytes().ct_eq(visitor.csrf_token().as_bytes()).into() {
            return Ok(());
        }
        Err(Error::forbidden(
            "This form is out of date or came from another site, so nothing was changed. Open the page again and resend it.",
        ))
    }

    /// The first that was sent under this name, or else an empty one.
    pub fn value(&self, name: &str) -> &str {
        self.fields.iter().find(|(field, _)| field == name).map_or("", |(_, value)| value)
    }

    /// What the form showed when it was opened, for [`crate::course::stale`].
    pub fn seen(&self) -> &str {
        self.value("seen")
    }

    pub fn files<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Upload> {
        self.files.iter().filter(move |upload| upload.field == name)
    }

    pub fn file(&self, name: &str) -> Option<&Upload> {
        self.files.iter().find(|upload| upload.field == name)
    }

    pub(super) fn has_files(&self) -> bool {
        !self.files.is_empty()
    }

    /// Of all that was sent but the CSRF token, which changes with the sign-in.
    pub(super) fn digest(&self) -> String {
        let fields = self.fields.iter().filter(|(name, _)| name != "csrf");
        let texts = fields.flat_map(|(name, value)| [name.as_bytes(), value.as_bytes()]);
        let files = self.files.iter().flat_map(|file| [file.field.as_bytes(), file.file_name.as_bytes(), &file.digest]);
        let mut hasher = Sha256::new();
        for part in texts.chain(files) {
            hasher.update((part.len() as u64).to_le_bytes());
            hasher.update(part);
        }
        hex::encode(hasher.finalize())
    }
}

struct Budget {
    limit: usize,
    spent: usize,
}

impl Budget {
    fn new(limit: usize) -> Self {
        Self { limit, spent: 0 }
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(bytes);
        if self.spent <= self.limit { Ok(()) } else { Err(too_large(self.limit)) }
    }
}

fn too_large(limit: usize) -> Error {
    Error::TooLarge(format!(
        "A form may carry at most {} MiB in all: a test suite at most 4 MiB, and a package at most 512 MiB.",
        limit / MIB
    ))
}

fn check_field_count(count: usize) -> Result<()> {
    if count > MAX_FIELDS {
        return Err(Error::TooLarge(format!("A form may carry at most {} fields.", grouped(MAX_FIELDS as i128))));
    }
    Ok(())
}
