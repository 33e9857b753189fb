/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Checks a joint channel's axes, and writes the maps from their codes to its cells. The axes are
 * the channels of a plan of their own, which is never counted. */

#include "format.h"
#include "plan.h"

#define JOINT_WORDS (sizeof (Joint) / sizeof (uint32_t))

static const char *
wanted_fault (const CuhistChannel *wanted)
{
  if (!wanted->axes || wanted->n_axes < 2 || wanted->n_axes > CUHIST_MAX_AXES)
    return "a joint channel must have two or three axes";
  if (wanted->bins || wanted->edges || wanted->lower != 0 || wanted->upper != 0)
    return "a joint channel has no bins or range but those of its axes";
  for (const CuhistChannel *axis = wanted->axes; axis < wanted->axes + wanted->n_axes; axis++) {
    if (axis->source != CUHIST_SOURCE_STORED && !cuhist_source_name (axis->source))
      return "each axis must be stored, or from a source that has a name";
  }
  return NULL;
}

static bool
stand_together (const CuhistComponent *a, const CuhistComponent *b)
{
  return a->log2_x == b->log2_x && a->log2_y == b->log2_y && a->x_phase == b->x_phase &&
      a->y_phase == b->y_phase;
}

/* Finds the component whose samples are walked. False unless each axis has a sample for each. */
static bool
find_grid (const CuhistPlan *axes, uint32_t *grid)
{
  const CuhistComponent *c = axes->format.components;
  const PlanChannel *const end = axes->channels + axes->n_channels;
  if (cuhist_format_find_cell_end (&axes->format, grid))
    return true;
  const bool has_color = !cuhist_format_lacks_color (&axes->format);
  bool together = true, of_pixels = has_color;
  *grid = axes->channels->component;
  for (const PlanChannel *axis = axes->channels; axis < end; axis++) {
    const CuhistComponent *own = &c[axis->component];
    together &= stand_together (own, &c[*grid]);
    of_pixels = of_pixels && (stand_together (own, &c[0]) || stand_together (own, &c[1]));
  }
  *grid = together ? *grid : 0;
  return together || of_pixels;
}

/* Which of a pixel's three colours @axis is, if it is of this @kind; else 3 or more. */
static uint32_t
color_of (const PlanChannel *axis, PassKind kind)
{
  return axis->kind != kind ? 3 : kind == PASS_CODES ? axis->component : axis->table;
}

static bool
are_colors (const CuhistPlan *axes, PassKind kind)
{
  uint32_t seen = 0;
  for (uint32_t i = 0; i < axes->n_channels; i++) {
    const uint32_t color = color_of (&axes->channels[i], kind);
    if (color >= 3 || seen >> color & 1)
      return false;
    seen |= 1u << color;
  }
  return true;
}

static void
describe_walk (PlanChannel *channel)
{
  const CuhistPlan *axes = channel->axes;
  /* As a Formula's. */
  const uint32_t color_cost = 16, axis_cost = 30;
  const bool of_pixels = !cuhist_format_lacks_color (&axes->format) &&
      stand_together (&axes->format.components[channel->component], axes->format.components);
  channel->kind = PASS_JOINT;
  if (are_colors (axes, PASS_HSV))
    channel->kind = PASS_HSV_JOINT;
  else if (are_colors (axes, PASS_RGB))
    channel->kind = PASS_RGB_JOINT;
  else if (of_pixels && are_colors (axes, PASS_CODES))
    channel->kind = PASS_STORED_JOINT;
  if (channel->kind != PASS_JOINT)
    channel->component = 0;
  channel->formula = (Formula){
    .cost = channel->kind == PASS_JOINT ? axis_cost * axes->n_channels : color_cost,
    .reads_history = axes->planes_to_keep != 0,
    .reads_neighbors = axes->reads_neighbors,
  };
  channel->planes = axes->planes_read;
  for (int i = 0; channel->kind != PASS_JOINT && i < 3; i++)
    channel->planes |= 1u << axes->format.components[i].plane;
}

bool
cuhist_resolve_joint (const CuhistFormat *format, CuhistChannel *wanted, const char *name,
    PlanChannel *channel, CuhistError *error)
{
  const char *fault = wanted_fault (wanted);
  if (fault)
    return INVALID (error, "channel %s: %s", name, fault);
  if (!(channel->axes = cuhist_plan_new (format, wanted->axes, wanted->n_axes, error)))
    return false;
  uint64_t cells = 1;
  for (uint32_t i = 0; i < wanted->n_axes; i++) {
    if (channel->axes->channels[i].info.codes == 0)
      return INVALID (error, "channel %s: each axis must be of integers of up to 16 bits", name);
    cells *= channel->axes->channels[i].info.bins;
  }
  if (cells > CUHIST_MAX_BINS)
    return INVALID (error, "channel %s: its axes' bins make %llu cells, and at most %d are allowed",
        name, (unsigned long long) cells, CUHIST_MAX_BINS);
  if (!find_grid (channel->axes, &channel->component))
    return INVALID (error, "channel %s: its axes' samples stand at different pixels", name);
  describe_walk (channel);
  wanted->upper = wanted->bins = (uint32_t) cells;
  return true;
}

/* Returns whether its scale gives the same bins. */
static bool
write_map (const CuhistPlan *axes, const PlanChannel *axis, JointAxis *made, uint32_t *map)
{
  const CuhistChannelInfo *info = &axis->info;
  made->scale = (uint32_t) divide_up ((uint64_t) info->bins << SCALE_BITS, info->codes);
  bool is_even = true;
  for (uint32_t code = 0; code < info->codes; code++) {
    const uint32_t bin =
        axes->count_of_tally[info->tally_offset + code] - (uint32_t) info->count_offset;
    map[code] = bin < info->bins ? bin * made->stride : OUTSIDE_CELLS;
    is_even &= bin < info->bins && bin == code * made->scale >> SCALE_BITS;
  }
  return is_even;
}

bool
cuhist_plan_add_joint (CuhistPlan *plan, PlanChannel *channel, CuhistError *error)
{
  const CuhistPlan *axes = channel->axes;
  const size_t first = plan->joints_size / sizeof (uint32_t), maps = first + JOINT_WORDS;
  plan->joints_size = (maps + axes->n_tallies) * sizeof (uint32_t);
  if (!cuhist_extend (&plan->joints, plan->joints_size, error))
    return false;
  uint32_t *words = plan->joints.data, stride = channel->info.bins;
  Joint joint = { .outside = channel->info.bins + CUHIST_ABOVE, .is_even = true };
  for (uint32_t i = 0; i < axes->n_channels; i++) {
    const PlanChannel *axis = &axes->channels[i];
    JointAxis *made = &joint.axes[channel->kind == PASS_JOINT ? i : color_of (axis, axis->kind)];
    stride /= axis->info.bins;
    *made = (JointAxis){ stride, 0, (uint32_t) (maps + axis->info.tally_offset),
      (uint8_t) axis->kind, (uint8_t) axis->component, (uint8_t) axis->table };
    joint.is_even &= write_map (axes, axis, made, words + made->map);
  }
  memcpy (words + first, &joint, sizeof joint);
  channel->joint_offset = (uint32_t) first;
  return true;
}

const CuhistChannelInfo *
cuhist_plan_axis (const CuhistPlan *plan, uint32_t channel, uint32_t axis)
{
  const CuhistPlan *axes = channel < plan->n_channels ? plan->channels[channel].axes : NULL;
  return axes ? cuhist_plan_channel (axes, axis) : NULL;
}
