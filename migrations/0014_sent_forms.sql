-- Forms that have taken effect, so that one sent again does nothing. Nothing here tells what a form held.

CREATE TABLE sent_forms (
    -- Of the form's random key and its address.
    digest TEXT NOT NULL PRIMARY KEY,
    -- Of the key and every field, so it cannot be matched against guesses.
    content_digest TEXT NOT NULL,
    -- The path that it led to. Null where the reply was a page, which may have held a secret.
    location TEXT,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX sent_forms_by_expiry ON sent_forms (expires_at);
