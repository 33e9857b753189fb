/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A signal: what a stream's codes mean, by its caps and by the user's corrections to them. */

#pragma once

#include "formats.h"

/* How codes stand for light. */
typedef enum {
  CURVE_GAMMA, /* SDR video, whose levels look evenly spaced */
  CURVE_SCENE, /* linear and logarithmic video */
  CURVE_PQ,
  CURVE_HLG,
} Curve;

typedef struct {
  GstVideoInfo info; /* for Bayer, that of grey video of the same word size */
  PixelLayout layout;
  gboolean is_bayer;
  guint high_bits;                            /* see signal_set_format () */
  const char *format_name, *colorimetry_name; /* interned */
  GstVideoColorimetry stated;                 /* any part may be unknown */
  GstVideoTransferFunction transfer;          /* never unknown */
  Curve curve;
  /* A sensor's black and white, as levels of the nominal range; else 0 and 1. */
  gdouble black, white;
  gboolean has_sensor_levels;
  guint max_cll, max_fall; /* in nits, as the caps declare them; 0 where they do not */
} Signal;

#define DMABUF_REMEDY "vapostproc ! video/x-raw, or glupload ! glcolorconvert ! gldownload,"

gboolean signal_from_caps (Signal *signal, const GstCaps *caps, GError **error);
/* Gives it another layout; FALSE if that cannot be read. With @high_bits, each byte of @format
 * becomes a little-endian word with a sample in so many of its highest bits. */
gboolean signal_set_format (Signal *signal, GstVideoFormat format, guint high_bits);

/* For video whose caps are wrong, or say too little. */
typedef struct {
  const char *colorimetry;       /* NULL or empty: the caps' */
  guint significant_bits;        /* 0: all */
  gint black_level, white_level; /* codes; -1: the caps' */
} Corrections;

gboolean signal_correct (Signal *signal, const Corrections *corrections, GError **error);
/* Whether the same codes mean the same in both. */
gboolean signals_are_alike (const Signal *a, const Signal *b);
/* The properties that hold corrections, and the values of all four. */
GParamSpec *colorimetry_property (void);
GParamSpec *significant_bits_property (void);
GParamSpec *black_level_property (void);
GParamSpec *white_level_property (void);
Corrections corrections_read (const GstStructure *settings);

/* Whether each pixel has a red, a green and a blue, stored or derived. */
static inline gboolean
signal_has_rgb (const Signal *signal)
{
  return !signal->is_bayer && signal->layout.format.n_components >= 3;
}

static inline gboolean
signal_is_hdr (const Signal *signal)
{
  return signal->curve == CURVE_PQ || signal->curve == CURVE_HLG;
}

static inline gboolean
signal_declares_light (const Signal *signal)
{
  return signal_is_hdr (signal) && signal_has_rgb (signal) && (signal->max_cll || signal->max_fall);
}
