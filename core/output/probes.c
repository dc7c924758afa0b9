// The probes' two CSV files.
#include <stdlib.h>

#include "core/base/file.h"
#include "core/output/output.h"
#include "core/output/reading.h"
#include "core/output/text.h"

static void write_numbers(FILE *file, int count, const double *numbers) {
    for (int i = 0; i < count; i++) fprintf(file, ",%.8g", numbers[i] + 0.0); // the sum turns -0 into 0
}

static bool write_means(const txf_scene *scene, const double *means, const char *path, txf_error *error) {
    FILE *file = txf_file_create(path, error);
    if (!file) return false;
    fputs("name,x_m,y_m,z_m,u_m_s,v_m_s,w_m_s,speed_m_s,k_m2_s2,p_pa,c_kg_m3\n", file);
    for (int i = 0; i < scene->c->probe_count; i++, means += MEAN_CHANNELS) {
        txf_reading mean = txf_reading_of(scene, means, MEAN_CHANNELS);
        txf_text_to_csv(file, scene->c->probes[i].name);
        write_numbers(file, 3, scene->c->probes[i].position);
        write_numbers(file, 3, mean.velocity);
        write_numbers(file, 4, (double[]){mean.speed, mean.k, mean.pressure, mean.concentration});
        fputc('\n', file);
    }
    return txf_file_close(file, path, error);
}

bool txf_output_probe_means(const txf_scene *scene, const txf_solver *solver, const char *folder,
                            txf_error *error) {
    double *means = txf_allocate((size_t)scene->c->probe_count * MEAN_CHANNELS, sizeof *means, error);
    bool ok =
        means &&
        (!solver->probes || txf_probes_interpolate(&solver->site, solver->means->field, means, error)) &&
        (solver->site.ranks->rank != 0 ||
         write_means(scene, means, txf_path_join(folder, "probes.csv").text, error));
    free(means);
    return ok;
}

bool txf_output_probe_series(const txf_scene *scene, const txf_solver *solver, const char *folder,
                             txf_error *error) {
    if (solver->site.ranks->rank != 0) return true;
    txf_path path = txf_path_join(folder, "probe_series.csv");
    FILE *file = txf_file_create(path.text, error);
    if (!file) return false;
    fputs("time_s,name,u_m_s,v_m_s,w_m_s,speed_m_s,p_pa,c_kg_m3\n", file);
    const txf_series *series = solver->probes ? txf_probes_series(solver->probes) : &(txf_series){0};
    const double *values = series->values;
    for (size_t moment = 0; moment < series->count; moment++)
        for (int i = 0; i < scene->c->probe_count; i++, values += SAMPLE_CHANNELS) {
            txf_reading now = txf_reading_of(scene, values, SAMPLE_CHANNELS);
            fprintf(file, "%.10g,", (double)series->steps[moment] * scene->dt);
            txf_text_to_csv(file, scene->c->probes[i].name);
            write_numbers(file, 3, now.velocity);
            write_numbers(file, 3, (double[]){now.speed, now.pressure, now.concentration});
            fputc('\n', file);
        }
    return txf_file_close(file, path.text, error);
}
