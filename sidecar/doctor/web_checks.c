#include "sidecar/doctor/exam.h"
#include "sidecar/web/gate.h"

struct finding check_dashboard(struct exam *exam)
{
    struct gate gate;
    if (!*exam->settings.web_listen)
        return passed(exam, "it is off");
    if (gate_from_settings(exam->arena, &exam->settings, &gate) < 0)
        return failed(
            exam,
            words(exam, "correct that, or empty web.listen (%s)", place_of(exam, SETTING_NAMED(web, listen))),
            "%s", error_message());
    return passed(exam, "it is set to http://%s/, %s a token", exam->settings.web_listen,
                  gate.token ? "with" : "without");
}
