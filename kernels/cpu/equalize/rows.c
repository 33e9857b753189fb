/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A loop for each layout of luma. */

#include "rows.h"

#include "cpu/simd.h"

PORTABLE uint32_t
load_slot (const uint8_t *slots, LumaLayout layout, size_t index)
{
  if (layout == LUMA_IN_BYTES)
    return slots[index];
  return layout == LUMA_IN_WORDS ? ((const uint16_t *) slots)[index]
                                 : ((const uint32_t *) slots)[index];
}

PORTABLE void
store_slot (uint8_t *slots, LumaLayout layout, size_t index, uint32_t slot)
{
  if (layout == LUMA_IN_BYTES)
    slots[index] = (uint8_t) slot;
  else if (layout == LUMA_IN_WORDS)
    ((uint16_t *) slots)[index] = (uint16_t) slot;
  else
    ((uint32_t *) slots)[index] = slot;
}

PORTABLE void
read_slots (
    const LumaPicture *picture, LumaLayout layout, Segment segment, uint16_t *restrict lumas)
{
  const uint8_t *slots = locate_slot (picture, layout, segment.x, segment.y);
  for (size_t i = 0; i < segment.pixels; i++)
    lumas[i] = (uint16_t) luma_of_slot (picture, layout, load_slot (slots, layout, i));
}

PORTABLE void
write_slots (const LumaPicture *picture, LumaLayout layout, Segment segment, const uint16_t *lumas,
    const uint16_t *values, uint8_t *restrict slots)
{
  for (size_t i = 0; i < segment.pixels; i++)
    store_slot (slots, layout, i,
        slot_with_luma (picture, layout, load_slot (slots, layout, i), lumas[i], values[i]));
}

/* Luma in the fields of 32-bit words, as in v210. Walking its groups saves a division for each. */
static bool
is_in_fields (const LumaPicture *picture)
{
  const CuhistComponent *c = &picture->readers[0].layout;
  return !picture->is_rgb && c->word_bytes == 4 && !c->big_endian && !c->saturates &&
      __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
}

/* Reads them into @lumas, or if that is NULL replaces them with @values. */
PORTABLE void
walk_fields (const LumaPicture *picture, Segment segment, uint16_t *lumas, const uint16_t *values)
{
  const Reader reader = picture->readers[0];
  const CuhistComponent *c = &reader.layout;
  const uint32_t first = picture->x + segment.x, top = picture->top;
  size_t group =
      segment.y * reader.row_bytes + (size_t) (first / c->group_samples) * c->group_bytes;
  for (uint32_t i = 0, k = first % c->group_samples; i < segment.pixels; i++) {
    uint8_t *at = (uint8_t *) reader.first_row + group + c->offset[k];
    uint32_t word;
    memcpy (&word, at, sizeof word);
    if (lumas) {
      lumas[i] = (uint16_t) (word >> c->shift[k] & top);
    } else {
      word = (word & ~(top << c->shift[k])) | (uint32_t) values[i] << c->shift[k];
      memcpy (at, &word, sizeof word);
    }
    if (++k == c->group_samples) {
      k = 0;
      group += c->group_bytes;
    }
  }
}

PORTABLE void
read_any (const LumaPicture *picture, Access access, Segment segment, uint16_t *restrict lumas)
{
  for (uint32_t i = 0; i < segment.pixels; i++)
    lumas[i] = (uint16_t) read_luma (picture, access, segment.x + i, segment.y);
}

PORTABLE void
write_any (const LumaPicture *picture, Access access, Segment segment, const uint16_t *lumas,
    const uint16_t *values)
{
  /* Stores to the frame may alias anything but a copy. */
  const LumaPicture copy = *picture;
  for (uint32_t i = 0; i < segment.pixels; i++)
    write_luma (&copy, access, segment.x + i, segment.y, lumas[i], values[i]);
}

VECTORISED (, cuhist_read_lumas, (const LumaPicture *picture, Segment segment, uint16_t *lumas),
    (picture, segment, lumas))
{
  if (picture->layout == LUMA_IN_BYTES)
    read_slots (picture, LUMA_IN_BYTES, segment, lumas);
  else if (picture->layout == LUMA_IN_WORDS)
    read_slots (picture, LUMA_IN_WORDS, segment, lumas);
  else if (picture->layout == LUMA_IN_RGBX)
    read_slots (picture, LUMA_IN_RGBX, segment, lumas);
  else if (picture->access == ACCESS_BYTES)
    read_any (picture, ACCESS_BYTES, segment, lumas);
  else if (picture->access == ACCESS_WORDS)
    read_any (picture, ACCESS_WORDS, segment, lumas);
  else if (is_in_fields (picture))
    walk_fields (picture, segment, lumas, NULL);
  else
    read_any (picture, ACCESS_ANY, segment, lumas);
}

VECTORISED (, cuhist_write_lumas,
    (const Mapping *mapping, Segment segment, const uint16_t *lumas, const uint16_t *values),
    (mapping, segment, lumas, values))
{
  const LumaPicture *picture = &mapping->picture;
  uint8_t *slots = picture->layout == LUMA_ANYWHERE
      ? NULL
      : locate_slot (picture, picture->layout, segment.x, segment.y);
  if (mapping->output)
    write_slots (picture, LUMA_IN_BYTES, segment, lumas, values,
        mapping->output + segment.y * mapping->output_stride + segment.x);
  else if (picture->layout == LUMA_IN_BYTES)
    write_slots (picture, LUMA_IN_BYTES, segment, lumas, values, slots);
  else if (picture->layout == LUMA_IN_WORDS)
    write_slots (picture, LUMA_IN_WORDS, segment, lumas, values, slots);
  else if (picture->layout == LUMA_IN_RGBX)
    write_slots (picture, LUMA_IN_RGBX, segment, lumas, values, slots);
  else if (picture->access == ACCESS_BYTES)
    write_any (picture, ACCESS_BYTES, segment, lumas, values);
  else if (picture->access == ACCESS_WORDS)
    write_any (picture, ACCESS_WORDS, segment, lumas, values);
  else if (is_in_fields (picture))
    walk_fields (picture, segment, NULL, values);
  else
    write_any (picture, ACCESS_ANY, segment, lumas, values);
}
