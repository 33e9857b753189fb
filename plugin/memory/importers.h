/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The table of importers. Its rows are in meson.build. */

#pragma once

#include "import.h"

/* The first that claims the buffer. The last claims any. */
const Importer *importer_for (Import *import);
/* All that can be read, or with @to_paint all that can also be drawn on. */
GstCaps *importers_caps (gboolean to_paint);
