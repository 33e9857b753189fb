/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes a schema for as many needs as fit, so that one need too many does not stop a pipeline. */

#pragma once

#include "schema.h"

/* As schema_new (), but needs that do not fit are the schema's refused ones. Those in @met, which
 * the last schema had, come first. */
Schema *schema_new_admitting (const Signal *from_caps, const GstStructure *settings,
    const Needs *met, const Needs *needs, GError **error);
