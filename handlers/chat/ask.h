/* `.hs ask`: a question with no bot to put it to. */
#pragma once

#include "knowledge/helpers/notice.h"

int tell_answer(struct notice *notice, const struct asking *asking);
