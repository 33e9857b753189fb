/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Lists a schema's columns. */

#pragma once

#include "column.h"
#include "questions.h"

/* An array of Column, or NULL and an error. Adds the @questions that they read. */
GArray *columns_new (
    const Schema *schema, Questions *questions, const GstStructure *settings, GError **error);

/* The field of that flat name, in any letter case, or NULL. */
const Column *columns_find (const GArray *columns, const char *name);
