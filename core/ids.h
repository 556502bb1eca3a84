/* Lists of guids, personas, row ids or hashes. */
#pragma once

#include "core/list.h"

typedef LIST_OF(uint64_t) id_list;

bool ids_have(id_list ids, uint64_t id);
void ids_add_once(struct arena *arena, id_list *ids, uint64_t id);

void ids_sort(id_list ids);
bool sorted_ids_have(id_list ids, uint64_t id);

/* "1,2,3", to keep a list in one column. NULL reads as empty. */
const char *ids_to_text(struct arena *arena, id_list ids);
id_list ids_from_text(struct arena *arena, const char *text);
