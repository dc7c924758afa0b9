#include "tests/support/readers.h"

#include <stdlib.h>

#include "core/base/units.h"
#include "core/case/load.h"
#include "core/case/model.h"
#include "core/config/table.h"

static bool judge(bool taken, bool sound, const txf_error *error) {
    bool explained = (error->status == TXF_BAD_INPUT || error->status == TXF_NO_DEVICE) && error->message[0];
    if (taken ? !sound || error->status : !explained) abort();
    return taken;
}

bool try_case(const char *text, size_t size) {
    txf_error error = {0};
    txf_model *model =
        txf_model_outline(txf_case_parse("/nowhere/case.yaml", text, size, NULL, &error), &error);
    bool taken = model, sound = model && model->dt > 0 && isfinite(model->dt) && model->steps >= 0 &&
                                txf_box_cells(txf_frame_box(&model->c->frame));
    txf_model_destroy(model);
    return judge(taken, sound, &error);
}

bool try_units(const char *text, size_t size) {
    bool any = false;
    for (int dimension = TXF_NUMBER; dimension <= TXF_FRACTION; dimension++) {
        txf_error error = {0};
        double value = NAN, again = NAN, height = txf_height_parse(text, 1);
        bool taken = txf_quantity_parse(text, (txf_dimension)dimension, 1, &value, &error);
        if (taken) txf_quantity_parse(txf_exact(value).text, (txf_dimension)dimension, 1, &again, &error);
        any |= judge(taken, again == value && height >= 0 && isfinite(height), &error);
    }
    return any;
}

bool try_table(const char *text, size_t size) {
    static const txf_column columns[] = {{"name", {"name", "id"}, .numeric = false},
                                         {"x", {"x_m", "x"}, .numeric = true},
                                         {"z", {"z_m", "z"}, .numeric = true, .required = true},
                                         {0}};
    txf_error error = {0};
    txf_pool pool = {0};
    const txf_node *rows = txf_table_parse(&pool, "table.csv", text, size, columns, &error);
    bool taken = rows, sound = rows && rows->first && txf_node_count(rows->first) <= 3;
    txf_pool_free(&pool);
    return judge(taken, sound, &error);
}
