//! Named values, from an address or a form, read as a type. A refusal names the field and what it held.

use std::future::{Ready, ready};

use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpRequest};
use derive_more::Deref;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_path_to_error::{Error as PathError, Segment};

use crate::error::{Error, Result};
use crate::text::clipped;

const LONGEST_QUOTE: usize = 40;

/// The part of the address after its `?`.
#[derive(Deref)]
pub struct Query<T>(pub T);

impl<T: DeserializeOwned> FromRequest for Query<T> {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let fields: Vec<_> = serde_urlencoded::from_str(request.query_string()).unwrap_or_default();
        ready(read("address", &fields).map(Self))
    }
}

/// `source` is what held the fields: "form" or "address".
pub fn read<T: DeserializeOwned>(source: &str, fields: &[(String, String)]) -> Result<T> {
    let encoded = serde_urlencoded::to_string(fields).unwrap_or_default();
    serde_path_to_error::deserialize(serde_html_form::Deserializer::from_bytes(encoded.as_bytes()))
        .map_err(|error| Error::Invalid(describe(source, fields, &error)))
}

/// For a text that may be left out. A plain `Option` would not tell that from one that was sent empty.
pub fn sent<'de, D: Deserializer<'de>>(field: D) -> Result<Option<String>, D::Error> {
    String::deserialize(field).map(Some)
}

fn describe(source: &str, fields: &[(String, String)], error: &PathError<serde_html_form::de::Error>) -> String {
    let cause = error.inner().to_string();
    let plain = |text: &str| text.replace('`', "");
    if let Some(name) = cause.strip_prefix("missing field ") {
        return format!("The {source} has no “{}”, which is needed.", plain(name));
    }
    let (key, index) = match error.path().iter().collect::<Vec<_>>()[..] {
        [Segment::Map { key }, Segment::Seq { index }] => (key, *index),
        [Segment::Map { key }, ..] => (key, 0),
        _ => return format!("The {source} could not be read: {}.", plain(&cause)),
    };
    let field = fields.iter().filter(|(name, _)| name == key).nth(index);
    let Some((name, value)) = field else { return format!("The {source} could not be read.") };
    if cause == "unsupported value" || cause.starts_with("invalid type: sequence") {
        return format!("The {source} gives “{name}” more than once.");
    }
    if cause.starts_with("unknown field ") {
        return format!("The {source} has “{}”, which means nothing here.", clipped(name, LONGEST_QUOTE));
    }
    let found = format!("In the {source}, “{}” is “{}”", clipped(name, LONGEST_QUOTE), clipped(value, LONGEST_QUOTE));
    let expected = match cause.rsplit_once("`, expected ") {
        Some((_, choices)) => plain(choices),
        None if cause.starts_with("UUID") => "an id from one of this site's links".into(),
        None if cause.contains("\"true\"") => "true or false".into(),
        None if cause.starts_with("number too") => "a number nearer to zero".into(),
        None if cause.contains("digit") || cause.contains("integer") => "a whole number in its range".into(),
        None if cause.contains("float") => "a number".into(),
        None if cause.starts_with("invalid") => "something else".into(),
        // One of our own types has said why.
        None => return format!("{found}, but {}.", plain(&cause)),
    };
    format!("{found}, but it must be {expected}.")
}
