/* Trains the classifiers on the shipped examples and writes them out, so that the build does it once and no
 * start of the program has to. A realm with examples of its own still trains when it starts. */
#include "knowledge/language/manner.h"
#include "knowledge/language/phrasebook.h"

int main(void)
{
    language_list all = languages();
    FOR_EACH (language, all) {
        SPEAKING(language);
        classifier_write(&phrasebook()->classifier, stdout);
        classifier_write(manner_classifier(), stdout);
    }
    return fflush(stdout) != 0 || ferror(stdout);
}
