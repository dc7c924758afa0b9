#include "tools/validation/scores.h"

#include "core/base/escape.h"
#include "core/plot/page.h"

typedef struct words {
    char text[64];
} words;

static words target_of(const txf_score *score) {
    words target = {""};
    if (isfinite(score->least) && isfinite(score->most))
        snprintf(target.text, sizeof target.text, "%.4g to %.4g", score->least, score->most);
    else if (isfinite(score->least))
        snprintf(target.text, sizeof target.text, "at least %.4g", score->least);
    else if (isfinite(score->most))
        snprintf(target.text, sizeof target.text, "at most %.4g", score->most);
    return target;
}

static const char *result_of(const txf_score *score) {
    return !target_of(score).text[0] ? "" : txf_score_passes(score) ? "passes" : "short";
}

void txf_scores_print(const txf_study_run *exam) {
    for (const txf_score *score = exam->scores; score < exam->scores + exam->score_count; score++)
        printf("%-13s %-37s %10.4g  %-19s %s\n", exam->study->name, score->name, score->value,
               target_of(score).text, result_of(score));
}

bool txf_scores_write_csv(const txf_study_run *exams, int count, const char *path, txf_error *error) {
    FILE *file = txf_file_create(path, error);
    if (!file) return false;
    fputs("study,score,value,least,most,result,resolution,cells_x,cells_y,cells_z,steps,seconds,device\n",
          file);
    for (const txf_study_run *exam = exams; exam < exams + count; exam++)
        for (const txf_score *score = exam->scores; score < exam->scores + exam->score_count; score++) {
            const double numbers[] = {score->value, score->least, score->most};
            fprintf(file, "%s,", exam->study->name);
            txf_text_to_csv(file, score->name);
            for (int i = 0; i < 3; i++) fprintf(file, isfinite(numbers[i]) ? ",%.6g" : ",", numbers[i]);
            fprintf(file, ",%s,%d,%d,%d,%d,%.0f,%.3g,", result_of(score), exam->resolution, exam->cells[0],
                    exam->cells[1], exam->cells[2], exam->steps, exam->seconds);
            txf_text_to_csv(file, exam->device);
            fputc('\n', file);
        }
    return txf_file_close(file, path, error);
}

static void write_scores(FILE *file, const txf_study_run *exams, int count) {
    fputs("<table>\n<tr><th>Study</th><th>Score</th><th "
          "class=\"number\">Value</th><th>Target</th><th></th></tr>\n",
          file);
    for (const txf_study_run *exam = exams; exam < exams + count; exam++)
        for (const txf_score *score = exam->scores; score < exam->scores + exam->score_count; score++)
            fprintf(file,
                    "<tr><td><a href=\"#%s\">%s</a></td><td>%s</td><td "
                    "class=\"number\">%.4g</td><td>%s</td><td class=\"%s\">%s</td></tr>\n",
                    exam->study->name, score == exam->scores ? exam->study->name : "", score->name,
                    score->value, target_of(score).text, result_of(score), result_of(score));
    fputs("</table>\n", file);
}

static void write_exam(FILE *file, const txf_study_run *exam) {
    fprintf(file,
            "<h2 id=\"%s\">%s</h2>\n<p>Resolution %d: %d × %d × %d cells for %.0f steps, in %.3g s with ",
            exam->study->name, exam->study->title, exam->resolution, exam->cells[0], exam->cells[1],
            exam->cells[2], exam->steps, exam->seconds);
    txf_text_to_html(file, exam->device);
    fputs(".</p>\n<div class=\"figures\">\n", file);
    for (int i = 0; i < exam->figure_count; i++)
        txf_charts_write(file, &exam->figures[i].chart, 1, exam->figures[i].logarithmic);
    fputs("</div>\n<ul>\n", file);
    for (int i = 0; i < exam->warning_count; i++) txf_page_add(file, "li", exam->warnings[i]);
    fputs("</ul>\n", file);
}

bool txf_scores_write_page(const txf_study_run *exams, int count, const char *command, const char *path,
                           txf_error *error) {
    FILE *file = txf_page_create(path, "texelflow against known answers", error);
    if (!file) return false;
    txf_page_add(file, "pre", command);
    write_scores(file, exams, count);
    for (int i = 0; i < count; i++) write_exam(file, &exams[i]);
    return txf_page_close(file, path, error);
}
