/* MySQL refuses a statement that names one temporary table twice. For each further mention a twin
 * of the table is made and filled, and stands in for it. */
#pragma once

#include "core/db/db.h"

db_rewriter twins_stand_in;
