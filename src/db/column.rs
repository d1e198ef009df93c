//! Column types that every feature shares.

use std::str::FromStr;

use derive_more::Display;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use sqlx::encode::IsNull;
use sqlx::error::BoxDynError;
use sqlx::{Database, Decode, Encode, Sqlite, Type};
use utoipa::ToSchema;
use uuid::Uuid;

/// An instant, stored as milliseconds since 1970 in UTC and shown as RFC 3339.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema, Display)]
#[schema(value_type = String, format = DateTime)]
pub struct Time(pub Timestamp);

impl Time {
    pub fn now() -> Self {
        Self::from(test_clock().unwrap_or_else(Timestamp::now).as_millisecond())
    }

    pub fn whole_minute(self) -> Self {
        Self::from(self.0.as_millisecond() / 60_000 * 60_000)
    }

    /// The last instant at which a clock still shows this minute.
    pub fn end_of_minute(self) -> Self {
        self.whole_minute().plus(SignedDuration::from_millis(59_999))
    }

    /// For text that is stored, and so cannot follow the reader's clock.
    pub fn in_utc(self) -> String {
        self.0.strftime("%-d %b %Y, %H:%M UTC").to_string()
    }

    pub fn plus(self, duration: SignedDuration) -> Self {
        Self(self.0.saturating_add(duration).unwrap_or(self.0))
    }
}

/// Tests set the time of a debug build by writing it to a file. A release build has no such door.
fn test_clock() -> Option<Timestamp> {
    let file = cfg!(debug_assertions).then(|| std::env::var_os("COUNTERPLAY_TEST_CLOCK"))??;
    std::fs::read_to_string(file).ok()?.parse().ok()
}

impl From<i64> for Time {
    fn from(milliseconds: i64) -> Self {
        Self(Timestamp::from_millisecond(milliseconds).unwrap_or(Timestamp::MAX))
    }
}

impl Type<Sqlite> for Time {
    fn type_info() -> <Sqlite as Database>::TypeInfo {
        <i64 as Type<Sqlite>>::type_info()
    }
}

impl Encode<'_, Sqlite> for Time {
    fn encode_by_ref(&self, buffer: &mut <Sqlite as Database>::ArgumentBuffer) -> Result<IsNull, BoxDynError> {
        Encode::<Sqlite>::encode(self.0.as_millisecond(), buffer)
    }
}

impl<'r> Decode<'r, Sqlite> for Time {
    fn decode(value: <Sqlite as Database>::ValueRef<'r>) -> Result<Self, BoxDynError> {
        <i64 as Decode<Sqlite>>::decode(value).map(Self::from)
    }
}

/// The id that appears in URLs and the API: a random UUID, stored as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema, Display)]
pub struct PublicId(Uuid);

impl PublicId {
    pub fn random() -> Self {
        Self(Uuid::new_v4())
    }
}

impl FromStr for PublicId {
    type Err = uuid::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}

impl Type<Sqlite> for PublicId {
    fn type_info() -> <Sqlite as Database>::TypeInfo {
        <String as Type<Sqlite>>::type_info()
    }
}

impl Encode<'_, Sqlite> for PublicId {
    fn encode_by_ref(&self, buffer: &mut <Sqlite as Database>::ArgumentBuffer) -> Result<IsNull, BoxDynError> {
        Encode::<Sqlite>::encode(self.0.to_string(), buffer)
    }
}

impl<'r> Decode<'r, Sqlite> for PublicId {
    fn decode(value: <Sqlite as Database>::ValueRef<'r>) -> Result<Self, BoxDynError> {
        Ok(Self(<&str as Decode<Sqlite>>::decode(value)?.parse()?))
    }
}
