-- The tables that are read, as digiKam 7.9.0 made them, with the tags that it makes for itself.
CREATE TABLE AlbumRoots (id INTEGER PRIMARY KEY, label TEXT, status INTEGER NOT NULL, type INTEGER
NOT NULL, identifier TEXT, specificPath TEXT, UNIQUE(identifier, specificPath));
CREATE TABLE Albums (id INTEGER PRIMARY KEY, albumRoot INTEGER NOT NULL, relativePath TEXT NOT
NULL, date DATE, caption TEXT, collection TEXT, icon INTEGER, modificationDate DATETIME,
UNIQUE(albumRoot, relativePath));
CREATE TABLE Images (id INTEGER PRIMARY KEY, album INTEGER, name TEXT NOT NULL, status INTEGER NOT
NULL, category INTEGER NOT NULL, modificationDate DATETIME, fileSize INTEGER, uniqueHash TEXT,
manualOrder INTEGER, UNIQUE (album, name));
CREATE TABLE ImageInformation (imageid INTEGER PRIMARY KEY, rating INTEGER, creationDate DATETIME,
digitizationDate DATETIME, orientation INTEGER, width INTEGER, height INTEGER, format TEXT,
colorDepth INTEGER, colorModel INTEGER);
CREATE TABLE ImageComments (id INTEGER PRIMARY KEY, imageid INTEGER, type INTEGER, language TEXT,
author TEXT, date DATETIME, comment TEXT, UNIQUE(imageid, type, language, author));
CREATE TABLE Tags (id INTEGER PRIMARY KEY, pid INTEGER, name TEXT NOT NULL, icon INTEGER, iconkde
TEXT, UNIQUE (name, pid));
CREATE TABLE ImageTags (imageid INTEGER NOT NULL, tagid INTEGER NOT NULL, UNIQUE (imageid,
tagid));
CREATE TABLE TagProperties (tagid INTEGER, property TEXT, value TEXT);
CREATE TABLE ImageTagProperties (imageid INTEGER, tagid INTEGER, property TEXT, value TEXT);
INSERT INTO Tags (id, pid, name) VALUES (1, 0, '_Digikam_Internal_Tags_'), (4, 0, 'People'),
(5, 4, 'Unknown'), (11, 1, 'Color Label Red'), (21, 1, 'Pick Label Rejected'),
(27, 4, 'Unconfirmed'), (30, 4, 'Ignored');
INSERT INTO TagProperties (tagid, property) VALUES (1, 'internalTag'), (5, 'person'),
(5, 'unknownPerson'), (11, 'internalTag'), (21, 'internalTag'), (27, 'person'),
(27, 'unconfirmedPerson'), (30, 'person'), (30, 'ignoredPerson');
