-- Problems whose current versions have one key are of one family. Null where only their content can tell.
ALTER TABLE problem_versions ADD COLUMN family_key TEXT;
UPDATE problem_versions SET family_key = spec ->> '$.game.rules';

-- What a problem's last package held: the one inside the binary, or one that was imported. Where the stored problem
-- differs, an instructor has edited it. The files that it names are only compared, so they need not be in the store.
CREATE TABLE last_packages (
    problem_id INTEGER NOT NULL REFERENCES problems,
    origin TEXT NOT NULL CHECK (origin IN ('builtin', 'import')),
    problem TEXT NOT NULL,
    PRIMARY KEY (problem_id, origin)
) STRICT;

INSERT INTO last_packages
SELECT problem_id, origin, json_object(
    'slug', (SELECT slug FROM problems WHERE id = problem_id), 'title', title, 'statement', statement,
    'editorial', editorial, 'guide', json(guide), 'assets', json(assets), 'spec', json(spec))
FROM (SELECT problem_id, 'builtin' AS origin, title, statement, editorial, guide, '{}' AS assets, spec
      FROM shipped_problems
      UNION ALL
      SELECT problem_id, 'import', title, statement, editorial, guide, assets, spec FROM imported_problems);

DROP TABLE shipped_problems;
DROP TABLE imported_problems;
