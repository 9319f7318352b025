#include "sim/report/html.h"

static const unsigned char style[] = {
#include "sim/report/page.css.inc"
    0};

void gm_html_printf(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(markup, -1);
    fputs(valid, out);
}

void gm_html_begin(FILE *out, const char *title, const char *subtitle)
{
    fputs("<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
          "<meta http-equiv=Content-Security-Policy"
          " content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n"
          "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
          "<link rel=icon href='data:,'>\n",
          out);
    gm_html_printf(out, "<title>%s</title>\n", title);
    fprintf(out, "<style>\n%s</style>\n", (const char *)style);
    gm_html_printf(out, "<body>\n<h1>%s</h1>\n<p class=note>%s</p>\n", title, subtitle ? subtitle : "");
}

void gm_html_end(FILE *out)
{
    fputs("<footer class=note>gpumem " PACKAGE_VERSION
          ". Figures are simulated. A kB is 1000 bytes and a KiB "
          "1024. Point at a mark for its value.</footer>\n</body>\n</html>\n",
          out);
}

void gm_html_verdict(FILE *out, const char *text)
{
    gm_html_printf(out, "<p class=verdict>%s</p>\n", text);
}

void gm_html_section(FILE *out, const char *title, const char *note)
{
    gm_html_printf(out, "<h2>%s</h2>\n", title);
    if (note)
        gm_html_printf(out, "<p class=note>%s</p>\n", note);
}

void gm_html_begin_cards(FILE *out, const char *first_title)
{
    gm_html_printf(out, "<div class=cards><section><h3>%s</h3>\n", first_title);
}

void gm_html_card(FILE *out, const char *title)
{
    gm_html_printf(out, "</section><section><h3>%s</h3>\n", title);
}

void gm_html_end_cards(FILE *out)
{
    fputs("</section></div>\n", out);
}
