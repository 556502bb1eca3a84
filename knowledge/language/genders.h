/* The characters' genders by name, for the whole process. A fact keeps only names, and a line has to agree
 * with them. Any thread may ask. */
#pragma once

enum gender { NO_CHARACTER = -1, MALE, FEMALE };

/* `gender` is the game's number. Below 0, what is known stays, and a new name counts as male. */
void gender_note(const char *name, int gender);

/* Of the first word, since an epithet may follow the name. NULL is no character. */
enum gender gender_of(const char *name);
