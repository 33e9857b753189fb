/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes a schema for each variant of the signal, and keeps them in step with the settings. */

#include "method.h"

#include "base/errors.h"
#include "base/settings.h"
#include "result/admission.h"

typedef struct {
  guint number;
  Signal signal; /* yet to be corrected */
  Schema *schema;
} Variant;

static void
variant_clear (gpointer variant)
{
  schema_unref (((Variant *) variant)->schema);
}

static const Variant *
variant_at (const Method *method, guint index)
{
  return &g_array_index (method->variants, Variant, index);
}

/* While playing, needs that do not fit are refused, unless it is new settings that leave no room.
 * Those that @last met come first. */
static Schema *
add_variant (Method *method, gpointer element, Variant variant, const Schema *last,
    MethodChange change, GError **error)
{
  variant.schema = last && (change != NEW_SETTINGS || last->refused)
      ? schema_new_admitting (&variant.signal, method->settings, last->needs, method->needs, error)
      : schema_new (&variant.signal, method->settings, method->needs, error);
  const Schema *schema = variant.schema;
  if (!schema)
    return NULL;
  if (schema->refused && needs_have_kind (schema->refused, NEED_SUMS))
    post_warning (element,
        g_error_new_literal (GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, schema->refusal),
        "each frame has its own result instead");
  GST_DEBUG_OBJECT (element,
      "measuring %u channels in %u regions, with %u more channels for %u needs",
      schema->channels.n_shown, schema->regions.n_fixed,
      schema->channels.n_counted - schema->channels.n_shown, method->needs->len);
  g_array_append_val (method->variants, variant);
  return variant.schema;
}

static Method
method_of_settings (const GstStructure *settings, const Needs *needs)
{
  const Method method = {
    .variants = g_array_new (FALSE, FALSE, sizeof (Variant)),
    .settings = gst_structure_copy (settings),
    .needs = needs_new (),
    .publishing = {
      .attach_meta = SETTING (settings, "attach-meta", boolean),
      .post_messages = SETTING (settings, "post-messages", boolean),
      .interval = SETTING (settings, "interval", uint64),
      .message_counts = SETTING (settings, "message-counts", enum),
    },
    .step_x = SETTING (settings, "step-x", uint),
    .step_y = SETTING (settings, "step-y", uint),
    .frame_step = SETTING (settings, "frame-step", uint),
    .n_threads = SETTING (settings, "n-threads", uint),
    .field = SETTING (settings, "field", enum),
    .algorithm = SETTING (settings, "algorithm", enum),
  };
  g_array_set_clear_func (method.variants, variant_clear);
  if (method.publishing.attach_meta)
    needs_add_all (method.needs, needs);
  if (method.publishing.post_messages && method.publishing.interval > 0)
    needs_add (method.needs, (Need){ NEED_SUMS });
  return method;
}

gboolean
method_update (Method *method, gpointer element, MethodChange change, const Signal *from_caps,
    const GstStructure *settings, const Needs *needs, GError **error)
{
  Method next = method_of_settings (settings, needs);
  const guint n_kept = method->variants && change != NEW_CAPS ? method->variants->len : 0;
  gboolean made =
      add_variant (&next, element, (Variant){ AS_THE_CAPS_SAY, *from_caps },
          method->variants ? variant_at (method, 0)->schema : NULL, change, error) != NULL;
  for (guint i = 1; made && i < n_kept; i++) {
    const Variant *kept = variant_at (method, i);
    made = add_variant (&next, element, *kept, kept->schema, change, error) != NULL;
  }
  if (made)
    next.placements = placements_new (
        variant_at (&next, 0)->schema, method->placements, change != NEW_SETTINGS, error);
  made = next.placements != NULL;
  method_clear (made ? method : &next);
  if (made)
    *method = next;
  return made;
}

void
method_clear (Method *method)
{
  g_clear_pointer (&method->variants, g_array_unref);
  gst_clear_structure (&method->settings);
  g_clear_pointer (&method->needs, g_array_unref);
  g_clear_pointer (&method->placements, placements_free);
}

Schema *
method_schema_for (Method *method, gpointer element, const Frame *frame, GError **error)
{
  for (guint i = 0; i < method->variants->len; i++) {
    if (variant_at (method, i)->number == frame->variant)
      return variant_at (method, i)->schema;
  }
  return add_variant (method, element, (Variant){ frame->variant, *frame->signal },
      variant_at (method, 0)->schema, NEW_CAPS, error);
}
