/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* C has no such call, and trying printf's precisions in turn takes most of a record's time. */

#include "shortest.h"

#include <charconv>
#include <cmath>

char *
write_shortest (char *to, double number)
{
  /* As %.15g chooses. */
  const bool plain = std::fabs (number) >= 1e-4 && std::fabs (number) < 1e15;
  return std::to_chars (to, to + MAX_NUMBER_LENGTH, number,
      plain ? std::chars_format::fixed : std::chars_format::scientific)
      .ptr;
}
