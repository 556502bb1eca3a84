/* Puts the file TRAINED into the program: see knowledge/language/classifier.h. Without that name, nothing. */
#ifdef TRAINED
#define CONTENTS ".incbin \"" TRAINED "\"\n"
#else
#define CONTENTS ""
#endif

__asm__(".pushsection .rodata\n.balign 8\n.globl trained_start, trained_end\n"
        "trained_start:\n" CONTENTS "trained_end:\n.popsection\n");
