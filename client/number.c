/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads a field of any numeric type. */

#include <math.h>

#include "private.h"

gboolean
histogram_read_number (const GstStructure *fields, const char *name, gdouble *number)
{
  const GValue *value = gst_structure_get_value (fields, name);
  GValue converted = G_VALUE_INIT;
  *number = NAN;
  if (value && g_value_transform (value, g_value_init (&converted, G_TYPE_DOUBLE)))
    *number = g_value_get_double (&converted);
  else if (value)
    g_warning ("The field \"%s\" is not a number", name);
  return value != NULL;
}
