-- The judge reads a trial's input as it was typed.
ALTER TABLE trials DROP COLUMN program_input;
