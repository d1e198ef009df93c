-- Set if a roster made the account, so that a later roster finds it again. Unlike a class's record, nobody can edit it.
ALTER TABLE users ADD COLUMN roster_email TEXT;
CREATE INDEX users_by_roster_email ON users (roster_email) WHERE roster_email IS NOT NULL;
