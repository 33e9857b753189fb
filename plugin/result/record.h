/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The fields of a result, listed once for every form that they are written in. */

#pragma once

#include "result.h"

typedef struct {
  enum {
    FIELD_NULL,
    FIELD_TEXT,
    FIELD_INT,
    FIELD_UINT,
    FIELD_UINT64,
    FIELD_NUMBER,
    FIELD_COUNTS,
    FIELD_NUMBERS,
  } type;
  guint length; /* of counts or numbers */
  union {
    const char *text;
    gint64 integer;
    guint64 natural;
    gdouble number;
    const guint64 *counts;
    const gdouble *numbers;
  };
} Field;

typedef enum {
  GROUP_OBJECT,
  GROUP_REGION,  /* an object that is one region */
  GROUP_CHANNEL, /* an object that is one channel */
  GROUP_LIST,
  GROUP_INLINE, /* nested forms keep its fields in the enclosing object */
} GroupKind;

typedef struct RecordWriter RecordWriter;

struct RecordWriter {
  /* Nested forms use the @key. Flat forms put the @prefix before the names of the group's fields.
   */
  void (*open) (RecordWriter *writer, GroupKind kind, const char *key, const char *prefix);
  void (*close) (RecordWriter *writer, GroupKind kind);
  void (*field) (RecordWriter *writer, const char *name, Field value);
  gboolean with_counts;
};

void write_text (RecordWriter *writer, const char *name, const char *text);
void write_uint64 (RecordWriter *writer, const char *name, guint64 value);
/* Each is null where it has no value. */
void write_time (RecordWriter *writer, const char *name, GstClockTime time);
void write_number (RecordWriter *writer, const char *name, gdouble number);

/* What was measured and how; the times are the caller's to write. */
void write_description (RecordWriter *writer, const Result *result);
void write_region (RecordWriter *writer, const Result *result, guint index);

/* For flat forms: the prefixes of the open groups. */
typedef struct {
  char text[64];
  guint8 lengths[8];
  guint depth;
} FlatName;

void flat_name_open (FlatName *flat, const char *prefix);
const char *flat_name_of (FlatName *flat, const char *name);
