/* CSV records one at a time, with their line numbers, from bytes or from a zstd file. Anything
 * malformed or past a limit fails, naming the file and the line. */
#ifndef STORE_CSV_READER_H
#define STORE_CSV_READER_H

#include "util/files.h"

enum { CSV_FIELD_LIMIT = 8 << 20, CSV_COLUMN_LIMIT = 16384 };

typedef struct CsvReader CsvReader;

/* The path is for messages. */
CsvReader *csv_open_bytes(const char *path, Bytes bytes, char separator, long first_line);
CsvReader *csv_open_compressed(const char *path);
/* The fields last until the next call. False at the end. */
bool csv_next(CsvReader *reader, Names *fields);
/* Decompresses to the end, which checks the checksum. */
void csv_skip_rest(CsvReader *reader);
/* Allows this many bytes from here on. The scope ends the message, as in "in one row". */
void csv_allow(CsvReader *reader, size_t bytes, const char *scope);
/* Where the last record started. */
long csv_line(const CsvReader *reader);
_Noreturn void csv_fail(const CsvReader *reader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void csv_close(CsvReader *reader);

#endif
