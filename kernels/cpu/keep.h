/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Copies frames into their histories. */

#pragma once

#include "request/work.h"

/* Copies what is kept of @input's frame from the row of @span's number @from up to that of @to.
 * The span's first and last rows take with them all that lies above and below. */
void cuhist_keep_rows (
    const Work *work, const WorkInput *input, const Span *span, uint32_t from, uint32_t to);

/* Lays the history out for @input's frame, which loses what it held. */
bool cuhist_prepare_history (const Work *work, const WorkInput *input, CuhistError *error);
/* Then copies slice @slice of @n_slices of the frame. */
void cuhist_keep_slice (const WorkInput *input, uint32_t slice, uint32_t n_slices);
