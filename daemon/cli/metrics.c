// The daemon's status in Prometheus's text format.
#include "cli/request.h"

static const char *const severities[] = {"error", "warning"};

static const struct display_metric {
    const char *name, *type, *help;
    const char *member;
    double scale;
} display_metrics[] = {
    {"parallaxd_frames_total", "counter", "Frames shown.", "frames", 1},
    {"parallaxd_missed_frames_total", "counter", "Frames that were due and not shown.", "missed",
     1},
    {"parallaxd_draw_seconds", "gauge", "The recent time to draw a frame.", "draw_ms", 1e-3},
    {"parallaxd_refresh_hertz", "gauge", "The refresh rate.", "refresh_hz", 1},
    {"parallaxd_powered", "gauge", "Whether the screen is switched on.", "powered", 1},
};

static void print_head(const char *name, const char *type, const char *help)
{
    printf("# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

// `labels` has names and values in turn, and ends with null. It may be null itself.
static void print_sample(const char *name, const char *const *labels, double value)
{
    fputs(name, stdout);
    for (const char *const *label = labels; label && *label; label += 2) {
        g_autoptr(GString) text = g_string_new(label[1]);
        g_string_replace(text, "\\", "\\\\", 0);
        g_string_replace(text, "\"", "\\\"", 0);
        g_string_replace(text, "\n", "\\n", 0);
        printf("%c%s=\"%s\"", label == labels ? '{' : ',', label[0], text->str);
    }
    printf("%s %.15g\n", labels ? "}" : "", value);
}

static void print_metric(const char *name, const char *type, const char *help,
                         const char *const *labels, double value)
{
    print_head(name, type, help);
    print_sample(name, labels, value);
}

static double number(json_object *object, const char *name)
{
    return json_object_get_double(json_object_object_get(object, name));
}

static void print_problems(json_object *status)
{
    print_head("parallaxd_problems", "gauge", "What is wrong now, as parallaxctl health lists it.");
    for (size_t i = 0; i < G_N_ELEMENTS(severities); i++) {
        int count = 0;
        json_object *problem;
        for (size_t j = 0; (problem = reply_element(status, "problems", j)); j++)
            count += g_str_equal(reply_member(problem, "severity"), severities[i]);
        print_sample("parallaxd_problems", (const char *[]){"severity", severities[i], nullptr},
                     count);
    }
}

static void print_displays(json_object *status)
{
    for (size_t i = 0; reply_element(status, "displays", 0) && i < G_N_ELEMENTS(display_metrics);
         i++) {
        const struct display_metric *metric = &display_metrics[i];
        print_head(metric->name, metric->type, metric->help);
        json_object *display;
        for (size_t j = 0; (display = reply_element(status, "displays", j)); j++)
            print_sample(metric->name,
                         (const char *[]){"display", reply_member(display, "name"), nullptr},
                         number(display, metric->member) * metric->scale);
    }
}

int subcommand_metrics(const struct arguments *arguments)
{
    ANSWER_SCOPED struct answer answer = {};
    g_autoptr(GError) error = nullptr;
    bool is_up = request_send("status", arguments, &answer, &error);
    print_metric("parallaxd_up", "gauge", "Whether the daemon answers.", nullptr, is_up);
    if (!is_up)
        return request_failed(&answer, error);
    json_object *status = answer.reply;
    const char *const about[] = {
        "version",       reply_member(status, "version"),
        "showing",       reply_member(status, "showing"),
        "config_sha256", reply_member(status, "config_sha256"),
        nullptr,
    };
    print_metric("parallaxd_info", "gauge", "What runs, and which file it shows.", about, 1);
    print_metric("parallaxd_uptime_seconds", "gauge", "How long the daemon has run.", nullptr,
                 number(status, "uptime_s"));
    print_metric("parallaxd_reloads_total", "counter", "Reloads that were accepted.", nullptr,
                 number(status, "reloads"));
    print_problems(status);
    print_displays(status);
    return EXIT_SUCCESS;
}
