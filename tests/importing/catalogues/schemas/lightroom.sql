-- The columns that are read, by public descriptions of the format. Most have no type.
CREATE TABLE AgLibraryRootFolder (id_local INTEGER PRIMARY KEY, absolutePath, relativePathFromCatalog);
CREATE TABLE AgLibraryFolder (id_local INTEGER PRIMARY KEY, pathFromRoot, rootFolder INTEGER);
CREATE TABLE AgLibraryFile (id_local INTEGER PRIMARY KEY, baseName, extension, folder INTEGER,
sidecarExtensions);
CREATE TABLE Adobe_images (id_local INTEGER PRIMARY KEY, captureTime, originalCaptureTime, fileWidth,
fileHeight, masterImage INTEGER, pick NOT NULL DEFAULT 0, rating, rootFile INTEGER);
CREATE TABLE AgLibraryIPTC (id_local INTEGER PRIMARY KEY, caption, image INTEGER);
CREATE TABLE AgLibraryKeyword (id_local INTEGER PRIMARY KEY, includeOnExport INTEGER DEFAULT 1,
keywordType, name, parent INTEGER);
CREATE TABLE AgLibraryKeywordImage (id_local INTEGER PRIMARY KEY, image INTEGER, tag INTEGER);
CREATE TABLE AgLibraryKeywordSynonym (id_local INTEGER PRIMARY KEY, keyword INTEGER, name);
CREATE TABLE AgLibraryFace (id_local INTEGER PRIMARY KEY, image INTEGER);
CREATE TABLE AgLibraryKeywordFace (id_local INTEGER PRIMARY KEY, face INTEGER, tag INTEGER,
userPick INTEGER, userReject INTEGER);
INSERT INTO AgLibraryKeyword (id_local, name) VALUES (1, NULL);
