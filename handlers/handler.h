/* All that a handler usually needs. pipeline/handler.h has the contract, and docs/handlers.md an example. */
#pragma once

#include "core/units.h"
#include "knowledge/answers/answer.h"
#include "knowledge/helpers/occasion.h"
#include "knowledge/helpers/say.h"
#include "knowledge/language/fact_words.h"
#include "pipeline/cli/output.h"
#include "pipeline/handler.h"
#include "pipeline/values.h"
#include <inttypes.h>
