CREATE TABLE Orders (
  Id INT64 NOT NULL,
  Item STRING(64) NOT NULL,
  State STRING(16) NOT NULL,
  Invoice STRING(MAX),
) PRIMARY KEY (Id);

-- Inserts 100 orders. Those with an odd Id have shipped. Invoice is large, so that a scan returns much data.
INSERT INTO Orders (Id, Item, State, Invoice)
SELECT n, CONCAT('item-', CAST(n AS STRING)), IF(MOD(n, 2) = 1, 'shipped', 'open'),
       REPEAT('#', 250000)
FROM UNNEST(GENERATE_ARRAY(1, 100)) AS n;
