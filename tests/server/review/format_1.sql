-- A workspace as the first release with a server wrote it. Every later one must open it.
PRAGMA application_id = 1802528870;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE collections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    created TEXT NOT NULL DEFAULT CURRENT_DATE,
    project TEXT  -- a thesaurus that the server was started with
);
INSERT INTO "collections" VALUES(1,'Tides','2026-12-29',NULL);
CREATE TABLE contents (
    file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    bytes BLOB NOT NULL
);
INSERT INTO "contents" VALUES(1,CAST('TY  - JOUR
TI  - Wake interaction and blade fatigue in tidal turbine arrays
AU  - Roe, Jo
PY  - 2021
DO  - 10.1000/tides
AB  - Tidal turbines in an array stand in each other''s wakes. We model blade fatigue with large eddy simulation, and stagger the rows to halve it.
KW  - tidal energy
KW  - Article
N1  - Lent to the reading room
ER  -

TY  - JOUR
TI  - Drought and the yield of maize on small farms
AU  - Poe, Bo
PY  - 2019
JO  - Journal of Dry Farming
AB  - A long drought cut the yield of maize on the small farms of the region. Prices rose, and food security fell.
KW  - smallholders
ER  -

' AS BLOB));
INSERT INTO "contents" VALUES(2,CAST('Title,Authors,Year,Source title,DOI,Abstract,Author Keywords
Wake interaction and blade fatigue in tidal turbine arrays,Roe J.,2021,,10.1000/tides,,marine power
Drought and the yield of maize on small farms,Poe B.,2018,Meeting on Harvests,,,
Maize after a drought,Doe C.,2022,,,Small farms sowed maize again after the drought. Food security rose with the yield.,=seed; markets
الشعر في العصور الوسطى,,2020,,,تدرس هذه الورقة الشعر العربي في العصور الوسطى وأثر الموسيقى في أوزان الشعر العربي.,
' AS BLOB));
INSERT INTO "contents" VALUES(3,CAST('Ref,Heading,Body
7,Tides,The sea rises.
' AS BLOB));
INSERT INTO "contents" VALUES(4,CAST('uri,label_en
urn:x:fatigue,Fatigue
urn:x:maize,Maize
' AS BLOB));
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    place INTEGER NOT NULL,
    phrase TEXT NOT NULL,  -- empty for the mark that a record was reviewed
    concept TEXT,
    accepted INTEGER NOT NULL
);
INSERT INTO "decisions" VALUES(1,1,1,'Fatigue','urn:x:fatigue',1);
INSERT INTO "decisions" VALUES(2,1,1,'Article',NULL,0);
INSERT INTO "decisions" VALUES(3,3,1,'',NULL,1);
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    name TEXT NOT NULL,
    is_thesaurus INTEGER NOT NULL,
    options TEXT NOT NULL DEFAULT '{}'  -- JSON: how to read it
);
INSERT INTO "files" VALUES(1,1,'library.ris',0,'{}');
INSERT INTO "files" VALUES(2,1,'search.csv',0,'{}');
INSERT INTO "files" VALUES(3,1,'odd.csv',0,'{"title": "Heading", "abstract": "Body"}');
INSERT INTO "files" VALUES(4,1,'terms.csv',1,'{}');
CREATE TABLE learnt (  -- from Annif's `learn`
    id INTEGER PRIMARY KEY,
    project TEXT NOT NULL,
    text TEXT NOT NULL,
    subjects TEXT NOT NULL  -- JSON
);
CREATE TABLE pairs (
    id INTEGER PRIMARY KEY,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    place INTEGER NOT NULL,
    other_file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    other_place INTEGER NOT NULL,
    same INTEGER NOT NULL
);
INSERT INTO "pairs" VALUES(1,2,2,1,2,1);
CREATE INDEX decisions_of_record ON decisions (file, place);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('collections',1);
INSERT INTO "sqlite_sequence" VALUES('files',4);
COMMIT;
