//! The replies to the last few minutes' forms, in memory only.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use actix_web::HttpResponse;
use actix_web::http::StatusCode;
use actix_web::http::header::HeaderMap;
use actix_web::web::Bytes;
use jiff::SignedDuration;

use crate::account::secret;
use crate::budget::FairSemaphore;
use crate::db::Time;
use crate::web::visitor::{Visitor, session_set_by};

const LIFETIME: SignedDuration = SignedDuration::from_mins(10);
const SWEEP_PAUSE: Duration = Duration::from_secs(60);
/// Room for a few pages of the largest roster's links.
const MOST_BYTES: usize = 32 << 20;
/// About what a reply's headers and digests take.
const BYTES_BESIDE_BODY: usize = 1 << 10;

pub struct StoredReply {
    content_digest: String,
    user_id: Option<i64>,
    session_digest: String,
    /// Of the session that the reply gave the browser in place of that one.
    next_session_digest: Option<String>,
    expires_at: Time,
    status: StatusCode,
    headers: HeaderMap,
    body: Bytes,
}

impl StoredReply {
    pub fn new(visitor: &Visitor, content_digest: String, head: &HttpResponse<()>, body: Bytes) -> Self {
        Self {
            content_digest,
            user_id: visitor.user().map(|user| user.id),
            session_digest: secret::digest(&visitor.session_secret),
            next_session_digest: session_set_by(head).map(|session| secret::digest(&session)),
            expires_at: Time::now().plus(LIFETIME),
            status: head.status(),
            headers: head.headers().clone(),
            body,
        }
    }

    pub fn switches_session(&self) -> bool {
        self.next_session_digest.is_some()
    }

    /// A form that signs in or out is repeated with either cookie, by whether the first reply had arrived.
    /// With the new one, its CSRF token is already out of date.
    pub fn is_for(&self, visitor: &Visitor, has_csrf_token: bool) -> bool {
        let session = secret::digest(&visitor.session_secret);
        let is_same_user = self.user_id == visitor.user().map(|user| user.id);
        self.next_session_digest.as_ref() == Some(&session)
            || has_csrf_token && self.session_digest == session && (is_same_user || self.switches_session())
    }

    pub fn response(&self) -> HttpResponse {
        let mut response = HttpResponse::with_body(self.status, self.body.clone()).map_into_boxed_body();
        *response.headers_mut() = self.headers.clone();
        response
    }

    fn size(&self) -> usize {
        self.body.len() + BYTES_BESIDE_BODY
    }
}

pub struct RecentReplies {
    store: Arc<Mutex<Store>>,
    /// By a form's digest, so that a repeat waits while the first is being handled.
    pub(super) turns: FairSemaphore<String>,
}

#[derive(Default)]
struct Store {
    /// Only a form's latest reply, so that sending A, B and A again ends in A.
    replies: HashMap<String, Arc<StoredReply>>,
    oldest_first: VecDeque<(String, Arc<StoredReply>)>,
    bytes: usize,
}

impl RecentReplies {
    /// Also sweeps on a timer, so that secrets leave an idle server's memory too.
    pub fn start() -> Self {
        let store = Arc::<Mutex<Store>>::default();
        let swept = Arc::downgrade(&store);
        tokio::spawn(async move {
            loop {
                tokio::time::sleep(SWEEP_PAUSE).await;
                let Some(store) = swept.upgrade() else { return };
                store.lock().unwrap_or_else(PoisonError::into_inner).sweep();
            }
        });
        Self { store, turns: FairSemaphore::each(1) }
    }

    pub(super) fn find(&self, digest: &str, content_digest: &str) -> Option<Arc<StoredReply>> {
        self.latest(digest).filter(|reply| reply.content_digest == content_digest)
    }

    /// The page that this form gave this sign-in, if it gave one.
    pub(super) fn page(&self, digest: &str, visitor: &Visitor) -> Option<HttpResponse> {
        let reply = self.latest(digest).filter(|reply| reply.status == StatusCode::OK && !reply.switches_session())?;
        reply.is_for(visitor, true).then(|| reply.response())
    }

    fn latest(&self, digest: &str) -> Option<Arc<StoredReply>> {
        self.lock().replies.get(digest).filter(|reply| reply.expires_at > Time::now()).cloned()
    }

    pub(super) fn store(&self, digest: String, reply: StoredReply) {
        let reply = Arc::new(reply);
        let mut store = self.lock();
        store.bytes += reply.size();
        store.replies.insert(digest.clone(), Arc::clone(&reply));
        store.oldest_first.push_back((digest, reply));
        store.sweep();
    }

    fn lock(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store {
    fn sweep(&mut self) {
        let now = Time::now();
        while let Some((digest, reply)) =
            self.oldest_first.pop_front_if(|(_, reply)| reply.expires_at <= now || self.bytes > MOST_BYTES)
        {
            self.bytes -= reply.size();
            if self.replies.get(&digest).is_some_and(|latest| Arc::ptr_eq(latest, &reply)) {
                self.replies.remove(&digest);
            }
        }
    }
}
