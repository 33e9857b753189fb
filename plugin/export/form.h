/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A form: a GstStructure with a result's flat fields, which is filled in two steps. The first needs
 * no answers, so it can be done while the GPU works. A null field is left out.
 *
 * No field is looked up by its name here, because before GStreamer 1.26 that takes a lock that all
 * threads share. */

#pragma once

#include "result/column.h"

#define RESULT_FIELD "result"

typedef enum {
  COUNTS_ARRAY,
  COUNTS_PACKED,
  COUNTS_NONE,
} CountsStyle;

/* It starts zeroed, and may be opened again and again. */
typedef struct {
  GstStructure *structure; /* not its own */
  GPtrArray *values;       /* in the structure, for each column; NULL where it has none */
  GValue *object;          /* the `result` field */
  GSList *null_names;
} Form;

/* Adds blank fields to an empty @structure: @region's, and with @whole also the frame's. */
void form_open (Form *form, GstStructure *structure, const Result *result, guint region,
    gboolean whole, CountsStyle counts);
/* Whether a whole form of the same schema has just the fields of the frame that @result has. */
gboolean form_fits (const Form *form, const Result *result);
/* For a @structure that is a copy of @original's. */
void form_open_copy (Form *form, GstStructure *structure, const Form *original);
/* Each of these writes the same into @n_forms forms, which may hold an earlier result of the same
 * schema. @object is for the `result` field. */
void forms_write_known (
    Form *const *forms, guint n_forms, const Result *result, guint region, GObject *object);
void forms_write_measured (Form *const *forms, guint n_forms, const Result *result, guint region);
/* Removes the null fields. If there were none it returns TRUE, and can be written to again. */
gboolean form_finish (Form *form);
void form_clear (Form *form);

/* All those steps. Only a whole form has an @object. */
void structure_add_result (GstStructure *structure, const Result *result, guint region,
    GObject *object, CountsStyle counts);
/* The `result` field of a form's structure, or NULL. */
const GValue *structure_get_result (const GstStructure *structure);
