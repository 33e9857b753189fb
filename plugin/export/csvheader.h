/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tells someone how a CSV header differs from ours, as after a spreadsheet has saved it. */

#pragma once

#include <glib.h>

/* @line is none of the @headers. Those end with NULL, and each is the start of the one before. */
char *csv_header_difference (const char *line, const char *const *headers);
