/* The weekly paper. An issue is made from the chronicle whenever it is read, and so is never stored. */
#pragma once

#include "handlers/handler.h"

/* The week, from Monday by this machine's clock, that has the argument's date. Without one, last week's; or
 * this week's so far, if that had no story. */
MUST_CHECK int show_paper(const struct asking *asking, json_t **paper);
MUST_CHECK int print_paper(const struct invocation *call, json_t *paper);

/* A job: once a week has ended, sends its short form to those who played, and to the webhook. */
MUST_CHECK int deliver_paper(struct batch *batch, int64_t feed_time);
