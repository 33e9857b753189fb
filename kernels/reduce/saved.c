/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns a result into bytes and back. Bytes may come from anywhere, so every place and size in them
 * is checked, and every sum that a reader relies on. */

#include <stdlib.h>

#include "result.h"

/* Past this, a double cannot count them. */
#define MOST_SAMPLES (UINT64_C (1) << 53)

/* Then come the places of the records, any places of the thumbnails, and the words. */
typedef struct {
  uint32_t version;
  uint32_t n_regions, n_channels;
  uint16_t wide, has_thumbnails;
  uint64_t n_words;
} Head;

typedef struct {
  size_t places, thumbnails, words;
} Sizes;

static Sizes
sizes_of (const Head *head)
{
  return (Sizes){ (size_t) head->n_regions * head->n_channels * sizeof (RecordPlace),
    head->has_thumbnails ? head->n_regions * sizeof (ThumbnailPlaces) : 0,
    head->n_words * (head->wide ? sizeof (uint64_t) : sizeof (uint32_t)) };
}

static size_t
whole_size (Sizes sizes)
{
  return sizeof (Head) + sizes.places + sizes.thumbnails + sizes.words;
}

static uint8_t *
put (uint8_t *to, const void *from, size_t size)
{
  return size ? (uint8_t *) memcpy (to, from, size) + size : to;
}

size_t
cuhist_result_save (const CuhistResult *result, void *bytes)
{
  const Head head = { CUHIST_VERSION, result->n_regions, result->plan->n_channels, result->wide,
    result->thumbnails != NULL, result->n_words };
  const Sizes sizes = sizes_of (&head);
  if (bytes) {
    uint8_t *to = put (bytes, &head, sizeof head);
    to = put (to, result->places, sizes.places);
    to = put (to, result->thumbnails, sizes.thumbnails);
    put (to, result->words.data, sizes.words);
  }
  return whole_size (sizes);
}

static bool
adds_up (const Record *record, uint32_t first, uint32_t n)
{
  Total sum = 0;
  for (uint32_t i = first; i < first + n; i++)
    sum += record_word (record, i);
  return sum == record_word (record, WORD_SAMPLES);
}

static bool
is_sound_record (const CuhistResult *result, uint32_t region, uint32_t channel)
{
  const RecordPlace place = result->places[region * result->plan->n_channels + channel];
  const Reduction *reduction = &result->plan->reductions[channel];
  if (place.answers == 0)
    return place.start == 0;
  if (place.answers >= 2 * CUHIST_ANSWER_TALLIES ||
      (uint64_t) place.start + probes_in_record (reduction, place.answers) > result->n_words)
    return false;

  const Record record = cuhist_result_record (result, region, channel);
  const uint64_t samples = record_word (&record, WORD_SAMPLES),
                 lowest = record_word (&record, WORD_LOWEST),
                 highest = record_word (&record, WORD_HIGHEST);
  if (samples > MOST_SAMPLES || lowest > reduction->n_tallies ||
      (samples > 0 && (lowest > highest || highest >= reduction->n_tallies)))
    return false;
  const RecordShape shape = shape_of_record (&record);
  if ((uint64_t) place.start + shape.n_probes + shape.n_bins + shape.n_tallies > result->n_words ||
      (shape.n_probes > WORD_CODES &&
          record_total (&record, WORD_CODES) > (Total) samples * highest))
    return false;
  if (!cuhist_record_has_tallies (&record))
    return true;
  return reduction->one_bin_per_tally
      ? adds_up (&record, shape.n_probes, shape.n_bins)
      : adds_up (&record, shape.n_probes + shape.n_bins, shape.n_tallies);
}

static bool
holds_cells (const CuhistResult *result, ThumbnailPlace place, uint32_t columns, uint32_t rows)
{
  return place.cells == columns * rows && (uint64_t) place.start + place.cells <= result->n_words;
}

static bool
are_sound_swatches (const CuhistResult *result, uint32_t region, const CuhistRegion *wanted)
{
  const ThumbnailPlace place = result->thumbnails[region].swatches;
  bool sound =
      place.cells == 0 || holds_cells (result, place, wanted->swatch_columns, wanted->swatch_rows);
  for (uint32_t i = 0; sound && i < place.cells; i++)
    sound = cuhist_result_swatches (result, region)[i] <= CUHIST_NO_SWATCH;
  return sound;
}

static bool
is_sound_thumbnail (const CuhistResult *result, uint32_t region, const CuhistRegion *wanted)
{
  const ThumbnailPlace place = result->thumbnails[region].means;
  if (place.cells == 0)
    return true;
  if (!holds_cells (result, place, wanted->thumbnail_columns, wanted->thumbnail_rows) ||
      place.channel != wanted->thumbnail_channel || place.channel >= result->plan->n_channels)
    return false;
  const uint32_t *words = (const uint32_t *) result->words.data + place.start;
  const uint64_t codes = result->plan->channels[place.channel].info.codes;
  bool sound = codes > 0;
  for (uint32_t i = 0; sound && i < place.cells; i++) {
    const uint32_t samples = words[i] & ((1u << CELL_SAMPLE_BITS) - 1);
    sound = words[i] >> CELL_SAMPLE_BITS <= samples * (codes - 1);
  }
  return sound;
}

static bool
not_a_result (CuhistError *error)
{
  return INVALID (error,
      "the bytes are not a result of this plan and these regions, as version %u of the library "
      "saves it",
      CUHIST_VERSION);
}

static bool
check_result (const CuhistResult *result, const CuhistRegion *regions, CuhistError *error)
{
  for (uint32_t region = 0; region < result->n_regions; region++) {
    CuhistRegion wanted = { 0 };
    if (regions && !READ_SIZED (&wanted, CuhistRegion, tallied_channels, regions, region, error))
      return false;
    bool sound = !result->thumbnails ||
        (is_sound_thumbnail (result, region, &wanted) &&
            are_sound_swatches (result, region, &wanted));
    for (uint32_t channel = 0; sound && channel < result->plan->n_channels; channel++)
      sound = is_sound_record (result, region, channel);
    if (!sound)
      return not_a_result (error);
  }
  return true;
}

static bool
read_head (Head *head, const CuhistPlan *plan, uint32_t n_regions, const void *bytes, size_t size)
{
  if (size < sizeof *head)
    return false;
  memcpy (head, bytes, sizeof *head);
  return head->version == CUHIST_VERSION && head->n_regions == n_regions &&
      n_regions <= CUHIST_MAX_REGIONS && head->n_channels == plan->n_channels &&
      head->n_words <= size && whole_size (sizes_of (head)) == size;
}

static bool
read_parts (CuhistResult *result, const Head *head, const uint8_t *from, CuhistError *error)
{
  const Sizes sizes = sizes_of (head);
  if (sizes.thumbnails && !(result->thumbnails = cuhist_allocate (sizes.thumbnails, error)))
    return false;
  put ((uint8_t *) result->places, from, sizes.places);
  put ((uint8_t *) result->thumbnails, from + sizes.places, sizes.thumbnails);
  put (result->words.data, from + sizes.places + sizes.thumbnails, sizes.words);
  result->n_words = head->n_words;
  return true;
}

CuhistResult *
cuhist_result_load (CuhistPlan *plan, const CuhistRegion *regions, uint32_t n_regions,
    const void *bytes, size_t size, CuhistError *error)
{
  Head head;
  if (!read_head (&head, plan, n_regions, bytes, size)) {
    not_a_result (error);
    return NULL;
  }
  CuhistResult *result = cuhist_result_new (plan, n_regions, head.wide, head.n_words, error);
  if (result && read_parts (result, &head, (const uint8_t *) bytes + sizeof head, error) &&
      check_result (result, regions, error))
    return result;
  cuhist_result_free (result);
  return NULL;
}
