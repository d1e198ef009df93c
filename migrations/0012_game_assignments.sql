-- The assignment that was open to the player when the game began. Its result can count for no other.
ALTER TABLE games ADD COLUMN assignment_id INTEGER REFERENCES assignments ON DELETE SET NULL;
