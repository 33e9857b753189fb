/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Groups a plan's channels into as few walks over the frame as their layouts allow. */

#include "base/common.h"
#include "format.h"
#include "plan.h"

/* A component's sample i is slot first + i * spacing. */
typedef struct {
  Packing packing;
  uint32_t first, spacing;
} SlotLayout;

static bool
find_packing (const CuhistComponent *c, Packing *packing)
{
  if (c->word_bytes == 1 && c->depth == 8)
    *packing = PACKING_8;
  else if (c->word_bytes == 2)
    *packing = PACKING_16;
  else if (c->word_bytes == 4 && c->depth == 10 && !c->big_endian && !c->saturates)
    *packing = PACKING_3X10;
  else
    return false;
  return c->type == CUHIST_TYPE_UNSIGNED && c->group_bytes % c->word_bytes == 0;
}

static bool
find_slot_layout (const CuhistComponent *c, SlotLayout *layout)
{
  if (!find_packing (c, &layout->packing))
    return false;
  bool three_to_a_word = layout->packing == PACKING_3X10;
  uint32_t word_slots = three_to_a_word ? 3 : 1;
  uint32_t group_slots = c->group_bytes / c->word_bytes * word_slots;
  layout->spacing = group_slots / c->group_samples;
  if (group_slots % c->group_samples || layout->spacing > MAX_PERIOD)
    return false;

  for (uint32_t k = 0; k < c->group_samples; k++) {
    if (c->offset[k] % c->word_bytes ||
        (three_to_a_word ? c->shift[k] % 10 != 0 : c->shift[k] != c->shift[0]))
      return false;
    uint32_t slot =
        c->offset[k] / c->word_bytes * word_slots + (three_to_a_word ? c->shift[k] / 10 : 0);
    if (k == 0)
      layout->first = slot;
    if (slot != layout->first + k * layout->spacing)
      return false;
  }
  return layout->first < layout->spacing;
}

static Table
table_of (const PlanChannel *channel)
{
  return (Table){
    .size = channel->n_tallies,
    .tally_offset = (uint32_t) channel->info.tally_offset,
    .count_offset = (uint32_t) channel->info.count_offset,
    .component = (uint8_t) channel->component,
    .channel = (uint8_t) channel->index,
    .one_bin_per_tally = channel->one_bin_per_tally,
  };
}

static Table *
add_table (Pass *pass, uint32_t index, const PlanChannel *channel)
{
  pass->widest = MAX (pass->widest, channel->n_tallies << (pass->kind == PASS_UNCLIPPED));
  pass->wanted |= 1u << index;
  pass->channels |= 1u << channel->index;
  pass->tables[index] = table_of (channel);
  pass->tables[index].rank = pass->n_tables++;
  return &pass->tables[index];
}

static void
add_general (PassList *list, const PlanChannel *channel)
{
  Pass *pass = list->passes, *end = pass + list->n_passes;
  while (pass < end &&
      (pass->kind != channel->kind || pass->component != channel->component ||
          pass->tables[channel->table].size))
    pass++;
  if (pass == end) {
    list->n_passes++;
    *pass = (Pass){
      .kind = channel->kind,
      .component = (uint8_t) channel->component,
      .reads_history = channel->formula.reads_history,
      .cost = (uint8_t) channel->formula.cost,
      .edge_offset = channel->axes ? channel->joint_offset : channel->edge_offset,
    };
  }
  add_table (pass, channel->table, channel);
}

static bool
has_like_slots (const CuhistComponent *a, const CuhistComponent *b)
{
  return a->word_bytes == b->word_bytes && a->depth == b->depth && a->saturates == b->saturates &&
      a->big_endian == b->big_endian && (a->word_bytes != 2 || a->shift[0] == b->shift[0]);
}

static bool
shares_rows (const CuhistComponent *a, const CuhistComponent *b)
{
  return a->plane == b->plane && a->log2_y == b->log2_y && a->y_phase == b->y_phase &&
      a->mosaic == b->mosaic && has_like_slots (a, b);
}

static bool
has_room (const Pass *pass, const SlotLayout *layout, bool reads_history)
{
  bool room = pass->kind == PASS_PACKED && (pass->period == 3) == (layout->spacing == 3) &&
      pass->reads_history == reads_history;
  for (uint32_t place = layout->first; room && place < pass->period; place += layout->spacing)
    room = pass->table_at[place] == NO_TABLE;
  return room;
}

static void
add_packed (PassList *list, const CuhistFormat *format, const PlanChannel *channel)
{
  const CuhistComponent *component = &format->components[channel->component];
  SlotLayout layout = { 0 };
  const bool is_difference = channel->kind == PASS_DIFFERENCE && format->model != CUHIST_MODEL_RGB;
  if ((channel->kind != PASS_CODES && !is_difference) || !find_slot_layout (component, &layout)) {
    add_general (list, channel);
    return;
  }

  Pass *pass = list->passes, *end = pass + list->n_passes;
  while (pass < end &&
      !(has_room (pass, &layout, is_difference) &&
          shares_rows (&format->components[pass->component], component)))
    pass++;
  if (pass == end) {
    list->n_passes++;
    *pass = (Pass){
      .kind = PASS_PACKED,
      .component = (uint8_t) channel->component,
      .packing = layout.packing,
      .period = layout.spacing == 3 ? 3 : 4,
      .table_at = { NO_TABLE, NO_TABLE, NO_TABLE, NO_TABLE },
      .reads_history = is_difference,
      .cost = is_difference ? 2 : 1,
    };
  }
  for (uint32_t place = layout.first; place < pass->period; place += layout.spacing)
    pass->table_at[place] = pass->n_tables;
  Table *table = add_table (pass, pass->n_tables, channel);
  table->first_slot = (uint8_t) layout.first;
  table->slot_spacing = (uint8_t) layout.spacing;
}

/* Whether @channel has the samples of the unclipped table @color, for every pixel. */
static bool
can_ride (const CuhistPlan *plan, const PlanChannel *channel, uint32_t color)
{
  if (channel->kind == PASS_RGB)
    return channel->table == color;
  return channel->kind == PASS_CODES && channel->component == color &&
      channel->info.codes == plan->clipping.codes &&
      (plan->clipping.of_cells || plan->matrix.from_rgb);
}

static void
find_riders (const CuhistPlan *plan, PassList *list)
{
  while (list->carrier < list->n_passes && list->passes[list->carrier].kind != PASS_UNCLIPPED)
    list->carrier++;
  for (uint32_t i = 0; list->carrier < list->n_passes && i < MAX_TABLES; i++) {
    const PlanChannel *channel = plan->channels, *end = channel + plan->n_channels;
    while (channel < end && !can_ride (plan, channel, i))
      channel++;
    if (channel == end || list->passes[list->carrier].tables[i].size == 0)
      continue;
    list->riders[i] = table_of (channel);
    list->rider_channels |= 1u << channel->index;
  }
}

/* Where @color comes among the colours of a pixel, in order of address; MAX_PERIOD if they are
 * neither in a plane each, nor side by side, nor two to each row of a cell. */
static uint32_t
place_of_color (const CuhistPlan *plan, const SlotLayout *layouts, uint32_t color)
{
  const CuhistComponent *c = plan->format.components;
  const uint32_t spacing = layouts[0].spacing;
  if (layouts[color].spacing != spacing || !has_like_slots (&c[color], c) ||
      plan->clipping.of_cells != (spacing == 2) || c[color].mosaic != (spacing == 2))
    return MAX_PERIOD;
  if (spacing == 1)
    return color;
  if (c[color].plane != c->plane)
    return MAX_PERIOD;
  if (spacing == 2)
    return 2 * c[color].y_phase + layouts[color].first;
  return layouts[color].first - MIN (layouts[0].first, MIN (layouts[1].first, layouts[2].first));
}

/* Lets an unclipped pass that has all the colours read them as slots, if they are stored so. */
static void
pack_colors (const CuhistPlan *plan, Pass *pass)
{
  const uint32_t n = colors_of (&plan->clipping);
  SlotLayout layouts[MAX_TABLES] = { { 0 } };
  uint32_t places = 0;
  bool packed = pass->n_tables == n && (plan->clipping.of_cells || plan->matrix.from_rgb);
  for (uint32_t i = 0; packed && i < n; i++)
    packed = find_slot_layout (&plan->format.components[i], &layouts[i]);
  for (uint32_t i = 0; packed && i < n; i++)
    places |= 1u << place_of_color (plan, layouts, i);
  if (places != (1u << n) - 1)
    return;

  pass->packing = layouts[0].packing;
  pass->period = (uint8_t) layouts[0].spacing;
  for (uint32_t i = 0; i < n; i++) {
    pass->table_at[place_of_color (plan, layouts, i)] = (uint8_t) i;
    pass->tables[i].component = (uint8_t) i;
    pass->tables[i].first_slot = (uint8_t) layouts[i].first;
    pass->tables[i].slot_spacing = pass->period;
  }
}

void
cuhist_plan_passes (CuhistPlan *plan)
{
  for (uint32_t i = 0; i < plan->n_channels; i++) {
    const PlanChannel *channel = &plan->channels[i];
    add_general (&plan->general, channel);
    add_packed (&plan->packed, &plan->format, channel);
    plan->planes_read |= channel->planes;
    plan->kinds |= 1u << channel->kind;
    plan->reads_neighbors |= channel->formula.reads_neighbors;
    if (channel->formula.reads_history)
      plan->planes_to_keep |= channel->planes;
  }
  find_riders (plan, &plan->general);
  find_riders (plan, &plan->packed);
  if (plan->packed.carrier < plan->packed.n_passes)
    pack_colors (plan, &plan->packed.passes[plan->packed.carrier]);
}
