/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Groups a plan's channels into as few walks over the frame as their layouts allow. */

#include "common.h"
#include "format.h"
#include "plan.h"

/* A component's sample i is field first + i * spacing. */
typedef struct {
  Packing packing;
  uint32_t first, spacing;
} FieldLayout;

static bool
find_packing (const CuhistComponent *c, Packing *packing)
{
  if (c->word_bytes == 1 && c->depth == 8)
    *packing = PACKING_8;
  else if (c->word_bytes == 2)
    *packing = PACKING_16;
  else if (c->word_bytes == 4 && c->depth == 10 && !c->big_endian)
    *packing = PACKING_3X10;
  else
    return false;
  return c->type == CUHIST_TYPE_UNSIGNED && c->group_bytes % c->word_bytes == 0;
}

static bool
find_field_layout (const CuhistComponent *c, FieldLayout *layout)
{
  if (!find_packing (c, &layout->packing))
    return false;
  bool three_to_a_word = layout->packing == PACKING_3X10;
  uint32_t word_fields = three_to_a_word ? 3 : 1;
  uint32_t group_fields = c->group_bytes / c->word_bytes * word_fields;
  layout->spacing = group_fields / c->group_samples;
  if (group_fields % c->group_samples || layout->spacing > MAX_PERIOD)
    return false;

  for (uint32_t k = 0; k < c->group_samples; k++) {
    if (c->offset[k] % c->word_bytes ||
        (three_to_a_word ? c->shift[k] % 10 != 0 : c->shift[k] != c->shift[0]))
      return false;
    uint32_t field =
        c->offset[k] / c->word_bytes * word_fields + (three_to_a_word ? c->shift[k] / 10 : 0);
    if (k == 0)
      layout->first = field;
    if (field != layout->first + k * layout->spacing)
      return false;
  }
  return layout->first < layout->spacing;
}

static Table *
add_table (Pass *pass, uint32_t index, const PlanChannel *channel)
{
  pass->widest = MAX (pass->widest, channel->n_tallies);
  pass->tables[index] = (Table){
    .size = channel->n_tallies,
    .tally_offset = (uint32_t) channel->info.tally_offset,
    .count_offset = (uint32_t) channel->info.count_offset,
    .rank = pass->n_tables++,
    .component = (uint8_t) channel->component,
    .one_bin_per_tally = channel->one_bin_per_tally,
  };
  return &pass->tables[index];
}

static PassKind
kind_of (const PlanChannel *channel, uint32_t *table)
{
  *table = 0;
  switch (channel->source) {
    case CUHIST_SOURCE_RED:
    case CUHIST_SOURCE_GREEN:
    case CUHIST_SOURCE_BLUE:
      *table = channel->source - CUHIST_SOURCE_RED;
      return PASS_RGB;
    case CUHIST_SOURCE_MAX_RGB:
      *table = TABLE_MAX_RGB;
      return PASS_RGB;
    case CUHIST_SOURCE_LUMA:
    case CUHIST_SOURCE_CB:
    case CUHIST_SOURCE_CR:
      *table = channel->source - CUHIST_SOURCE_LUMA;
      return PASS_YUV;
    case CUHIST_SOURCE_SATURATION:
    case CUHIST_SOURCE_HUE:
    case CUHIST_SOURCE_UV:
      *table = TABLE_SATURATION + channel->source - CUHIST_SOURCE_SATURATION;
      return PASS_CHROMA;
    case CUHIST_SOURCE_DIFFERENCE:
      return PASS_DIFFERENCE;
    default:
      return channel->info.codes ? PASS_CODES : PASS_BINS;
  }
}

static void
add_general (PassList *list, const PlanChannel *channel)
{
  uint32_t table;
  PassKind kind = kind_of (channel, &table);
  Pass *pass = list->passes, *end = pass + list->n_passes;
  while (pass < end && (pass->kind != kind || pass->tables[table].size))
    pass++;
  if (pass == end) {
    list->n_passes++;
    *pass = (Pass){
      .kind = kind, .component = (uint8_t) channel->component, .edge_offset = channel->edge_offset
    };
  }
  add_table (pass, table, channel);
}

static bool
shares_rows (const CuhistComponent *a, const CuhistComponent *b)
{
  return a->plane == b->plane && a->log2_y == b->log2_y && a->y_phase == b->y_phase &&
      a->mosaic == b->mosaic && a->word_bytes == b->word_bytes && a->depth == b->depth &&
      a->big_endian == b->big_endian && (a->word_bytes != 2 || a->shift[0] == b->shift[0]);
}

static bool
has_room (const Pass *pass, const FieldLayout *layout)
{
  bool room = pass->kind == PASS_PACKED && (pass->period == 3) == (layout->spacing == 3);
  for (uint32_t place = layout->first; room && place < pass->period; place += layout->spacing)
    room = pass->table_at[place] == NO_TABLE;
  return room;
}

static void
add_packed (PassList *list, const CuhistFormat *format, const PlanChannel *channel)
{
  const CuhistComponent *component = &format->components[channel->component];
  FieldLayout layout = { 0 };
  if (channel->source != CUHIST_SOURCE_STORED || !find_field_layout (component, &layout)) {
    add_general (list, channel);
    return;
  }

  Pass *pass = list->passes, *end = pass + list->n_passes;
  while (pass < end &&
      !(has_room (pass, &layout) && shares_rows (&format->components[pass->component], component)))
    pass++;
  if (pass == end) {
    list->n_passes++;
    *pass = (Pass){
      .kind = PASS_PACKED,
      .component = (uint8_t) channel->component,
      .packing = layout.packing,
      .period = layout.spacing == 3 ? 3 : 4,
      .table_at = { NO_TABLE, NO_TABLE, NO_TABLE, NO_TABLE },
    };
  }
  for (uint32_t place = layout.first; place < pass->period; place += layout.spacing)
    pass->table_at[place] = pass->n_tables;
  Table *table = add_table (pass, pass->n_tables, channel);
  table->first_field = (uint8_t) layout.first;
  table->field_spacing = (uint8_t) layout.spacing;
}

static uint32_t
planes_of (const CuhistFormat *format, const PlanChannel *channel)
{
  const CuhistComponent *c = format->components;
  bool one_component = channel->source == CUHIST_SOURCE_STORED ||
      (channel->source == CUHIST_SOURCE_DIFFERENCE && format->model != CUHIST_MODEL_RGB);
  if (one_component)
    return 1u << c[channel->component].plane;
  return 1u << c[0].plane | 1u << c[1].plane | 1u << c[2].plane;
}

void
cuhist_plan_passes (CuhistPlan *plan)
{
  for (uint32_t i = 0; i < plan->n_channels; i++) {
    const PlanChannel *channel = &plan->channels[i];
    add_general (&plan->general, channel);
    add_packed (&plan->packed, &plan->format, channel);
    plan->planes_read |= planes_of (&plan->format, channel);
    if (channel->source == CUHIST_SOURCE_DIFFERENCE)
      plan->planes_to_keep |= planes_of (&plan->format, channel);
  }
}
