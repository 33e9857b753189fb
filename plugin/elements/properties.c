/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Lists the properties of cudahistogram, with their defaults. */

#include "properties.h"

#include "export/form.h"
#include "runner.h"

static const GEnumValue algorithms[] = {
  { CUHIST_ALGORITHM_AUTO, "The fastest for the job", "auto" },
  { CUHIST_ALGORITHM_SHARED_ATOMIC, "Private counters for each block", "shared-atomic" },
  { CUHIST_ALGORITHM_GLOBAL_ATOMIC, "Straight into device memory", "global-atomic" },
  { CUHIST_ALGORITHM_SORT, "Run lengths of sorted tiles", "sort" },
  { 0 },
};

static const GEnumValue fields[] = {
  { CUHIST_FIELD_BOTH, "Every row", "both" },
  { CUHIST_FIELD_TOP, "The top field", "top" },
  { CUHIST_FIELD_BOTTOM, "The bottom field", "bottom" },
  { 0 },
};

static const GEnumValue counts_styles[] = {
  { COUNTS_ARRAY, "An array of uint64", "array" },
  { COUNTS_PACKED, "GBytes of little-endian uint64", "packed" },
  { COUNTS_NONE, "Left out", "none" },
  { 0 },
};

static const char *
channels_blurb (void)
{
  g_autoptr (GPtrArray) names = channel_names ();
  g_autofree char *list = g_strjoinv (", ", (char **) names->pdata);
  g_autofree char *blurb =
      g_strdup_printf ("Comma-separated names from %s. Two or three joined by + are a joint "
                       "channel (empty = the format's colour channels)",
          list);
  return g_intern_string (blurb);
}

void
cuda_histogram_install_properties (GObjectClass *klass, gsize settings_offset)
{
  static gsize algorithm_type, field_type, counts_type;
  GParamSpec *const properties[] = {
    g_param_spec_string ("stream-name", "Stream name",
        "The \"stream\" of every message, meta, record and alarm (empty = the element's name)", "",
        STARTUP_PROPERTY),
    threads_property (),
    g_param_spec_enum ("algorithm", "Algorithm", "How the GPU counts; all give the same counts",
        enum_type (&algorithm_type, "GstCudaHistogramAlgorithm", algorithms), CUHIST_ALGORITHM_AUTO,
        LIVE_PROPERTY),
    colorimetry_property (),
    significant_bits_property (),
    black_level_property (),
    white_level_property (),
    g_param_spec_boolean ("active-area", "Active area",
        "Find black bars, and make what is inside them the picture", FALSE, LIVE_PROPERTY),
    names_property ("channels", "Channels", channels_blurb ()),
    g_param_spec_uint ("bins", "Bins", "Number of even bins (0 = one per code value)", 0,
        CUHIST_MAX_BINS, 256, LIVE_PROPERTY),
    g_param_spec_double ("lower", "Lower", "Code value at which the first bin starts", -G_MAXDOUBLE,
        G_MAXDOUBLE, 0, LIVE_PROPERTY),
    g_param_spec_double ("upper", "Upper",
        "Code value before which the last bin ends (0 = the number of codes)", -G_MAXDOUBLE,
        G_MAXDOUBLE, 0, LIVE_PROPERTY),
    numbers_property (
        "edges", "Edges", "Rising bin edges, in place of bins, lower and upper: <0,16,236,256>"),
    structures_property ("channel-bins", "Channel bins",
        "Bins for single channels: <[y,bins=220,lower=16,upper=236],[u,edges=<0,128,256>]>"),
    structures_property ("regions", "Regions",
        "Named rectangles, polygons and masks, in place of the whole frame: "
        "<[face,x=64,y=32,width=128,height=128],[road,unit=fraction,polygon=<0,1,0.5,0.4,1,1>],"
        "[picture,mask=clock.png,invert=true]>"),
    g_param_spec_uint ("grid-columns", "Grid columns", "Columns of zones to add", 0,
        CUHIST_MAX_SIZE, 0, LIVE_PROPERTY),
    g_param_spec_uint (
        "grid-rows", "Grid rows", "Rows of zones to add", 0, CUHIST_MAX_SIZE, 0, LIVE_PROPERTY),
    g_param_spec_string ("metering", "Metering",
        "Weights of the zones, for metered-level and metered-ev-error: average, center, spot, or "
        "one number for each zone, separated by commas (empty = none)",
        "", LIVE_PROPERTY),
    g_param_spec_boolean ("roi-meta", "ROI meta",
        "Add a region for each region-of-interest meta and analytics detection", FALSE,
        LIVE_PROPERTY),
    g_param_spec_uint ("step-x", "Horizontal step", "Count every Nth sample of a row", 1, G_MAXUINT,
        1, LIVE_PROPERTY),
    g_param_spec_uint (
        "step-y", "Vertical step", "Count every Nth row", 1, G_MAXUINT, 1, LIVE_PROPERTY),
    g_param_spec_enum ("field", "Field", "The field of interlaced video to count",
        enum_type (&field_type, "GstCudaHistogramField", fields), CUHIST_FIELD_BOTH, LIVE_PROPERTY),
    g_param_spec_uint ("frame-step", "Frame step", "Measure every Nth frame, from the first", 1,
        G_MAXUINT, 1, LIVE_PROPERTY),
    numbers_property (
        "percentiles", "Percentiles", "Percentiles to report; <1,10,50,90,99> by default"),
    g_param_spec_boolean ("post-messages", "Post messages",
        "Post a \"histogram\" element message for each result", TRUE, LIVE_PROPERTY),
    g_param_spec_uint64 ("interval", "Interval",
        "Nanoseconds to sum frames over for each message (0 = post each frame)", 0, G_MAXINT64, 0,
        LIVE_PROPERTY),
    g_param_spec_enum ("message-counts", "Message counts", "The form of the counts in messages",
        enum_type (&counts_type, "GstCudaHistogramMessageCounts", counts_styles), COUNTS_ARRAY,
        LIVE_PROPERTY),
    g_param_spec_boolean ("attach-meta", "Attach meta",
        "Attach a GstHistogramMeta to each measured buffer", TRUE, LIVE_PROPERTY),
    NULL,
  };
  settings_install (klass, settings_offset, properties);
}

void
cuda_histogram_set_defaults (Settings *settings)
{
  static const gdouble usual[] = { 1, 10, 50, 90, 99 };
  GValue array = G_VALUE_INIT, item = G_VALUE_INIT;
  g_value_init (&array, GST_TYPE_ARRAY);
  g_value_init (&item, G_TYPE_DOUBLE);
  for (gsize i = 0; i < G_N_ELEMENTS (usual); i++) {
    g_value_set_double (&item, usual[i]);
    gst_value_array_append_value (&array, &item);
  }
  gst_structure_take_value (settings->defaults, "percentiles", &array);
}
