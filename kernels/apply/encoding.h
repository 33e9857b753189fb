/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns a panel's colours into a format's codes, once, so that no frame needs a matrix. */

#pragma once

#include "panel.h"

/* Fills the panel's coats in the scope's @paints. */
void cuhist_encode_panel (
    const CuhistFormat *format, const Panel *panel, const CuhistPanel *given, Paint *paints);
