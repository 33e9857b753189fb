/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The rules in histogramalarm's `alarms`. */

#pragma once

#include "detector.h"

typedef struct {
  const Detector *detector;
  const char *region; /* interned; NULL: the first */
  const char *name;   /* interned */
  const char *severity;
  gdouble threshold, hold, level, hysteresis;
  gboolean is_default;
} Rule;

/* An array of Rule, or NULL and an error. */
GArray *rules_new (const GValue *alarms, GError **error);
void rules_add_needs (const GArray *rules, Needs *needs);
gboolean rules_are_alike (const Rule *a, const Rule *b);

/* The index of the rule's region, or -1 and an error if the video lacks that or what the rule
 * needs. */
gint rule_find_region (const Rule *rule, const Schema *schema, GError **error);
