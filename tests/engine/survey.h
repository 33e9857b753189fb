/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Random plans with questions, kept beside what they were made from for the oracle to read. */

#pragma once

#include "picture.h"

#define MOST_SURVEY_EDGES 20
#define MOST_SURVEY_QUESTIONS 48

typedef struct {
  CuhistFormat format;
  CuhistChannel channels[CUHIST_MAX_CHANNELS]; /* with no defaults left */
  uint32_t n_channels;
  double edges[CUHIST_MAX_CHANNELS][MOST_SURVEY_EDGES + 1];
  CuhistQuestion questions[MOST_SURVEY_QUESTIONS];
  double largest_weights[MOST_SURVEY_QUESTIONS]; /* in magnitude */
  uint32_t n_questions;
  CuhistPlan *plan;
} Survey;

#define SOURCE(name) (1u << CUHIST_SOURCE_##name)
/* Every colour of CUHIST_SOURCE_UNCLIPPED, and CUHIST_SOURCE_HLG_LIGHT. */
#define UNCLIPPED_SOURCES (1u << 30)
#define HLG_SOURCE (1u << 29)
#define HSV_SOURCES (SOURCE (HSV_H) | SOURCE (HSV_S) | SOURCE (HSV_V))
#define RGB_SOURCES (SOURCE (RED) | SOURCE (GREEN) | SOURCE (BLUE))

/* Has a channel for each bit of @sources that suits @format; SOURCE (STORED) is every component. */
Survey *survey_new (GRand *rand, const CuhistFormat *format, uint32_t sources);
void survey_free (Survey *survey);
/* 0 for floats and wide integers. */
uint32_t survey_codes (const Survey *survey, uint32_t channel);
int32_t survey_first_code (const Survey *survey, uint32_t channel);
