/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads the settings for channels, and makes their plan. */

#include "channels.h"

#include <math.h>

#include "base/errors.h"
#include "base/parse.h"
#include "base/settings.h"
#include "bins.h"
#include "joint.h"
#include "metering.h"

/* The colours that formats store, in the order that results show them. */
static const char *const color_names[] = { "y", "u", "v", "r", "g", "gr", "gb", "b", NULL };
static const char *const chroma_names[] = { "u", "v", NULL };

/* What the engine is asked for, while the channels are being read. */
typedef struct {
  const Signal *signal;
  Channels *channels;
  CuhistFormat format;
  CuhistChannel wanted[CUHIST_MAX_CHANNELS];
  CuhistChannel axes[CUHIST_MAX_CHANNELS + 1][CUHIST_MAX_AXES]; /* the last is of one left out */
  GPtrArray *edge_arrays;
  const char *left_out; /* the first channel that there was no room for */
} Draft;

/* 0 if the engine cannot count it. */
static guint
codes_of (const Signal *signal, const CuhistChannel *channel)
{
  const CuhistChannel every_code = {
    .source = channel->source, .component = channel->component, .bins = 1
  };
  CuhistPlan *plan = cuhist_plan_new (&signal->layout.format, &every_code, 1, NULL);
  guint codes = plan ? cuhist_plan_channel (plan, 0)->codes : 0;
  cuhist_plan_unref (plan);
  return codes;
}

/* Sets the source of a @channel that the engine has no name for, and makes its name static. */
static gboolean
find_nameless (const Signal *signal, CuhistChannel *channel)
{
  if (g_str_equal (channel->name, GAMUT_FAULTS))
    *channel = (CuhistChannel){ GAMUT_FAULTS, CUHIST_SOURCE_GAMUT_FAULTS };
  else if (g_str_equal (channel->name, HLG_LIGHT) && signal->curve == CURVE_HLG)
    *channel = (CuhistChannel){ HLG_LIGHT, CUHIST_SOURCE_HLG_LIGHT };
  else
    return FALSE;
  return TRUE;
}

gboolean
channel_source (const Signal *signal, const char *name, CuhistChannel *channel)
{
  const PixelLayout *layout = &signal->layout;
  for (guint i = 0; i < layout->format.n_components; i++) {
    *channel = (CuhistChannel){ layout->names[i], CUHIST_SOURCE_STORED, i };
    if (g_str_equal (channel->name, name))
      return TRUE;
  }
  /* Bayer has no luma, so what is derived from luma is from gr. */
  *channel = (CuhistChannel){ .source = CUHIST_SOURCE_STORED + 1, .component = signal->is_bayer };
  for (; (channel->name = cuhist_source_name (channel->source)); channel->source++) {
    if (g_str_equal (channel->name, name))
      return codes_of (signal, channel) > 0;
  }
  channel->name = name;
  return find_nameless (signal, channel) && codes_of (signal, channel) > 0;
}

Range
channel_range (const Signal *signal, const CuhistChannel *channel, guint codes)
{
  const gboolean is_of_primaries =
      channel->source == CUHIST_SOURCE_MAX_RGB || channel->source == CUHIST_SOURCE_UNCLIPPED;
  ScaleKind kind = SCALE_OF_OTHER;
  if (is_of_primaries || g_strv_contains (color_names, channel->name))
    kind = g_strv_contains (chroma_names, channel->name) ? SCALE_OF_CHROMA : SCALE_OF_LIGHT;
  const gboolean as_stored = channel->source == CUHIST_SOURCE_STORED ||
      (is_of_primaries && signal->layout.format.model != CUHIST_MODEL_YUV);
  return nominal_range (signal, kind, as_stored, codes);
}

gdouble
channel_light (const Channel *channel, const Signal *signal, gdouble code)
{
  const gdouble level = level_of_code (channel->range, code);
  return g_str_equal (channel->name, HLG_LIGHT)
      ? level * level * HLG_PEAK_NITS / REFERENCE_WHITE_NITS
      : light_at_level (signal, level);
}

static const Channel *
find_among (const Channels *channels, guint n, const char *name)
{
  for (guint i = 0; i < n; i++) {
    if (g_str_equal (channels->list[i].name, name))
      return &channels->list[i];
  }
  return NULL;
}

const Channel *
channels_shown (const Channels *channels, const char *name)
{
  return find_among (channels, channels->n_shown, name);
}

const Channel *
channels_counted (const Channels *channels, const char *name)
{
  return find_among (channels, channels->n_counted, name);
}

static void
add_source (Draft *draft, CuhistChannel source)
{
  Channels *channels = draft->channels;
  const char *name = source.name;
  if (channels->n_counted == CUHIST_MAX_CHANNELS) {
    draft->left_out = draft->left_out ? draft->left_out : name;
    return;
  }
  draft->wanted[channels->n_counted] = source;
  channels->list[channels->n_counted] = (Channel){ source.name, channels->n_counted,
    .is_stored_color = source.source == CUHIST_SOURCE_STORED && g_strv_contains (color_names, name),
    .is_chroma = g_strv_contains (chroma_names, name) };
  channels->n_counted++;
}

/* One that is shown has these @bins until the settings give it others. */
static void
add_channel (Draft *draft, const char *name, guint bins)
{
  CuhistChannel source;
  if (channels_counted (draft->channels, name) || !channel_source (draft->signal, name, &source))
    return;
  source.bins = bins;
  add_source (draft, source);
}

static gboolean
shows_all_primaries (const Channels *channels)
{
  return channels_shown (channels, "r") && channels_shown (channels, "b") &&
      (channels_shown (channels, "g") || channels_shown (channels, "gr") ||
          channels_shown (channels, "gb"));
}

static void
add_unclipped (Draft *draft, guint bins)
{
  static const char *const of_rgb[] = { UNCLIPPED_RED, UNCLIPPED_GREEN, UNCLIPPED_BLUE, NULL };
  static const char *const of_bayer[] = { UNCLIPPED_RED, UNCLIPPED_GREEN, UNCLIPPED_SECOND_GREEN,
    UNCLIPPED_BLUE, NULL };
  const char *const *names = draft->signal->is_bayer ? of_bayer : of_rgb;
  const CuhistChannel red = { names[0], CUHIST_SOURCE_UNCLIPPED };
  const guint codes = codes_of (draft->signal, &red);
  if (codes == 0 || channels_counted (draft->channels, red.name))
    return;
  const Range range = channel_range (draft->signal, &red, codes);
  draft->format.lowest_unclipped = (guint) MAX (floor (range.black) + 1, 1);
  draft->format.highest_unclipped =
      (guint) MAX (ceil (range.white) - 1, draft->format.lowest_unclipped);
  for (guint i = 0; names[i]; i++)
    add_source (draft, (CuhistChannel){ names[i], CUHIST_SOURCE_UNCLIPPED, i, bins });
}

/* Luma, or Bayer's greens. */
static void
add_metered_channels (Draft *draft, guint bins)
{
  static const char *const names[] = { "y", "gr", "gb" };
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    add_channel (draft, names[i], bins);
}

/* With bins=0 they have a bin for each code too, so that another pipeline can sum them. */
static void
add_channels_of_measures (Draft *draft, const GstStructure *settings)
{
  const guint bins = MIN (SETTING (settings, "bins", uint), 1);
  if (shows_all_primaries (draft->channels))
    add_unclipped (draft, bins);
  if (draft->signal->curve == CURVE_HLG && channels_shown (draft->channels, "maxrgb"))
    add_source (draft, (CuhistChannel){ HLG_LIGHT, CUHIST_SOURCE_HLG_LIGHT, .bins = bins });
  if (metering_is_on (settings))
    add_metered_channels (draft, bins);
}

GPtrArray *
channel_names (void)
{
  GPtrArray *names = g_ptr_array_new ();
  for (const char *const *name = color_names; *name; name++)
    g_ptr_array_add (names, (gpointer) *name);
  g_ptr_array_add (names, "a");
  for (CuhistSource source = CUHIST_SOURCE_STORED + 1; cuhist_source_name (source); source++) {
    /* A joint histogram has no levels to report. */
    if (source != CUHIST_SOURCE_UV && !g_strv_contains (color_names, cuhist_source_name (source)))
      g_ptr_array_add (names, (gpointer) cuhist_source_name (source));
  }
  g_ptr_array_add (names, NULL);
  return names;
}

static GPtrArray *
available_names (const Signal *signal)
{
  GPtrArray *names = channel_names ();
  CuhistChannel unused;
  for (guint i = names->len - 1; i-- > 0;) {
    if (!channel_source (signal, names->pdata[i], &unused))
      g_ptr_array_remove_index (names, i);
  }
  return names;
}

static gboolean
add_joint (
    Draft *draft, const char *where, const char *text, const char *const *valid, GError **error)
{
  const char *names[CUHIST_MAX_AXES + 1] = { NULL };
  if (!joint_read_names (where, text, valid, names, error))
    return FALSE;
  g_autofree char *name = g_strjoinv (JOINT_SIGN, (char **) names);
  if (channels_counted (draft->channels, name))
    return TRUE;
  CuhistChannel *axes = draft->axes[draft->channels->n_counted];
  CuhistChannel joint = { g_intern_string (name), CUHIST_SOURCE_JOINT, .axes = axes };
  for (; names[joint.n_axes]; joint.n_axes++)
    channel_source (draft->signal, names[joint.n_axes], &axes[joint.n_axes]);
  add_source (draft, joint);
  return TRUE;
}

static gboolean
add_single (
    Draft *draft, const char *where, const char *text, const char *const *valid, GError **error)
{
  const gint index = find_name (where, "channel", text, valid, error);
  if (index >= 0)
    add_channel (draft, valid[index], 1);
  return index >= 0;
}

static gboolean
add_named (Draft *draft, const char *text, GError **error)
{
  g_autoptr (GPtrArray) valid = NULL;
  g_autofree char *where =
      g_strdup_printf ("channels=%s, on %s video", text, draft->signal->format_name);
  g_auto (GStrv) names = g_strsplit (text, ",", -1);
  for (char **name = names; *name; name++) {
    if (!*g_strstrip (*name))
      continue;
    valid = valid ? valid : available_names (draft->signal);
    const char *const *choices = (const char *const *) valid->pdata;
    if (!(strstr (*name, JOINT_SIGN) ? add_joint (draft, where, *name, choices, error)
                                     : add_single (draft, where, *name, choices, error)))
      return FALSE;
  }
  return TRUE;
}

static void
add_stored_colors (Draft *draft)
{
  const PixelLayout *layout = &draft->signal->layout;
  for (const char *const *name = color_names; *name; name++) {
    for (guint i = 0; i < layout->format.n_components; i++) {
      if (g_str_equal (layout->names[i], *name))
        add_channel (draft, *name, 1);
    }
  }
}

/* A joint channel's bins are its axes'. */
static gboolean
add_bins (Draft *draft, const GstStructure *settings, GError **error)
{
  g_autoptr (GPtrArray) binned = g_ptr_array_new ();
  for (guint i = 0; i < draft->channels->n_shown; i++) {
    if (draft->wanted[i].n_axes == 0)
      g_ptr_array_add (binned, &draft->wanted[i]);
    for (guint axis = 0; axis < draft->wanted[i].n_axes; axis++)
      g_ptr_array_add (binned, &draft->axes[i][axis]);
  }
  if (!read_bins (binned, settings, draft->edge_arrays, error))
    return FALSE;
  for (guint i = 0; i < binned->len; i++) {
    CuhistChannel *channel = binned->pdata[i];
    if (channel->upper == 0 && channel->lower != 0)
      channel->upper = codes_of (draft->signal, channel);
  }
  gboolean fit = TRUE;
  for (guint i = 0; fit && i < draft->channels->n_shown; i++)
    fit = joint_check_cells (&draft->format, &draft->wanted[i], error);
  return fit;
}

static gboolean
check_all_fit (const Draft *draft, GError **error)
{
  if (!draft->left_out)
    return TRUE;
  const Channels *channels = draft->channels;
  g_autoptr (GString) names = g_string_new (NULL);
  for (guint i = 0; i < channels->n_counted; i++)
    g_string_append_printf (names, "%s%s", i ? ", " : "", channels->list[i].name);
  return BAD_SETTING (error,
      "There is no room for the channel %s: at most %d can be counted, with those that measures "
      "and "
      "alarms need, and there are already %s. Name fewer in channels",
      draft->left_out, CUHIST_MAX_CHANNELS, names->str);
}

gboolean
channels_init (Channels *channels, const Signal *signal, const GstStructure *settings,
    const Needs *needs, GError **error)
{
  g_autoptr (GPtrArray) edge_arrays =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  Draft draft = { signal, channels, signal->layout.format, .edge_arrays = edge_arrays };
  *channels = (Channels){ 0 };
  if (!add_named (&draft, SETTING (settings, "channels", string), error))
    return FALSE;
  if (channels->n_counted == 0)
    add_stored_colors (&draft);
  channels->n_shown = channels->n_counted;
  if (!add_bins (&draft, settings, error))
    return FALSE;
  add_channels_of_measures (&draft, settings);
  channels->n_measured = channels->n_counted;
  for (guint i = 0; i < needs->len; i++) {
    const Need *need = &g_array_index (needs, Need, i);
    if (g_strcmp0 (need->channel, UNCLIPPED_RED) == 0)
      add_unclipped (&draft, 1);
    else if (need->channel)
      add_channel (&draft, need->channel, 1);
    else if (need_has_channel (need))
      add_stored_colors (&draft);
  }
  if (!check_all_fit (&draft, error))
    return FALSE;

  CuhistError refusal;
  channels->plan = cuhist_plan_new (&draft.format, draft.wanted, channels->n_counted, &refusal);
  if (!channels->plan)
    return BAD_SETTING (error, "Bad bins for %s", refusal.message);
  for (guint i = 0; i < channels->n_counted; i++) {
    Channel *channel = &channels->list[i];
    channel->info = cuhist_plan_channel (channels->plan, i);
    channel->has_edges = draft.wanted[i].edges != NULL;
    channel->range = channel_range (signal, &draft.wanted[i], channel->info->codes);
    channel->n_axes = draft.wanted[i].n_axes;
    for (guint axis = 0; axis < channel->n_axes; axis++)
      channel->axes[axis] = cuhist_plan_axis (channels->plan, i, axis);
  }
  return TRUE;
}

void
channels_clear (Channels *channels)
{
  cuhist_plan_unref (channels->plan);
}
