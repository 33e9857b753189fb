/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Writes a double with as few digits as read back to the same number, in every locale. */

#pragma once

#define MAX_NUMBER_LENGTH 32

#ifdef __cplusplus
extern "C"
#endif
    /* @number is finite. Returns the end of its text. */
    char *
    write_shortest (char *to, double number);
