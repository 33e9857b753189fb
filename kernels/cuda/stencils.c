/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Redraws shapes in the order that each pass reads samples, and remembers where they are. */

#include "stencils.h"

#include <search.h>
#include <stdlib.h>

/* Room doubles each time that it runs out, up to this or to twice what one request needs. */
#define ROOMY_WORDS (16u << 20)

/* A component's samples in a row: sample i has bit first + i * spacing. */
typedef struct {
  uint8_t log2_x, x_phase, first, spacing;
} Comb;

/* These are compared byte by byte, and have no padding. */
typedef struct {
  uint64_t serial;
  Comb combs[MAX_TABLES]; /* of spacing 0 past the last */
  uint32_t log2_y, y_phase;
} Key;

typedef struct {
  Key key;
  Stencil stencil;
} Entry;

static int
compare_keys (const void *a, const void *b)
{
  return memcmp (a, b, sizeof (Key));
}

static Key
pixel_key (const CuhistShape *shape)
{
  return (Key){ shape->serial, { { .spacing = 1 } } };
}

static Key
pass_key (const CuhistShape *shape, const CuhistFormat *format, const Pass *pass)
{
  const CuhistComponent *c = &format->components[pass->component];
  Key key = { shape->serial, { { c->log2_x, c->x_phase, 0, 1 } }, c->log2_y, c->y_phase };
  for (uint32_t i = 0; pass->kind == PASS_PACKED && i < pass->n_tables; i++) {
    const Table *table = &pass->tables[i];
    c = &format->components[table->component];
    key.combs[i] = (Comb){ c->log2_x, c->x_phase, table->first_slot, table->slot_spacing };
  }
  return key;
}

static uint32_t
samples_before_column (const Comb *comb, uint32_t x)
{
  return (uint32_t) samples_before (x, comb->log2_x, comb->x_phase);
}

static Box
bounds_under (const Key *key, const Box *pixels)
{
  Box bounds = { UINT32_MAX, 0, (uint32_t) samples_before (pixels->y0, key->log2_y, key->y_phase),
    (uint32_t) samples_before (pixels->y1, key->log2_y, key->y_phase) };
  for (const Comb *comb = key->combs; comb < key->combs + MAX_TABLES && comb->spacing; comb++) {
    bounds.x0 = MIN (bounds.x0, samples_before_column (comb, pixels->x0) * comb->spacing);
    bounds.x1 = MAX (bounds.x1, samples_before_column (comb, pixels->x1) * comb->spacing);
  }
  return bounds;
}

/* @stencil's words start at @words, and are zero. */
static void
draw_row (const CuhistShape *shape, const Comb *comb, uint32_t pixel_y, const Stencil *stencil,
    uint32_t y, uint32_t *words)
{
  const Box *pixels = &shape->stencil.bounds;
  const uint32_t end = samples_before_column (comb, pixels->x1);
  for (uint32_t i = samples_before_column (comb, pixels->x0); i < end; i++) {
    const uint32_t pixel_x = (i << comb->log2_x) + comb->x_phase,
                   x = comb->first + i * comb->spacing,
                   bit = *shape_word (shape, pixel_x, pixel_y) >> pixel_x % STENCIL_BITS & 1;
    words[stencil_index (stencil->rows, (int32_t) x, y)] |= bit << x % STENCIL_BITS;
  }
}

static void
draw (const CuhistShape *shape, const Key *key, Box bounds, uint32_t *words)
{
  const Stencil stencil = stencil_over (bounds, 0);
  const Key of_pixels = pixel_key (shape);
  const size_t size = stencil_words (&stencil) * sizeof *words;
  if (compare_keys (key, &of_pixels) == 0) {
    memcpy (words, shape->words, size);
    return;
  }
  memset (words, 0, size);
  for (uint32_t y = bounds.y0; y < bounds.y1; y++) {
    for (const Comb *comb = key->combs; comb < key->combs + MAX_TABLES && comb->spacing; comb++)
      draw_row (shape, comb, (y << key->log2_y) + key->y_phase, &stencil, y, words);
  }
}

static bool
add (
    Stencils *stencils, const CuhistShape *shape, const Key *key, Stencil *made, CuhistError *error)
{
  *made = stencil_over (bounds_under (key, &shape->stencil.bounds), (uint32_t) stencils->n_placed);
  const size_t n_waiting = stencils->n_placed - stencils->n_uploaded, n = stencil_words (made);
  if (stencils->n_placed + n > UINT32_MAX / 2)
    return INVALID (error, "the request's shapes would take more than 8 GiB on the device");
  if (!cuhist_extend (&stencils->waiting, (n_waiting + n) * sizeof (uint32_t), error))
    return false;
  Entry *entry = cuhist_allocate (sizeof *entry, error);
  if (!entry)
    return false;
  *entry = (Entry){ *key, *made };
  if (!tsearch (entry, &stencils->known, compare_keys)) {
    free (entry);
    return FAIL (error, CUHIST_ERROR_NO_MEMORY, "out of memory for a shape");
  }
  draw (shape, key, made->bounds, (uint32_t *) stencils->waiting.data + n_waiting);
  stencils->n_placed += n;
  return true;
}

static bool
find (Stencils *stencils, const CuhistShape *shape, Key key, Stencil *found, CuhistError *error)
{
  Entry **entry = tfind (&key, &stencils->known, compare_keys);
  if (entry)
    *found = (*entry)->stencil;
  return entry || add (stencils, shape, &key, found, error);
}

static bool
find_all (Stencils *stencils, const Work *work, CuhistError *error)
{
  for (uint32_t i = 0; i < work->n_spans; i++) {
    const CuhistShape *shape = work->regions[work->spans[i].region].shape;
    const Pass *pass = &work->passes->passes[work->spans[i].pass];
    Stencil stencil = { 0 };
    if (shape &&
        !find (
            stencils, shape, pass_key (shape, &work->outline.plan->format, pass), &stencil, error))
      return false;
    ((StencilRows *) stencils->span_rows.data)[i] = stencil.rows;
  }
  for (uint32_t i = 0; i < work->n_thumbnails; i++) {
    const CuhistShape *shape = work->regions[work->thumbnails[i].region].shape;
    Stencil *stencil = (Stencil *) stencils->thumbnail_stencils.data + i;
    *stencil = (Stencil){ 0 };
    if (shape && !find (stencils, shape, pixel_key (shape), stencil, error))
      return false;
  }
  return true;
}

static void
forget (Stencils *stencils)
{
  tdestroy (stencils->known, free);
  stencils->known = NULL;
  stencils->n_placed = stencils->n_uploaded = 0;
}

bool
cuhist_stencils_place (Stencils *stencils, const Work *work, CuhistError *error)
{
  const bool was_empty = stencils->n_placed == 0;
  if (!cuhist_extend (&stencils->span_rows, work->n_spans * sizeof (StencilRows), error) ||
      !cuhist_extend (&stencils->thumbnail_stencils, work->n_thumbnails * sizeof (Stencil), error))
    return false;
  bool found = find_all (stencils, work, error);
  if (found && stencils->n_placed <= stencils->capacity)
    return true;
  if (!was_empty) {
    forget (stencils);
    found = find_all (stencils, work, error);
  }
  if (found)
    stencils->capacity = MAX (2 * stencils->n_placed, MIN (2 * stencils->capacity, ROOMY_WORDS));
  else
    forget (stencils);
  return found;
}

bool
cuhist_stencils_upload (Stencils *stencils, CUstream stream, CuhistError *error)
{
  const size_t word = sizeof (uint32_t), first = stencils->n_uploaded;
  if (first == stencils->n_placed)
    return true;
  /* Freeing waits for any launch that reads the forgotten ones. */
  if (first == 0)
    cuhist_device_release (&stencils->storage);
  /* The next request may be on another stream. */
  if (!cuhist_device_reserve (&stencils->storage, stencils->capacity * word, error) ||
      !DRIVER (error, upload, stencils->storage.address + first * word, stencils->waiting.data,
          (stencils->n_placed - first) * word, stream) ||
      !DRIVER (error, stream_synchronize, stream))
    return false;
  stencils->n_uploaded = stencils->n_placed;
  free (stencils->waiting.data);
  stencils->waiting = (HostBuffer){ 0 };
  return true;
}

void
cuhist_stencils_release (Stencils *stencils)
{
  forget (stencils);
  cuhist_device_release (&stencils->storage);
  free (stencils->waiting.data);
  free (stencils->span_rows.data);
  free (stencils->thumbnail_stencils.data);
}
