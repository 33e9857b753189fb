/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "channels.h"

#include <math.h>

#include "errors.h"
#include "fields.h"
#include "settings.h"

static const struct {
  const char *name;
  CuhistSource derivation; /* STORED: it cannot be derived */
  gboolean is_level;
} kinds[N_CHANNEL_IDS] = {
  [CHANNEL_Y] = { "y", CUHIST_SOURCE_LUMA, TRUE },
  [CHANNEL_U] = { "u", CUHIST_SOURCE_CB },
  [CHANNEL_V] = { "v", CUHIST_SOURCE_CR },
  [CHANNEL_R] = { "r", CUHIST_SOURCE_RED, TRUE },
  [CHANNEL_G] = { "g", CUHIST_SOURCE_GREEN, TRUE },
  [CHANNEL_GR] = { "gr", CUHIST_SOURCE_STORED, TRUE },
  [CHANNEL_GB] = { "gb", CUHIST_SOURCE_STORED, TRUE },
  [CHANNEL_B] = { "b", CUHIST_SOURCE_BLUE, TRUE },
  [CHANNEL_A] = { "a" },
  [CHANNEL_MAXRGB] = { "maxrgb", CUHIST_SOURCE_MAX_RGB, TRUE },
  [CHANNEL_SAT] = { "sat", CUHIST_SOURCE_SATURATION },
  [CHANNEL_HUE] = { "hue", CUHIST_SOURCE_HUE },
  [CHANNEL_DIFF] = { "diff", CUHIST_SOURCE_DIFFERENCE },
};

/* What the engine is asked for, while the channels are being read. */
typedef struct {
  const Video *video;
  Channels *channels;
  CuhistChannel wanted[N_CHANNEL_IDS];
  GPtrArray *edge_arrays;
} Request;

gboolean
channel_source (const Video *video, ChannelId id, CuhistChannel *channel)
{
  const PixelLayout *layout = &video->layout;
  *channel = (CuhistChannel){ .name = kinds[id].name };
  for (; channel->component < layout->format.n_components; channel->component++) {
    if (g_str_equal (layout->names[channel->component], kinds[id].name))
      return TRUE;
  }
  /* Bayer has no luma, so its differences are those of gr. */
  channel->component = video->is_bayer ? 1 : 0;
  channel->source = kinds[id].derivation;
  return id == CHANNEL_DIFF ||
      (channel->source != CUHIST_SOURCE_STORED && layout->format.model != CUHIST_MODEL_NONE);
}

static const Channel *
find_among (const Channels *channels, guint n, ChannelId id)
{
  for (guint i = 0; i < n; i++) {
    if (channels->list[i].id == id)
      return &channels->list[i];
  }
  return NULL;
}

const Channel *
channels_shown (const Channels *channels, ChannelId id)
{
  return find_among (channels, channels->n_shown, id);
}

const Channel *
channels_counted (const Channels *channels, ChannelId id)
{
  return find_among (channels, channels->n_counted, id);
}

static void
add_channel (Request *request, ChannelId id)
{
  Channels *channels = request->channels;
  CuhistChannel source;
  if (channels_counted (channels, id) || !channel_source (request->video, id, &source))
    return;
  request->wanted[channels->n_counted] = source;
  channels->list[channels->n_counted] = (Channel){ id, kinds[id].name, channels->n_counted };
  channels->n_counted++;
}

static gboolean
add_named (Request *request, const char *text, GError **error)
{
  const char *valid[N_CHANNEL_IDS + 1] = { NULL };
  ChannelId ids[N_CHANNEL_IDS];
  CuhistChannel unused;
  for (guint id = 0, n = 0; id < N_CHANNEL_IDS; id++) {
    if (channel_source (request->video, id, &unused)) {
      valid[n] = kinds[id].name;
      ids[n++] = id;
    }
  }

  g_autofree char *where =
      g_strdup_printf ("channels=%s, on %s video", text, request->video->format_name);
  g_auto (GStrv) names = g_strsplit (text, ",", -1);
  for (char **name = names; *name; name++) {
    if (!*g_strstrip (*name))
      continue;
    gint index = find_name (where, "channel", *name, valid, error);
    if (index < 0)
      return FALSE;
    add_channel (request, ids[index]);
  }
  return TRUE;
}

static void
add_stored_colors (Request *request)
{
  CuhistChannel source;
  for (ChannelId id = 0; id < CHANNEL_A; id++) {
    if (channel_source (request->video, id, &source) && source.source == CUHIST_SOURCE_STORED)
      add_channel (request, id);
  }
}

static gboolean
read_edges (
    Request *request, const char *where, const GValue *value, CuhistChannel *wanted, GError **error)
{
  GArray *edges = read_numbers (where, "edges", value, -G_MAXDOUBLE, G_MAXDOUBLE, error);
  if (!edges)
    return FALSE;
  g_ptr_array_add (request->edge_arrays, edges);
  if (edges->len > 0) {
    wanted->edges = (const double *) edges->data;
    wanted->bins = edges->len - 1;
  }
  return TRUE;
}

static gboolean
read_override (Request *request, const GstStructure *override, guint default_bins, GError **error)
{
  enum {
    BINS,
    LOWER,
    UPPER,
    EDGES,
    N_FIELDS
  };
  static const char *const field_names[] = { "bins", "lower", "upper", "edges", NULL };
  const char *shown[N_CHANNEL_IDS + 1] = { NULL };
  for (guint i = 0; i < request->channels->n_shown; i++)
    shown[i] = request->channels->list[i].name;
  gint index = find_name (
      "channel-bins", "counted channel", gst_structure_get_name (override), shown, error);
  if (index < 0)
    return FALSE;

  g_autofree char *where = g_strdup_printf ("channel-bins, for %s", shown[index]);
  CuhistChannel *wanted = &request->wanted[index];
  const GValue *fields[N_FIELDS];
  gdouble bins = default_bins;
  if (!read_fields (where, override, field_names, fields, error) ||
      !read_whole_number (where, "bins", fields[BINS], 0, CUHIST_MAX_BINS, &bins, error) ||
      !read_number (
          where, "lower", fields[LOWER], -G_MAXDOUBLE, G_MAXDOUBLE, &wanted->lower, error) ||
      !read_number (
          where, "upper", fields[UPPER], -G_MAXDOUBLE, G_MAXDOUBLE, &wanted->upper, error))
    return FALSE;
  if (fields[LOWER] && fields[UPPER] && wanted->upper != 0 && wanted->lower >= wanted->upper)
    return BAD_SETTING (
        error, "%s: lower=%g must be below upper=%g", where, wanted->lower, wanted->upper);
  if (fields[BINS] || fields[LOWER] || fields[UPPER]) {
    wanted->edges = NULL;
    wanted->bins = (guint) bins;
  }
  return !fields[EDGES] || read_edges (request, where, fields[EDGES], wanted, error);
}

static guint
codes_of (const Video *video, const CuhistChannel *channel)
{
  const CuhistChannel every_code = {
    .source = channel->source, .component = channel->component, .bins = 1
  };
  CuhistPlan *plan = cuhist_plan_new (&video->layout.format, &every_code, 1, NULL);
  guint codes = plan ? cuhist_plan_channel (plan, 0)->codes : 0;
  cuhist_plan_unref (plan);
  return codes;
}

static gboolean
read_bins (Request *request, const GstStructure *settings, GError **error)
{
  CuhistChannel common = { .bins = SETTING (settings, "bins", uint),
    .lower = SETTING (settings, "lower", double),
    .upper = SETTING (settings, "upper", double) };
  if (!read_edges (request, "edges", gst_structure_get_value (settings, "edges"), &common, error))
    return FALSE;
  CuhistChannel *const end = request->wanted + request->channels->n_shown;
  for (CuhistChannel *wanted = request->wanted; wanted < end; wanted++)
    *wanted = (CuhistChannel){ wanted->name, wanted->source, wanted->component, common.bins,
      common.lower, common.upper, common.edges };

  const GValue *overrides = gst_structure_get_value (settings, "channel-bins");
  for (guint i = 0; i < gst_value_array_get_size (overrides); i++) {
    const GstStructure *override = structure_at ("channel-bins", overrides, i, error);
    if (!override || !read_override (request, override, SETTING (settings, "bins", uint), error))
      return FALSE;
  }
  for (CuhistChannel *wanted = request->wanted; wanted < end; wanted++) {
    if (wanted->upper == 0 && wanted->lower != 0)
      wanted->upper = codes_of (request->video, wanted);
  }
  return TRUE;
}

static gdouble
linear_light (GstVideoTransferFunction transfer, gdouble signal)
{
  gdouble light = gst_video_transfer_function_decode (transfer, CLAMP (signal, 0, 1));
  if (transfer == GST_VIDEO_TRANSFER_SMPTE2084)
    return light * 10000 / REFERENCE_WHITE_NITS;
  /* As a 1000-nit display shows it. */
  if (transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67)
    return pow (light, 1.2) * 1000 / REFERENCE_WHITE_NITS;
  return light;
}

static void
describe_levels (Channel *channel, const CuhistChannel *source, const Video *video)
{
  const CuhistFormat *format = &video->layout.format;
  const gboolean is_level = kinds[channel->id].is_level,
                 is_chroma = channel->id == CHANNEL_U || channel->id == CHANNEL_V;
  const gboolean as_stored = source->source == CUHIST_SOURCE_STORED ||
      (channel->id == CHANNEL_MAXRGB && format->model == CUHIST_MODEL_RGB);
  const guint codes = channel->info->codes;
  channel->white = codes - 1;
  if (format->limited_range && as_stored && (is_level || is_chroma)) {
    channel->black = 16.0 * codes / 256;
    channel->white = (is_chroma ? 240.0 : 235.0) * codes / 256;
  }
  if (!is_level)
    return;
  channel->linear = g_new (gdouble, codes);
  for (guint code = 0; code < codes; code++)
    channel->linear[code] = linear_light (video->info.colorimetry.transfer,
        (code - channel->black) / (channel->white - channel->black));
}

gboolean
channels_init (Channels *channels, const Video *video, const GstStructure *settings,
    ChannelSet hidden, GError **error)
{
  g_autoptr (GPtrArray) edge_arrays =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  Request request = { video, channels, .edge_arrays = edge_arrays };
  *channels = (Channels){ 0 };
  if (!add_named (&request, SETTING (settings, "channels", string), error))
    return FALSE;
  if (channels->n_counted == 0)
    add_stored_colors (&request);
  channels->n_shown = channels->n_counted;
  if (!read_bins (&request, settings, error))
    return FALSE;
  for (ChannelId id = 0; id < N_CHANNEL_IDS; id++) {
    if (hidden >> id & 1)
      add_channel (&request, id);
  }

  if (hidden & STORED_COLORS)
    add_stored_colors (&request);

  CuhistError refusal;
  channels->plan =
      cuhist_plan_new (&video->layout.format, request.wanted, channels->n_counted, &refusal);
  if (!channels->plan)
    return BAD_SETTING (error, "Bad bins for %s", refusal.message);
  for (guint i = 0; i < channels->n_counted; i++) {
    channels->list[i].info = cuhist_plan_channel (channels->plan, i);
    channels->list[i].has_edges = request.wanted[i].edges != NULL;
    describe_levels (&channels->list[i], &request.wanted[i], video);
  }
  return TRUE;
}

void
channels_clear (Channels *channels)
{
  for (guint i = 0; i < channels->n_counted; i++)
    g_free (channels->list[i].linear);
  cuhist_plan_unref (channels->plan);
}
