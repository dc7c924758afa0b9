// The scores of the studies: on the terminal, as a table and as a page.
#pragma once

#include "tools/validation/study.h"

void txf_verdict_print(const txf_exam *exam);
bool txf_verdict_write_csv(const txf_exam *exams, int count, const char *path, txf_error *error);
bool txf_verdict_write_page(const txf_exam *exams, int count, const char *command, const char *path,
                            txf_error *error);
