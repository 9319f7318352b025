/* The frame of every page: one file, with no script and nothing fetched. All text is escaped. */
#ifndef GM_REPORT_HTML_H
#define GM_REPORT_HTML_H

#include "sim/report/text.h"

void gm_html_begin(FILE *out, const char *title, const char *subtitle);
void gm_html_end(FILE *out);

/* The format is markup; its arguments are escaped. */
void gm_html_printf(FILE *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The page's answer, in large type. */
void gm_html_verdict(FILE *out, const char *text);

/* A heading, with a line on how to read what follows, which may be NULL. */
void gm_html_section(FILE *out, const char *title, const char *note);

/* Boxes that stand side by side: gm_html_card begins each, and gm_html_end_cards ends the last. */
void gm_html_begin_cards(FILE *out, const char *first_title);
void gm_html_card(FILE *out, const char *title);
void gm_html_end_cards(FILE *out);

#endif
