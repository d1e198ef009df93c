-- Problems whose solutions give one another away share a family. The number means nothing else.
ALTER TABLE problems ADD COLUMN family INTEGER NOT NULL DEFAULT 0;
CREATE INDEX problems_by_family ON problems (family);

-- No copy was recorded until now, so each is recognised. Its first version is one of its original's, whatever has
-- happened to its statement since.
WITH RECURSIVE versions AS MATERIALIZED (
    SELECT problem_id, number, spec, spec ->> '$.game.rules' AS rules,
           json_array_length(spec, '$.tests') > 0 AS has_tests,
           number = max(number) OVER (PARTITION BY problem_id) AS is_current
    FROM problem_versions
), present AS MATERIALIZED (
    SELECT p.id, p.slug, p.statement, p.assets, v.rules, v.has_tests,
           p.id IN (SELECT problem_id FROM shipped_problems) AS is_shipped
    FROM problems p JOIN versions v ON v.problem_id = p.id AND v.is_current
), ties (one, other) AS MATERIALIZED (
    SELECT a.id, b.id FROM present a JOIN present b ON a.rules = b.rules
    UNION
    SELECT a.id, b.id FROM present a JOIN present b ON a.statement = b.statement AND a.assets = b.assets
    WHERE a.rules IS NULL AND b.rules IS NULL AND a.has_tests AND b.has_tests
    UNION
    SELECT a.problem_id, b.problem_id FROM versions a JOIN versions b ON a.spec = b.spec
    WHERE a.number = 1 AND a.rules IS NULL AND a.has_tests
    UNION
    SELECT a.id, b.id FROM present a, present b
    WHERE a.slug = 'beat-the-engine' AND a.is_shipped AND b.rules = '{"ends":"both","counts":[1]}'
), links (one, other) AS MATERIALIZED (
    SELECT one, other FROM ties UNION SELECT other, one FROM ties
), reached (id, relative) AS (
    SELECT id, id FROM problems
    UNION
    SELECT reached.id, links.other FROM reached JOIN links ON links.one = reached.relative
)
UPDATE problems SET family = eldest.family
FROM (SELECT id, min(relative) AS family FROM reached GROUP BY id) AS eldest WHERE eldest.id = problems.id;

-- A game that can count takes its attempt when its row is dealt. Those begun earlier take it when they are finished.
ALTER TABLE games ADD COLUMN takes_attempt INTEGER NOT NULL DEFAULT 0;
