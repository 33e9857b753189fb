/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An equaliser, ready for either back end. */

#pragma once

#include "base/common.h"
#include "mapping.h"
#include "request/work.h"

/* Parameters that have been checked, with no zero that stands for a default. */
typedef struct {
  CuhistEqualizerParams params; /* with no format */
  CuhistFormat format;
  CuhistFormat luma_format; /* only the components that luma is from */
} EqualizerSettings;

struct CuhistEqualizer {
  CuhistEngine *engine;
  EqualizerSettings settings;
  bool is_steadied; /* the steadied tables and the continuity are the last frame's */
  bool is_queued;   /* nothing has waited for the last frame, which is on this stream */
  void *stream;

  /* The back end's. */
  Storage tallies, tables, continuity;
  Storage steadied, last_steadied; /* they change places after each frame */
  bool tallies_are_zero;
};

/* At @depth bits, which need not be the format's own. */
static inline void
nominal_luma (const CuhistFormat *format, uint32_t depth, uint32_t *black, uint32_t *white)
{
  *black = format->limited_range ? 16u << (depth - 8) : 0;
  *white = format->limited_range ? 235u << (depth - 8) : (1u << depth) - 1;
}

bool cuhist_equalizer_settings_read (
    EqualizerSettings *settings, const CuhistEqualizerParams *params, CuhistError *error);
/* Whether the tables of one can be steadied towards those of the other. */
bool cuhist_equalizer_settings_match (const EqualizerSettings *a, const EqualizerSettings *b);

/* Fills in all but the memory, for a trimmed frame that has a picture. */
void cuhist_mapping_init (
    Mapping *mapping, const CuhistEqualizer *equalizer, const CuhistEqualization *equalization);
/* Finds what the crop of a trimmed @frame leaves. */
LumaPicture cuhist_luma_picture (const EqualizerSettings *settings, const CuhistFrame *frame);

/* Makes @storage hold @size bytes, as a back end keeps them. Growing loses the contents. */
typedef bool (*ReserveStorage) (Storage *storage, size_t size, CuhistError *error);
/* Gives @mapping all its memory but the tallies. */
bool cuhist_mapping_reserve (
    Mapping *mapping, CuhistEqualizer *equalizer, ReserveStorage reserve, CuhistError *error);
