/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads rules, and finds what they need and where they look. */

#include "rules.h"

#include "base/errors.h"
#include "base/parse.h"
#include "color_bars.h"
#include "result/columns.h"
#include "result/fields.h"

#define DEFAULT_HYSTERESIS 0.1
#define MAX_HOLD_SECONDS 86400

static const char *const severities[] = { "error", "warning", "note", NULL };
static const char *const parts[] = { "any", "inside", "ends", NULL };

enum {
  REGION,
  NAME,
  SEVERITY,
  FIELD,
  ABOVE,
  BELOW,
  THRESHOLD,
  LEVEL,
  HOLD,
  HYSTERESIS,
  SHORTER_THAN,
  PART,
  DROP,
  N_KEYS
};

static const char *const key_names[N_KEYS] = { "region", "name", "severity", "field", "above",
  "below", "threshold", "level", "hold", "hysteresis", "shorter-than", "part", "drop" };

/* One rule as it was typed. */
typedef struct {
  const char *where;
  const GValue *values[N_KEYS]; /* NULL for those that it lacks */
} Typed;

static gboolean
has_key (const Detector *detector, guint key)
{
  if (detector->is_timed)
    return key == NAME || key == SEVERITY || key == HOLD || key == DROP;
  if (key == FIELD || key == ABOVE || key == BELOW)
    return detector->reads_field;
  if (key == THRESHOLD)
    return !isnan (detector->threshold);
  if (key == LEVEL)
    return !isnan (detector->level);
  return key < HOLD || !isnan (detector->hold);
}

static gboolean
find_values (Typed *typed, const GstStructure *structure, const Detector *detector, GError **error)
{
  const char *names[N_KEYS + 1] = { NULL };
  const GValue *values[N_KEYS];
  for (guint key = 0, n = 0; key < N_KEYS; key++) {
    if (has_key (detector, key))
      names[n++] = key_names[key];
  }
  if (!read_fields (typed->where, structure, names, values, error))
    return FALSE;
  for (guint key = 0, n = 0; key < N_KEYS; key++)
    typed->values[key] = has_key (detector, key) ? values[n++] : NULL;
  return TRUE;
}

/* A tenth of a field's bound may be anything, so it has no hysteresis unless it is given one. */
static Rule
default_rule (const Detector *detector)
{
  return (Rule){ detector, NULL, g_intern_string (detector->name), severities[0], NULL,
    detector->threshold, detector->hold, detector->level,
    detector->reads_field ? 0 : DEFAULT_HYSTERESIS, INFINITY, PART_ANY, detector->when_below };
}

static const char *
interned_text (const GValue *value, const char *otherwise)
{
  g_autofree char *text = value ? value_text (value) : NULL;
  g_autofree char *valid = text ? g_utf8_make_valid (text, -1) : NULL;
  return valid ? g_intern_string (valid) : otherwise;
}

/* The first of @choices is the default. */
static gint
read_choice (const Typed *typed, guint key, const char *const *choices, GError **error)
{
  return find_name (
      typed->where, key_names[key], interned_text (typed->values[key], *choices), choices, error);
}

static gboolean
read_texts (const Typed *typed, Rule *rule, GError **error)
{
  const gint severity = read_choice (typed, SEVERITY, severities, error),
             part = severity < 0 ? -1 : read_choice (typed, PART, parts, error);
  if (part < 0)
    return FALSE;
  rule->severity = severities[severity];
  rule->part = part;
  rule->region = interned_text (typed->values[REGION], NULL);
  const char *field = interned_text (typed->values[FIELD], NULL);
  g_autofree char *in_lower_case = field ? g_ascii_strdown (field, -1) : NULL;
  rule->field = g_intern_string (in_lower_case);
  rule->name = interned_text (typed->values[NAME], rule->name);
  return *rule->name || BAD_SETTING (error, "%s: the name is empty", typed->where);
}

static gboolean
read_up_to (const Typed *typed, guint key, gdouble highest, gdouble *number, GError **error)
{
  return read_number (typed->where, key_names[key], typed->values[key], 0, highest, number, error);
}

static gboolean
read_numbers_of (const Typed *typed, Rule *rule, GError **error)
{
  return read_up_to (typed, THRESHOLD, 1, &rule->threshold, error) &&
      read_up_to (typed, LEVEL, 1, &rule->level, error) &&
      read_up_to (typed, HOLD, MAX_HOLD_SECONDS, &rule->hold, error) &&
      read_up_to (typed, HYSTERESIS, 1, &rule->hysteresis, error) &&
      read_up_to (typed, SHORTER_THAN, MAX_HOLD_SECONDS, &rule->shorter_than, error) &&
      (!rule->detector->is_timed || rule->hold > 0 ||
          BAD_SETTING (error, "%s: hold must be more than 0", typed->where)) &&
      (!(rule->shorter_than <= rule->hold) ||
          BAD_SETTING (error, "%s: shorter-than=%g must be more than hold=%g", typed->where,
              rule->shorter_than, rule->hold));
}

static gboolean
read_drop (const Typed *typed, Rule *rule, GError **error)
{
  return read_truth (typed->where, key_names[DROP], typed->values[DROP], &rule->drops, error) &&
      (!rule->drops || (rule->part == PART_ANY && isinf (rule->shorter_than)) ||
          BAD_SETTING (error,
              "%s: drop cannot go with part or shorter-than, whose alarms are known only "
              "afterwards",
              typed->where));
}

/* Each bound makes a rule. */
static gboolean
add_bounded (const Typed *typed, Rule rule, GArray *rules, GError **error)
{
  gdouble bounds[] = { INFINITY, -INFINITY };
  if (!rule.field || !(typed->values[ABOVE] || typed->values[BELOW]))
    return BAD_SETTING (error,
        "%s: it needs a field, and above or below, as in field=y-p99,above=240", typed->where);
  for (guint key = ABOVE; key <= BELOW; key++) {
    if (!read_number (typed->where, key_names[key], typed->values[key], -G_MAXDOUBLE, G_MAXDOUBLE,
            &bounds[key - ABOVE], error))
      return FALSE;
    rule.threshold = bounds[key - ABOVE];
    rule.when_below = key == BELOW;
    if (typed->values[key])
      g_array_append_val (rules, rule);
  }
  return bounds[0] >= bounds[1] ||
      BAD_SETTING (
          error, "%s: every value is above %g or below %g", typed->where, bounds[0], bounds[1]);
}

static gboolean
add_rule (const GstStructure *structure, GArray *rules, GError **error)
{
  g_autofree const char **kinds = detector_names ();
  g_autofree char *where = where_is_item ("alarms", structure);
  g_autofree char *unknown = g_strconcat (where, ": unknown kind", NULL);
  const gint kind = find_name (unknown, "alarm", gst_structure_get_name (structure), kinds, error);
  if (kind < 0)
    return FALSE;
  Typed typed = { where };
  Rule rule = default_rule (detectors[kind]);
  if (!find_values (&typed, structure, rule.detector, error) ||
      !read_numbers_of (&typed, &rule, error) || !read_texts (&typed, &rule, error) ||
      !read_drop (&typed, &rule, error))
    return FALSE;
  if (rule.detector->reads_field)
    return add_bounded (&typed, rule, rules, error);
  g_array_append_val (rules, rule);
  return TRUE;
}

static void
find_claimants (GArray *rules)
{
  Rule *const first = (Rule *) rules->data, *const end = first + rules->len;
  for (const Rule *claimant = first; claimant < end; claimant++) {
    for (Rule *rule = first; claimant->detector->claims && rule < end; rule++) {
      if (rule->region != claimant->region)
        continue;
      if (rule->detector->gives_way)
        rule->claimants |= 1u << detector_index (claimant->detector);
      rule->spares_bars |=
          rule->detector->spares_bars && claimant->detector == &color_bars_detector;
    }
  }
}

GArray *
rules_new (const GValue *alarms, GError **error)
{
  const guint n = gst_value_array_get_size (alarms);
  g_autoptr (GArray) rules = g_array_new (FALSE, FALSE, sizeof (Rule));
  for (guint i = 0; i < n; i++) {
    const GstStructure *structure = structure_at ("alarms", alarms, i, error);
    if (!structure || !add_rule (structure, rules, error))
      return NULL;
  }
  for (guint i = 0; n == 0 && detectors[i]; i++) {
    Rule rule = default_rule (detectors[i]);
    rule.is_default = TRUE;
    if (detectors[i]->is_usual)
      g_array_append_val (rules, rule);
  }
  find_claimants (rules);
  return g_steal_pointer (&rules);
}

static void
add_needs (const Rule *rule, Needs *needs)
{
  const Asking asking = { needs, rule->region, rule->level, rule->field };
  if (!rule->detector->is_timed)
    rule->detector->ask (&asking);
  if (rule->part != PART_ANY)
    need_to_know_programme (&asking);
}

void
rules_add_needs (const GArray *rules, Needs *needs)
{
  for (guint i = 0; i < rules->len; i++)
    add_needs (&g_array_index (rules, Rule, i), needs);
}

gboolean
rules_are_timed (const GArray *rules)
{
  gboolean are_timed = FALSE;
  for (guint i = 0; i < rules->len; i++)
    are_timed |= g_array_index (rules, Rule, i).detector->is_timed;
  return are_timed;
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
      a->severity == b->severity && a->field == b->field &&
      same_number (a->threshold, b->threshold) && same_number (a->hold, b->hold) &&
      same_number (a->level, b->level) && a->hysteresis == b->hysteresis &&
      a->shorter_than == b->shorter_than && a->part == b->part && a->when_below == b->when_below &&
      a->drops == b->drops;
}

static gboolean
is_refused (const Rule *rule, const Schema *schema)
{
  if (!schema->refused)
    return FALSE;
  g_autoptr (GArray) needs = needs_new ();
  add_needs (rule, needs);
  gboolean refused = FALSE;
  for (guint i = 0; i < needs->len; i++)
    refused |= needs_have (schema->refused, &g_array_index (needs, Need, i));
  return refused;
}

/* Until the need has reached cudahistogram, there is no telling. */
static gboolean
lacks_field (const Rule *rule, const Schema *schema)
{
  return rule->field && !schema_find_number (schema, rule->field) &&
      needs_have (schema->needs, &(Need){ NEED_FIELD, rule->region, .field = rule->field });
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
  if (lacks_field (rule, schema) && g_str_has_prefix (rule->field, METERED_PREFIX) &&
      !schema->regions.weights) {
    (void) BAD_SETTING (
        error, "%s: %.80s needs cudahistogram's metering to be set", where, rule->field);
    return -1;
  }
  if (lacks_field (rule, schema)) {
    (void) BAD_SETTING (error,
        "%s: a frame of %s video has no number \"%.80s\"; fields are named as in results, such as "
        "y-mean, y-p99, detail-mean or exposure-ev-error",
        where, schema->signal.format_name, rule->field);
    return -1;
  }
  return rule->region ? find_name (where, "region", rule->region, names, error) : 0;
}
