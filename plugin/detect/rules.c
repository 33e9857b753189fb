/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads rules, and finds what they need and where they look. */

#include "rules.h"

#include "base/errors.h"
#include "base/parse.h"

#define DEFAULT_HYSTERESIS 0.1
#define MAX_HOLD_SECONDS 86400

static const char *const severities[] = { "error", "warning", "note", NULL };

/* The fields of a rule that are text, which come before its numbers. */
enum {
  REGION,
  NAME,
  SEVERITY,
  N_TEXTS
};

static Rule
default_rule (const Detector *detector)
{
  return (Rule){ detector, NULL, g_intern_string (detector->name), severities[0],
    detector->threshold, detector->hold, detector->level, DEFAULT_HYSTERESIS };
}

static const char *
interned_text (const GValue *value, const char *otherwise)
{
  g_autofree char *text = value ? value_text (value) : NULL;
  g_autofree char *valid = text ? g_utf8_make_valid (text, -1) : NULL;
  return valid ? g_intern_string (valid) : otherwise;
}

static gboolean
read_texts (const char *where, const GValue *const *fields, Rule *rule, GError **error)
{
  const gint severity = find_name (
      where, "severity", interned_text (fields[SEVERITY], rule->severity), severities, error);
  if (severity < 0)
    return FALSE;
  rule->severity = severities[severity];
  rule->region = interned_text (fields[REGION], NULL);
  rule->name = interned_text (fields[NAME], rule->name);
  return *rule->name || BAD_SETTING (error, "%s: the name is empty", where);
}

static gboolean
read_rule (const GstStructure *structure, Rule *rule, GError **error)
{
  g_autofree const char **kinds = detector_names ();
  g_autofree char *where = where_is_item ("alarms", structure);
  g_autofree char *unknown = g_strconcat (where, ": unknown kind", NULL);
  const gint kind = find_name (unknown, "alarm", gst_structure_get_name (structure), kinds, error);
  if (kind < 0)
    return FALSE;
  *rule = default_rule (detectors[kind]);

  const struct {
    const char *name;
    gdouble *value, highest;
    gboolean applies;
  } numbers[] = {
    { "threshold", &rule->threshold, 1, TRUE },
    { "level", &rule->level, 1, !isnan (rule->level) },
    { "hold", &rule->hold, MAX_HOLD_SECONDS, !isnan (rule->hold) },
    { "hysteresis", &rule->hysteresis, 1, !isnan (rule->hold) },
  };
  const char *names[N_TEXTS + G_N_ELEMENTS (numbers) + 1] = { "region", "name", "severity" };
  for (gsize i = 0, n = N_TEXTS; i < G_N_ELEMENTS (numbers); i++) {
    if (numbers[i].applies)
      names[n++] = numbers[i].name;
  }
  const GValue *fields[G_N_ELEMENTS (names)];
  if (!read_fields (where, structure, names, fields, error))
    return FALSE;
  for (gsize i = 0, n = N_TEXTS; i < G_N_ELEMENTS (numbers); i++) {
    if (numbers[i].applies &&
        !read_number (
            where, numbers[i].name, fields[n++], 0, numbers[i].highest, numbers[i].value, error))
      return FALSE;
  }
  return read_texts (where, fields, rule, error);
}

GArray *
rules_new (const GValue *alarms, GError **error)
{
  const guint n = gst_value_array_get_size (alarms);
  g_autoptr (GArray) rules = g_array_new (FALSE, FALSE, sizeof (Rule));
  for (guint i = 0; i < n; i++) {
    const GstStructure *structure = structure_at ("alarms", alarms, i, error);
    Rule rule;
    if (!structure || !read_rule (structure, &rule, error))
      return NULL;
    g_array_append_val (rules, rule);
  }
  for (guint i = 0; n == 0 && detectors[i]; i++) {
    Rule rule = default_rule (detectors[i]);
    rule.is_default = TRUE;
    if (detectors[i]->is_usual)
      g_array_append_val (rules, rule);
  }
  return g_steal_pointer (&rules);
}

void
rules_add_needs (const GArray *rules, Needs *needs)
{
  for (guint i = 0; i < rules->len; i++) {
    const Rule *rule = &g_array_index (rules, Rule, i);
    rule->detector->ask (&(Asking){ needs, rule->region, rule->level });
  }
}

static gboolean
same_number (gdouble a, gdouble b)
{
  return a == b || (isnan (a) && isnan (b));
}

gboolean
rules_are_alike (const Rule *a, const Rule *b)
{
  return a->detector == b->detector && a->region == b->region && a->name == b->name &&
      a->severity == b->severity && a->threshold == b->threshold &&
      same_number (a->hold, b->hold) && same_number (a->level, b->level) &&
      a->hysteresis == b->hysteresis;
}

static gboolean
is_refused (const Rule *rule, const Schema *schema)
{
  if (!schema->refused)
    return FALSE;
  g_autoptr (GArray) needs = needs_new ();
  rule->detector->ask (&(Asking){ needs, rule->region, rule->level });
  gboolean refused = FALSE;
  for (guint i = 0; i < needs->len; i++)
    refused |= needs_have (schema->refused, &g_array_index (needs, Need, i));
  return refused;
}

gint
rule_find_region (const Rule *rule, const Schema *schema, GError **error)
{
  const char *const *names = (const char *const *) schema->regions.names->pdata;
  g_autofree char *where = g_strdup_printf ("alarms, for %s", rule->name);
  if (rule->detector->needs_color && !rule->is_default &&
      schema->signal.layout.format.n_components < 3) {
    (void) BAD_SETTING (error, "%s: %s video has no colour", where, schema->signal.format_name);
    return -1;
  }
  if (is_refused (rule, schema)) {
    (void) BAD_SETTING (
        error, "%s: cudahistogram has no room for what this needs: %s", where, schema->refusal);
    return -1;
  }
  return rule->region ? find_name (where, "region", rule->region, names, error) : 0;
}
