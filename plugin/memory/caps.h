/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kinds of memory that caps can name, and which of them the elements take. */

#pragma once

#include <gst/gst.h>

#define NVMM_FEATURE "memory:NVMM"

/* All that can be read, or with @to_paint all that can also be drawn on. */
GstCaps *memory_template_caps (gboolean to_paint);
/* Takes @caps, and leaves out memory that must be mapped to the host, unless that is all there is.
 * Such memory may turn out not to map, and upstream downloads it better than we would. */
GstCaps *memory_caps_prefer_ours (GstCaps *caps);

/* Whether the elements take this caps feature for memory. If not, the error says what to do. */
gboolean check_memory (const char *feature, GError **error);
/* What to put in front of us, to turn that memory into system memory. */
const char *memory_remedy (const char *feature);
