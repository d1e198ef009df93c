-- Each imported problem as its last package had it. Where the stored problem differs, it was edited on the site.
-- The files that it names are only compared, so they need not be in the store.
CREATE TABLE imported_problems (
    problem_id INTEGER NOT NULL PRIMARY KEY REFERENCES problems,
    title TEXT NOT NULL,
    statement TEXT NOT NULL,
    editorial TEXT NOT NULL,
    guide TEXT NOT NULL,
    assets TEXT NOT NULL,
    spec TEXT NOT NULL
) STRICT;
